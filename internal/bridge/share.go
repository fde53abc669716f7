package bridge

import (
	"encoding/json"
	"errors"
	"maps"
	"strings"

	"topolens/analyzer"
	"topolens/describe"
	"topolens/report"
	"topolens/workspace"
)

// shared is what a link holds. It mirrors Shared in web/engine/types.js.
type shared struct {
	Main          string            `json:"main"`
	Old           string            `json:"old,omitempty"`
	ApplicationID string            `json:"applicationId,omitempty"`
	Settings      analyzer.Settings `json:"settings,omitzero"`
}

// share prints the descriptions anew, so that nothing around them gets into a link. Nor does the rest of a cluster's topics.
func (b *Bridge) share(req request, answer *response) (err error) {
	options := req.options(answer)
	s := &shared{ApplicationID: options.ApplicationID, Settings: options.Settings}
	s.Settings.Cluster, answer.Shared = map[string]int{}, s
	if req.Both {
		if s.Old, err = s.printVersion(b.texts["old"], options); err == nil {
			s.Main, err = s.printVersion(b.texts["main"], options)
		}
		return err
	}
	r, err := b.chosen(req, answer)
	if err != nil {
		return err
	}
	d := b.texts["main"].descriptions[answer.Choice]
	options = workspace.OptionsFor(d, options)
	s.ApplicationID, s.Settings.Protocol, s.Main = options.ApplicationID, options.Protocol, describe.PrintInOrder(d.Topology)
	return s.admit([]*report.Report{r})
}

// printVersion keeps what each side of a comparison says of itself, as the two may differ in just that.
func (s *shared) printVersion(t *text, options analyzer.Options) (string, error) {
	if workspace.KindOf(t.content) != workspace.DescriptionFile {
		apps, unreadable := workspace.Load("application", t.content)
		reports, unusable := report.Load("", t.content, options)
		printed, err := json.MarshalIndent(workspace.New(apps), "", "  ")
		return string(printed), errors.Join(unreadable, unusable, err, s.admit(reports))
	}
	if t.unusable != nil {
		return "", t.unusable
	}
	var printed strings.Builder
	printed.WriteString(describe.PrintStated(t.descriptions[0]))
	for _, d := range t.descriptions {
		printed.WriteString(describe.PrintInOrder(d.Topology))
	}
	return printed.String(), s.admit(report.New(t.descriptions, options))
}

// admit takes the cluster's topics that the reports use, unless one is incomplete.
func (s *shared) admit(reports []*report.Report) error {
	for _, r := range reports {
		if !r.Complete {
			return errors.New("the description is incomplete, and a link would not say so; share the text itself")
		}
		maps.Copy(s.Settings.Cluster, r.Analysis.UsedClusterTopics())
	}
	return nil
}
