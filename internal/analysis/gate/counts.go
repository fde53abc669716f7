package gate

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"topolens/internal/analysis/finding"
	"topolens/internal/input/inventory"
	"topolens/internal/util/words"
	"topolens/topology"
)

// countedFiles are the head's files that describe the same cluster as the base commit's files.
func (c *cluster) countedFiles() *inventory.Inventory { return cmp.Or(c.kept, c.is) }

// checkCounts judges each partition count that the change edits in the cluster files, for the topics that the application uses.
// The comparison already covers what a new count of an input does to the application.
func (app *Application) checkCounts(d *demand) {
	c := &app.cluster
	if c.was == nil || d.plan == nil {
		return
	}
	files := c.countedFiles()
	roles := d.rolesIn(c.was)
	for _, name := range slices.Sorted(maps.Keys(roles)) {
		was, is := c.was.Topics[name].Partitions, files.Topics[name].Partitions
		manifest, place := files.Manifests[name], files.CountPlaces[name]
		f := finding.Finding{Line: place.Line, Topics: []string{name}, Facts: []string{strconv.Itoa(was), strconv.Itoa(is)}}
		f.Message = fmt.Sprintf("The partition count of %s %s changes from %d to %d. ", roles[name], words.Quote(name), was, is)
		switch isManaged := manifest != nil && manifest.IsManaged; {
		case was == 0 || was == is:
			continue
		case is == 0:
			c.noteLostCount(name, was, manifest)
			continue
		case is < was && isManaged && manifest.Partitions > 0:
			f.Message += "Kafka cannot remove partitions, so Strimzi refuses the manifest, and the topic keeps its count."
			f.Fix = fmt.Sprintf("Set spec.partitions back to %d. For fewer partitions, create a new topic. "+
				"If the real topic does not have %d partitions, accept this change.", was, was)
			f = changeOf(partitionsLowered, f)
		case roles[name] == outputRole:
			f.Message += "A key then goes to another partition than its earlier records."
			f = changeOf(outputResized, f)
		default:
			continue
		}
		app.Changes = append(app.Changes, Item{Finding: f, File: place.File, IsNew: true})
	}
}

// rolesIn returns the role of each topic that the application uses. A prefix stands for its topics in the files.
func (d *demand) rolesIn(files *inventory.Inventory) map[string]string {
	roles := map[string]string{}
	for _, name := range d.record.Reads {
		roles[name] = inputRole
	}
	for _, name := range d.record.Writes {
		roles[name] = outputRole
	}
	for _, acl := range d.plan.ACLs {
		u, isUsed := d.uses[acl.Name.Text]
		if !isUsed || !acl.Prefixed {
			continue
		}
		for name := range files.Topics {
			if strings.HasPrefix(name, acl.Name.Text) {
				roles[name] = u.role
			}
		}
	}
	for name, u := range d.uses {
		roles[name] = u.role
	}
	return roles
}

// noteLostCount leaves a topic that is gone to the rule topic-missing.
func (c *cluster) noteLostCount(topic string, was int, manifest *inventory.Manifest) {
	if _, exists := c.countedFiles().Topics[topic]; !exists {
		return
	}
	text := fmt.Sprintf("The cluster files no longer show the partition count of %s, which was %d, "+
		"so Topolens cannot detect changes to it.", words.Quote(topic), was)
	fix := "Save the output of kafka-topics.sh --describe again."
	if manifest != nil && manifest.IsManaged {
		fix = fmt.Sprintf("Set spec.partitions to %d in the KafkaTopic at %s.", was, words.Quote(manifest.String()))
	}
	c.remarks = append(c.remarks, remark{gateLoosened, finding.Warning, text, fix})
}

// placeAtCounts moves each change that comes from an input's new partition count to the line with that count.
// The code that uses the input is untouched, so a reviewer would find nothing there.
func (app *Application) placeAtCounts() {
	causes := map[string]string{}
	for _, c := range app.Diff.Comparisons {
		for _, input := range c.ResizedInputs() {
			causes[input.Name] = input.Name
			for _, topic := range input.InternalTopics {
				causes[topic] = cmp.Or(causes[topic], input.Name)
			}
		}
	}
	for i := range app.Changes {
		change := &app.Changes[i]
		if change.Kind != partitionsChanged && change.Kind != inputResized.ID || causes[change.Topics[0]] == "" {
			continue
		}
		listed := cmp.Or(app.entry, app.oldEntry)
		place := inventory.Place{File: listed.project.Path, Line: listed.Line}
		if files := app.cluster.countedFiles(); files != nil {
			place = cmp.Or(files.CountPlaces[causes[change.Topics[0]]], place)
		}
		change.File = place.File
		change.Line = place.Line
		change.Source = topology.Location{}
	}
}

// partitionsChanged is the comparison's rule for an internal topic that needs another partition count.
const partitionsChanged = "partitions-changed"
