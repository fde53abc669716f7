package input

import (
	"cmp"
	"errors"
	"fmt"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"

	"topolens/analyzer"
	"topolens/internal/util/words"
	"topolens/topology"
	"topolens/workspace"
)

// Form is an application as the user types it.
type Form struct {
	// Application has the fields that need no parsing.
	Application workspace.Application `json:"application"`
	Reads       string                `json:"reads"`
	Writes      string                `json:"writes"`
	Texts       []string              `json:"texts"` // of the topologies
}

// FormOf fills in the form.
func FormOf(app *workspace.Application) Form {
	form := Form{Application: *app, Reads: strings.Join(app.Reads, "\n"), Writes: strings.Join(app.Writes, "\n"), Texts: []string{}}
	for i := range app.Topologies {
		form.Texts = append(form.Texts, app.Topologies[i].MarkedText())
	}
	return form
}

// Read makes the record, and rejects the names that Kafka would reject. A topology that the user did not edit stays unchanged.
func (f Form) Read() (*workspace.Application, error) {
	app := f.Application
	app.Topologies = nil
	for i, text := range f.Texts {
		// Ignore whitespace, because a text box normalises line breaks.
		untouched := func(t workspace.Topology) bool {
			return slices.Equal(strings.Fields(t.MarkedText()), strings.Fields(text))
		}
		if at := slices.IndexFunc(f.Application.Topologies, untouched); at >= 0 {
			app.Topologies = append(app.Topologies, f.Application.Topologies[at])
		} else if strings.TrimSpace(text) != "" {
			found, err := Read(File{Text: text})
			if err != nil {
				return nil, fmt.Errorf("topology %d: %w", i+1, err)
			}
			before := len(app.Topologies)
			for _, one := range found {
				app.Topologies = append(app.Topologies, one.Topologies...)
			}
			if len(app.Topologies) == before {
				return nil, fmt.Errorf("topology %d contains no description", i+1)
			}
		}
	}
	var badID, badRead, badWrite error
	if app.ID == "" {
		badID = errors.New("the application needs an id")
	} else if len(app.Topologies) > 0 && !app.IDIsLabel {
		badID = analyzer.CheckApplicationID(app.ID)
	}
	app.Reads, badRead = topicList(f.Reads, true)
	app.Writes, badWrite = topicList(f.Writes, false)
	return &app, cmp.Or(badID, badRead, badWrite)
}

// topicList splits at spaces, commas and semicolons, but not within a pattern's brackets.
func topicList(text string, mayBePattern bool) (names []string, err error) {
	for line := range strings.Lines(text) {
		for name := range strings.FieldsFuncSeq(line, separatorFinder()) {
			name = strings.TrimSpace(name)
			if !slices.Contains(names, name) {
				names = append(names, name)
				err = cmp.Or(err, checkTopic(name, mayBePattern))
			}
		}
	}
	return names, err
}

// separatorFinder returns a function that takes the characters of one line in order, and says which of them end a name.
func separatorFinder() func(rune) bool {
	depth := 0
	escaped := false
	return func(r rune) bool {
		switch {
		case escaped:
			escaped = false
		case r == '\\':
			escaped = true
		case strings.ContainsRune("([{", r):
			depth++
		case strings.ContainsRune(")]}", r):
			depth--
		}
		return r == '\n' || depth <= 0 && (unicode.IsSpace(r) || r == ',' || r == ';')
	}
}

func checkTopic(name string, mayBePattern bool) error {
	switch {
	case topology.IsTopicName(name):
		return nil
	case !topology.LooksLikePattern(name):
		return fmt.Errorf("%s is not a valid topic name: a name is %s", words.Quote(name), topology.TopicNameRule)
	case !mayBePattern:
		return fmt.Errorf("%s looks like a pattern, but an application cannot write to a pattern; list each topic by name",
			words.Quote(name))
	}
	// Java has syntax that Go lacks, so reject only what is invalid in both. The map reports the patterns that it cannot evaluate.
	_, err := syntax.Parse(name, syntax.Perl)
	if wrong, ok := errors.AsType[*syntax.Error](err); ok {
		switch wrong.Code {
		case syntax.ErrMissingBracket, syntax.ErrMissingParen, syntax.ErrUnexpectedParen,
			syntax.ErrMissingRepeatArgument, syntax.ErrTrailingBackslash:
			return fmt.Errorf("%s is not a valid pattern (%s); use a regular expression such as orders-.*", words.Quote(name), wrong.Code)
		}
	}
	return nil
}
