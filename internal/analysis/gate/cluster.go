package gate

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"topolens/analyzer"
	"topolens/internal/analysis/finding"
	"topolens/internal/input/config"
	"topolens/internal/input/inventory"
	"topolens/internal/util/words"
)

// cluster is what the files under “cluster” show about one application's cluster, in both versions.
type cluster struct {
	head, base *Version
	// source and oldSource have no paths if that version names no files.
	source, oldSource inventory.Source

	// is comes from the head. was comes from the base commit, and is nil if there is none.
	is, was *inventory.Inventory
	// kept is the head, read with the base commit's setting. It is set only if the change stops naming some of the files.
	kept *inventory.Inventory
	// remarks are for the notes.
	remarks []remark
}

// remark is a note that many applications may share. Its text has no name of an application.
type remark struct {
	rule      *finding.Rule
	severity  finding.Severity
	text, fix string
}

func (c *cluster) notChecked(severity finding.Severity, text, fix string) {
	if r := (remark{clusterNotChecked, severity, text, fix}); !slices.Contains(c.remarks, r) {
		c.remarks = append(c.remarks, r)
	}
}

// name finds out which files each version names.
func (c *cluster) name(s *scope, app *Application) {
	if app.entry == nil {
		return
	}
	c.head, c.base = s.head, s.base
	c.source = app.entry.project.Config.ClusterFiles(app.entry.Application, app.entry.project.folder())
	if f, entry := s.settingsInBase(app); app.wasListed() {
		c.oldSource = f.ClusterFiles(entry, app.oldEntry.project.folder())
	} else if f != nil && app.entry.Cluster == nil { // a new application may name its own files, but gets the stricter defaults
		c.oldSource = f.ClusterFiles(entry, s.earlier.folder())
	}
}

// readClusters reports an error only once, although many applications may name the same files.
func readClusters(apps []*Application) error {
	var faults []error
	isReported := map[string]bool{}
	for _, app := range apps {
		if err := app.cluster.read(); err != nil && !isReported[err.Error()] {
			isReported[err.Error()] = true
			faults = append(faults, err)
		}
	}
	return errors.Join(faults...)
}

func (c *cluster) read() (err error) {
	if len(c.source.Paths) > 0 {
		c.is, err = c.head.Clusters.Read(c.source)
		if err != nil {
			return err
		}
	}
	if c.base == nil || c.is == nil && len(c.oldSource.Paths) == 0 {
		return nil
	}
	if len(c.oldSource.Paths) > 0 && c.oldSource.Key() != c.source.Key() {
		c.keepOldFiles()
	}
	c.readBase()
	return nil
}

// keepOldFiles lets the base commit's setting apply until the merge. Files that only move, or that are added, need no second check.
func (c *cluster) keepOldFiles() {
	kept, err := c.head.Clusters.ReadRemaining(c.oldSource)
	if err != nil {
		return // the note about the edited setting is all that can be said
	}
	isDropped := func(file string) bool {
		_, isRead := slices.BinarySearch(c.is.Files, file)
		return !isRead
	}
	choosesAnother := c.oldSource.StrimziCluster != "" && c.is != nil && c.is.StrimziCluster != kept.StrimziCluster
	if c.is == nil || choosesAnother && kept.StrimziCluster != "" || slices.ContainsFunc(kept.Files, isDropped) {
		c.kept = kept
	}
}

// readBase uses the head's files if the base commit has none that can be read, so that a change can add or repair them.
func (c *cluster) readBase() {
	source := c.oldSource
	if len(source.Paths) == 0 {
		source = c.source
	}
	was, err := c.base.Clusters.Read(source)
	const effect = ", so Topolens cannot see whether this change removes a topic or an ACL there, or changes a partition count."
	switch {
	case len(c.oldSource.Paths) == 0:
	case err != nil:
		reason, _, _ := strings.Cut(err.Error(), "\n")
		c.notChecked(finding.Warning, "The cluster files of the base commit cannot be read ("+reason+")"+effect,
			"Review the change to the cluster files yourself.")
	case len(was.Borrowed) > 0:
		c.notChecked(finding.Warning, "The base commit has no file for "+words.QuoteList(was.Borrowed)+effect,
			"If a tool renders these files, commit its output.")
	}
	c.was = was
	if err != nil {
		c.was = cmp.Or(c.is, c.kept)
	}
}

// takeCounts gives each version the partition counts of its own files, and reports whether the counts differ.
func (app *Application) takeCounts() (differ bool) {
	c := &app.cluster
	if c.is == nil && c.kept == nil {
		return false
	}
	old, updated := app.Old, app.New
	for _, files := range []*inventory.Inventory{c.is, c.kept} {
		if files != nil {
			app.New = withSettings(app.New, files.Settings(app.New.Application))
		}
	}
	c.noteOverridden(updated.Settings.Partitions, app.New.Settings)
	if old.Application == nil || c.was == nil {
		return false
	}
	settings := c.was.Settings(old.Application)
	if len(c.oldSource.Paths) == 0 {
		settings.Partitions = old.Settings.Partitions // files that are named for the first time do not change what was deployed
	}
	app.Old = withSettings(old, settings)
	return !sameSettings(app.Old.Settings, app.New.Settings)
}

func withSettings(l config.Loaded, settings analyzer.Settings) config.Loaded {
	record := *l.Application
	record.Settings = settings
	l.Application = &record
	return l
}

func (c *cluster) noteOverridden(stated map[string]int, used analyzer.Settings) {
	for _, topic := range slices.Sorted(maps.Keys(stated)) {
		if actual := used.Cluster[topic]; used.Partitions[topic] == 0 && actual != stated[topic] {
			text := fmt.Sprintf("The setting “partitions” gives %d for %s, but Topolens uses the %d from the cluster files.",
				stated[topic], words.Quote(topic), actual)
			c.remarks = append(c.remarks, remark{unusedEntry, finding.Warning, text, "Delete the count from " + config.Name + "."})
		}
	}
}

// noteClusters writes one note for each remark, with the applications that it is about.
func (r *Result) noteClusters() {
	var remarks []remark
	apps := map[remark][]*Application{}
	for _, app := range r.Applications {
		for _, one := range slices.Concat(app.cluster.remarks, app.editedClusterSettings()) {
			if apps[one] == nil {
				remarks = append(remarks, one)
			}
			apps[one] = append(apps[one], app)
		}
	}
	for _, one := range remarks {
		var titles []string
		for _, app := range apps[one] {
			titles = append(titles, app.Title)
		}
		entry := apps[one][0].entry
		note := r.addNote(one.rule, entry.project.Path, entry.Line, strings.TrimSuffix(one.text, ".")+" (for "+words.QuoteList(titles)+").")
		note.Severity = one.severity
		note.Fix = one.fix
	}
}

// editedClusterSettings reports each edit of topolens.yaml that can hide a missing topic or ACL.
func (app *Application) editedClusterSettings() (remarks []remark) {
	c := &app.cluster
	if len(c.oldSource.Paths) == 0 {
		return nil
	}
	report := func(isEdited bool, key, was string) {
		if isEdited {
			text := "This change edits or deletes the setting " + words.Quote(key) + ", which was " + was + "."
			const fix = "Ask a reviewer to check that the new value describes the real cluster and application."
			remarks = append(remarks, remark{gateLoosened, finding.Warning, text, fix})
		}
	}
	withOldChoice := c.source
	withOldChoice.StrimziCluster = c.oldSource.StrimziCluster
	report(withOldChoice.Key() != c.oldSource.Key(), "cluster", words.QuoteList(c.oldSource.Paths))
	report(withOldChoice.Key() != c.source.Key(), "strimzi-cluster", quotedOrUnset(c.oldSource.StrimziCluster))
	if app.Old.Application == nil {
		return remarks
	}
	was, is := app.Old.Provision, app.New.Provision
	report(was.Principal != is.Principal, "principal", quotedOrUnset(was.Principal))
	report(was.ExactlyOnce && !is.ExactlyOnce, "exactly-once", "true")
	report(!was.CreatesTopics && is.CreatesTopics, "creates-topics", "false")
	report(was.DeadLetterTopic != "" && is.DeadLetterTopic == "", "dead-letter-topic", words.Quote(was.DeadLetterTopic))
	for _, node := range slices.Sorted(maps.Keys(was.TopicsOf)) {
		report(!slices.Contains(slices.Collect(maps.Values(is.TopicsOf)), was.TopicsOf[node]), "topics-of", words.Quote(was.TopicsOf[node]))
	}
	return remarks
}

func quotedOrUnset(value string) string {
	if value == "" {
		return "not set"
	}
	return words.Quote(value)
}
