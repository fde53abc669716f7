package bridge

import (
	"cmp"
	"fmt"

	"topolens/report"
	"topolens/workspace"
)

func (b *Bridge) compare(req request, answer *response) error {
	options := req.options(answer)
	old, err := b.texts["old"].version(options.ApplicationID)
	if err != nil {
		return fmt.Errorf("the old version: %w", err)
	}
	updated, err := b.texts["main"].version(options.ApplicationID)
	if err != nil {
		return fmt.Errorf("the new version: %w", err)
	}
	if answer.Diff, err = report.CompareVersions(old, updated, options); err != nil {
		return err
	}
	if req.Format == "markdown" {
		answer.body = answer.Diff.Markdown()
		return nil
	}
	req.View = cmp.Or(req.View, report.Overview)
	return req.show(answer.Diff.Diagram(req.Look), answer)
}

// version reads the text again only if it is no plain description.
func (t *text) version(applicationID string) (report.Version, error) {
	if workspace.KindOf(t.content) == workspace.DescriptionFile {
		return report.Version{Descriptions: t.descriptions}, t.unusable
	}
	return report.ReadVersion(t.content, applicationID)
}
