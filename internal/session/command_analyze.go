//go:build !first

package session

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"topolens/analyzer"
	"topolens/internal/analysis/finding"
	"topolens/internal/analysis/running"
	"topolens/internal/format"
	"topolens/report"
	"topolens/workspace"
)

// AnalyzeRequest has the arguments of the analyze command.
type AnalyzeRequest struct {
	Files []string
	// Format is text, json, markdown or sarif. FailOn is a severity, or off.
	Format, FailOn string
	// Verbose makes the text format print everything.
	Verbose bool
}

// Analyze says what each topology costs.
func (c *CommandLine) Analyze(request AnalyzeRequest) (string, error) {
	analyzed, unusable := c.reportOn(request.Files)
	reports := analyzed.reports
	if len(reports) == 0 {
		return "", unusable
	}
	if analyzed.joined != nil {
		inspection := analyzed.joined.Inspect(analyzed.resolvedOf(reports[0]).stated, nil)
		for _, r := range reports {
			r.Findings = inspection.WithSavings(r.Findings)
		}
	}
	if request.Format == "sarif" {
		c.nameFilesInRepository(reports)
	}
	text, err := formatReports(reports, request)
	if err != nil {
		return "", err
	}
	for _, r := range reports {
		err = cmp.Or(err, failOn(request.FailOn, r.File, r.Findings))
	}
	return text, cmp.Or(unusable, err)
}

func (c *CommandLine) nameFilesInRepository(reports []*report.Report) {
	paths := map[string]string{}
	for _, r := range reports {
		if paths[r.File] == "" {
			paths[r.File] = c.Disk.PathInRepository(r.File)
		}
		r.File = paths[r.File]
	}
}

func formatReports(reports []*report.Report, request AnalyzeRequest) (string, error) {
	switch request.Format {
	case "json":
		return format.JSON(reports)
	case "markdown":
		return format.Markdown(reports), nil
	case "sarif":
		return format.SARIF(reports)
	}
	return format.Text(reports, request.Verbose), nil
}

// failOn returns an ErrFails error if a finding is at or above the level. The findings must be sorted worst first.
func failOn(level, subject string, findings []finding.Finding) error {
	if len(findings) == 0 || !findings[0].Severity.AtLeast(finding.Severity(level)) {
		return nil
	}
	return fmt.Errorf("%s %w: the finding %s is at or above --fail-on %s", subject, ErrFails, findings[0].Kind, level)
}

// analyzedFiles has a report for every topology in the files.
type analyzedFiles struct {
	reports  []*report.Report
	resolved map[*workspace.Application]*Resolved
	// joined is set if there are runtime files and exactly one application.
	joined *running.Joined
}

func (a analyzedFiles) resolvedOf(r *report.Report) *Resolved { return a.resolved[r.Application] }

func (c *CommandLine) reportOn(paths []string) (analyzed analyzedFiles, unusable error) {
	r, err := c.resolverWithCluster()
	if err != nil {
		return analyzed, err
	}
	args := c.read(paths, "")
	byFile := make([][]appWithEntry, len(args))
	for i, arg := range args {
		byFile[i] = r.withEntries(arg)
	}
	apps := slices.Concat(byFile...)
	cluster := r.Recordings
	var joined *running.Joined
	if len(apps) > 0 && len(cluster) > 0 {
		first := r.withoutRecordings().resolveAs(apps[0])
		if len(apps) > 1 {
			r, joined, err = r.forSeveral(first)
		} else {
			joined, err = r.Joined(first)
			analyzed.joined = joined
		}
		if err := c.tellDoubts(joined, err); err != nil {
			return analyzedFiles{}, err
		}
	}
	analyzed.resolved = map[*workspace.Application]*Resolved{}
	for _, inFile := range byFile {
		analyzed.add(r, inFile)
	}
	unusable = faultsOf(args)
	if len(analyzed.reports) == 0 {
		return analyzed, cmp.Or(unusable, errors.New("the files contain no topology description"))
	}
	if unusable == nil {
		c.warnOfSettings(report.Analyses(analyzed.reports), cluster)
		c.warnOfUnlisted(analyzed.reports, joined)
	}
	return analyzed, unusable
}

// add reports on all applications of one file together, because their reports are numbered within the file.
func (a *analyzedFiles) add(r *Resolver, inFile []appWithEntry) {
	records := make([]*workspace.Application, len(inFile))
	for i, app := range inFile {
		resolved := r.resolveAs(app)
		records[i] = resolved.record()
		a.resolved[records[i]] = resolved
	}
	reports, _ := report.On(records, analyzer.Options{}) // faultsOf reports unreadable descriptions
	a.reports = append(a.reports, reports...)
}

// warnOfUnlisted warns if the topic list matches some of the files but not others.
func (c *CommandLine) warnOfUnlisted(reports []*report.Report, joined *running.Joined) {
	if len(reports) < 2 || joined == nil || len(joined.Options(analyzer.Options{}).Cluster) == 0 {
		return
	}
	if analyzer.CheckListing(report.Analyses(reports)) != nil {
		return // the topic list matches no file, and warnOfSettings has already reported that
	}
	for _, r := range reports {
		if err := analyzer.CheckListing([]*analyzer.Analysis{r.Analysis}); err != nil {
			c.warn(c.clusterPaths() + ", for " + r.Name + ": " + err.Error())
		}
	}
}
