package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"topolens/internal/analysis/gate"
	"topolens/internal/input/config"
	"topolens/internal/util/words"
)

func addReasonFlag(cmd *cobra.Command) *string {
	reason := cmd.Flags().String("reason", "", "why, as a `TEXT` for the reviewer")
	cmd.PreRunE = func(*cobra.Command, []string) error {
		*reason = strings.TrimSpace(strings.ToValidUTF8(*reason, "\uFFFD"))
		if *reason == "" || *reason == "WHY" {
			return errors.New("say why with --reason TEXT; it is what the reviewer reads")
		}
		return nil
	}
	return reason
}

func acceptCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "accept --base REF --reason TEXT",
		Short: "Record that the changes that now fail are meant",
		Long: "Record in " + config.AcceptedName + " that the changes that now fail are meant. Commit it with them.\n" +
			"It holds for just those changes, and for just this merge.",
		Args: cobra.NoArgs,
	}
	flags, reason := addGateFlags(cmd), addReasonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		p, err := neededProject(cmd)
		if err != nil {
			return err
		}
		r, err := flags.check(cmd, p)
		if err != nil {
			return err
		}
		if r.Base == nil {
			return errors.New("accept needs --base REF, the branch that this is to be merged into")
		}
		entries, path := r.Acceptances(), p.beside(config.AcceptedName)
		said := "No change fails that is not accepted already, so nothing was written.\n"
		if len(entries) > 0 {
			said = "Accepted " + words.Count(len(entries), "change") + ":\n"
			for _, entry := range entries {
				entry.Reason, entry.Base, entry.Date = *reason, r.Base.Commit, dateAfter(r.NotBefore(entry))
				said += "  " + words.OnOneLine(entry.Application+": "+entry.What) + "\n"
			}
			text, err := p.acceptedText()
			if err == nil {
				text, err = config.WithAccepted(text, entries)
			}
			if err = save(cmd, path, text, err); err != nil {
				return err
			}
			said += "Commit " + path + " with the change, so that it is reviewed.\n"
		}
		if left := len(r.Failing()) - len(entries); left > 0 {
			said += "The check still fails on " + words.Count(left, "finding") + ". Those are mended or ignored, as topolens check says.\n"
		}
		return write(cmd, "", said)
	}
	return takingTurns(cmd)
}

// dateAfter is now, unless a colleague's clock was ahead.
func dateAfter(last string) string {
	const layout = "2006-01-02T15:04:05.000Z"
	now := time.Now().UTC()
	for _, form := range []string{time.RFC3339, time.DateOnly} {
		if then, err := time.Parse(form, last); err == nil && now.Format(layout) <= last {
			now = then.UTC().Add(time.Second)
		}
	}
	if now.Format(layout) <= last { // a date that was edited by hand
		return last + " " + now.Format(layout)
	}
	return now.Format(layout)
}

// save writes one of our two files, unless making its text failed.
func save(cmd *cobra.Command, path, text string, err error) error {
	if err != nil {
		return inFile(path, err)
	}
	return write(cmd, path, text)
}

func ignoreCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "ignore --reason TEXT RULE [ABOUT]",
		Short: "Record that a finding is understood",
		Long:  "Record in " + config.Name + " that a finding is understood. ABOUT is what check prints for it; without it, the whole rule is ignored.",
		Args:  cobra.RangeArgs(1, 2),
	}
	id, reason := cmd.Flags().String("app-id", "", "the application, if there are several"), addReasonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		entry := &config.Ignore{Rule: args[0], About: strings.Join(args[1:], ""), Reason: *reason}
		if len(args) == 2 && entry.About == "" {
			return errors.New("ABOUT is blank; to ignore the whole rule, leave it out")
		}
		p, err := neededProject(cmd)
		if err = errors.Join(err, entry.Check()); err != nil {
			return err
		}
		apps, err := p.chosen(*id)
		if err != nil {
			return err
		}
		if len(apps) > 1 {
			return fmt.Errorf("%s lists %d such applications; name one, as in --app-id %s", p.path, len(apps), p.Title(apps[0]))
		}
		head, ownPath := p.alone()
		r, err := gate.Check(head, nil, ownPath, "")
		if err != nil {
			return err
		}
		at := slices.Index(p.Applications, apps[0])
		covered, err := r.Covered(r.Applications[at], entry)
		if err != nil {
			return err
		}
		text, err := config.WithIgnores(p.text, at, []*config.Ignore{entry})
		if err = save(cmd, p.path, text, err); err != nil {
			return err
		}
		return write(cmd, "", "Ignored "+words.Count(covered, "finding")+". Commit "+p.path+".\n")
	}
	return takingTurns(cmd)
}
