package session

import (
	"cmp"
	"slices"

	"topolens/internal/identity"
	"topolens/internal/util/words"
)

// SettingsQuestion is asked if it is unclear which settings belong to a description. Those settings are not used until the user answers.
type SettingsQuestion struct {
	Text    string   `json:"text"`
	Options []Option `json:"options"`
}

// Option is one answer.
type Option struct {
	Label    string   `json:"label"`
	Decision Decision `json:"decision"`
}

// Decision says which settings the shown application uses. If no field is set, the application uses its own settings.
type Decision struct {
	// SettingsOf is the application whose settings to copy. Its id is copied only if IsSame.
	SettingsOf *identity.Subject `json:"settingsOf,omitempty"`
	IsSame     bool              `json:"isSame,omitempty"`
	// Entry is an application of topolens.yaml, or blank for none of them.
	Entry *string `json:"entry,omitempty"`
}

// Decide answers a question.
func (s *Session) Decide(decision Decision) (Outcome, error) {
	source := s.settings()
	if decision.SettingsOf != nil {
		source = cmp.Or(s.settingsOf(*decision.SettingsOf), source)
		if !decision.IsSame {
			source = source.transferable()
		}
	}
	settings := *source
	settings.Entry = cmp.Or(decision.Entry, settings.Entry)
	return s.finish(s.with(s.subjects()[0], settings), Outcome{})
}

// question returns the question to ask the user, or nil.
func (s *Session) question() *SettingsQuestion {
	subject := s.subjects()[0]
	if !subject.HasTopology() {
		return nil
	}
	if s.ownSettings() != nil || subject.IsIncomplete {
		return s.whichEntry()
	}
	for _, other := range slices.Backward(s.Settings) {
		if other.isBlank() || other.match(subject).Verdict != identity.Unsure {
			continue
		}
		name := "the description that you had open before"
		if known := cmp.Or(other.Form.id(), other.For.ID, other.For.Path); known != "" {
			name = words.Quote(known)
		}
		return &SettingsQuestion{"Is this a new version of " + name + "?", []Option{
			{"Yes, use its settings", Decision{SettingsOf: &other.For, IsSame: true}},
			{"No, it is another application", Decision{}},
		}}
	}
	return s.whichEntry()
}

// offerToKeepSettings offers to copy the settings if an event replaces an application that has settings with one that has none.
func (s *Session) offerToKeepSettings(next *Session) *Option {
	before := s.ownSettings()
	if before == nil || before.transferable().isBlank() {
		return nil
	}
	if next.checkCore() != nil || next.ownSettings() != nil || !next.subjects()[0].HasTopology() {
		return nil
	}
	return &Option{"Keep the settings", Decision{SettingsOf: &before.For}}
}
