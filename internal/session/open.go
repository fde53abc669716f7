package session

import (
	"slices"

	"topolens/internal/input/link"
)

// Fragment is what follows the # of an address.
type Fragment struct {
	Fragment string `json:"fragment"`
	// Key is an unused key, from which the keys of the link's texts are made.
	Key string `json:"key"`
}

// OpenLink replaces the session with the content of a link. It changes nothing if the fragment is not a link.
func (s *Session) OpenLink(address Fragment) (Outcome, error) {
	l, err := link.Read(address.Fragment)
	if err != nil {
		return Outcome{}, err
	}
	if l == nil {
		return s.finish(s, Outcome{})
	}
	return s.open(*l, address.Key, "the link", nil)
}

// Example is one text for Analyze, or two for Compare.
type Example struct {
	Main string `json:"main"`
	Old  string `json:"old"`
	Key  string `json:"key"`
}

// OpenExample replaces the session with an example.
func (s *Session) OpenExample(example Example) (Outcome, error) {
	return s.open(link.Link{Main: example.Main, Old: example.Old}, example.Key, "the example", nil)
}

// open makes a session from a link's texts and settings, and from files, which maps names to texts. source says where the texts are from.
func (s *Session) open(l link.Link, key, source string, files map[string]string) (Outcome, error) {
	next := &Session{mode: Analyze, texts: s.texts}
	outcome := Outcome{Texts: map[string]string{}, IsNewPicture: true, Sight: l.Sight}
	add := func(f File, text string) string {
		f.Key = key + " " + f.label()
		s.texts.Put(f.Key, text)
		outcome.Texts[f.Key] = text
		next.Files = append(next.Files, &f)
		return f.Key
	}
	if l.Old != "" {
		next.Main = add(File{Source: "the new version from " + source}, l.Main)
		next.Old = add(File{Source: "the old version from " + source}, l.Old)
		next.mode = Compare
	} else if l.Main != "" {
		next.Main = add(File{Source: "the description from " + source}, l.Main)
	}
	for name, text := range files {
		add(File{Name: name}, text)
	}
	if files != nil {
		next.mode = Running
	}
	if l.Choice > 0 {
		next.Description = new(l.Choice)
	}
	if err := next.checkCore(); err != nil {
		return Outcome{}, err
	}
	if len(s.byLabel()) > 0 || slices.ContainsFunc(s.Settings, func(held *Settings) bool { return !held.isBlank() }) {
		outcome.Message = "The earlier files and settings of this tab were replaced."
	}
	outcome, err := s.finish(next.with(next.subjects()[0], settingsFrom(l.Draft)), outcome)
	outcome.Mode = next.mode
	return outcome, err
}
