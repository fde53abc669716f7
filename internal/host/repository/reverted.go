package repository

import (
	"fmt"
	"path"
	"slices"

	"topolens/internal/host/git"
	"topolens/internal/input/config"
)

// revertedAcceptances lists the entries that the branch has had since a commit, and that its tip lacks.
func revertedAcceptances(checkout git.Checkout, ref, since string) ([]*config.Acceptance, error) {
	tip, err := checkout.Tip(ref)
	if err != nil {
		return nil, err
	}
	defer tip.Close()
	texts, err := checkout.Texts(config.AcceptedName, tip.ID, since)
	if err != nil {
		return nil, fmt.Errorf("cannot tell whether an acceptance has been merged and reverted before: %w", err)
	}
	if len(texts) == 0 {
		return nil, nil
	}
	files, err := tip.Files()
	identity := func(a *config.Acceptance) string {
		return fmt.Sprint(a.Application, a.Rule, a.Stores, a.Topics, a.Date)
	}
	remains := map[string]bool{}
	for _, file := range files {
		if path.Base(file) == config.AcceptedName {
			entries, _ := readAcceptances(commitReader(tip), file) // the entries of an invalid file count as reverted
			for _, entry := range entries {
				remains[identity(entry)] = true
			}
		}
	}
	var reverted []*config.Acceptance
	for _, text := range texts {
		entries, _ := config.ParseAccepted(text) // an invalid file never accepted anything
		entries = slices.DeleteFunc(entries, func(a *config.Acceptance) bool { return a == nil || remains[identity(a)] })
		reverted = append(reverted, entries...)
	}
	return reverted, err
}
