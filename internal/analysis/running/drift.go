package running

import (
	"slices"
	"strconv"

	"topolens/analyzer"
	"topolens/internal/analysis/finding"
	"topolens/internal/util/words"
	"topolens/topology"
)

func (report *Report) findDrift() {
	before := len(report.Findings)
	isListed := slices.ContainsFunc(report.Topics, func(t *Topic) bool {
		return report.cluster.topics[t.Name].isIn(report.cluster.listedIn)
	})
	if report.Application != nil && report.cluster.listedIn != nil && !isListed && len(report.Topics) > 0 {
		message := "None of the application’s topics is in " + words.QuoteList(report.cluster.listedIn) +
			", which may be of another cluster."
		report.add(foreignFile, finding.Finding{Files: report.cluster.listedIn, Message: message})
		report.Answers.Drifted = "The listing has none of its topics, so drift is unknown."
		return
	}
	for _, f := range report.errorsOfTopology() {
		for _, key := range f.Subjects {
			if t := report.byKey[key]; t != nil {
				f.Files = union(f.Files, t.Partitions.Files)
			}
		}
		report.Findings = append(report.Findings, f)
	}
	for _, t := range report.Topics {
		report.checkConfig(t)
	}
	isPartial := report.isListingPartial()
	if !isPartial {
		report.findMissing()
	}
	report.findLeftovers()
	found := 0
	for _, f := range report.Findings[before:] {
		if f.Severity != finding.Info {
			found++
		}
	}
	hasConfigs := !slices.ContainsFunc(report.Topics, func(t *Topic) bool {
		known := report.cluster.topics[t.Name]
		return t.IsInternal() && (known == nil || known.Config == nil)
	})
	isDisputed := func(t *Topic) bool {
		return report.cluster.topics[t.Name] != nil && report.cluster.topics[t.Name].isDisputed
	}
	switch {
	case found > 0:
		report.Answers.Drifted = "The cluster differs from the topology in " + words.Count(found, "place") + "."
	case report.Application == nil || report.ID == "":
		report.Answers.Drifted = "Drift is unknown without the description and the application id."
	case report.cluster.listedIn == nil:
		report.Answers.Drifted = "No listing of topics was given, so drift is unknown."
	case isPartial:
		report.Answers.Drifted = "The listing has only some of its topics, so drift is unknown. Describe them all."
	case report.hasMismatch:
		report.Answers.Drifted = "The description does not fit the other files, so drift is unknown."
	case !report.Complete:
		report.Answers.Drifted = "The description is incomplete, so drift is unknown."
	case slices.ContainsFunc(report.Topics, isDisputed):
		report.Answers.Drifted = "The files give a topic different partition counts, so drift is unknown."
	case !hasConfigs:
		report.Answers.Drifted = "The topics that are listed are those of the topology. Their configs are unknown."
	default:
		report.Answers.Drifted = "Its internal topics are there, with the partitions and the cleanup.policy that it needs."
	}
}

func (t *clusterTopic) isIn(files []string) bool {
	return t != nil && slices.ContainsFunc(t.seenIn, func(file string) bool { return slices.Contains(files, file) })
}

// isListingPartial is true of kafka-topics --describe --topic, which has few of the application's topics and no others.
func (report *Report) isListingPartial() bool {
	own := 0
	for name, t := range report.cluster.topics {
		if t.describedIn != "" && report.byName[name] == nil {
			return false
		} else if t.describedIn != "" {
			own++
		}
	}
	return own > 0 && report.cluster.namedIn == nil && 2*own < len(report.Topics)
}

func (report *Report) findMissing() {
	c := report.cluster
	if c.listedIn == nil {
		return
	}
	for _, t := range report.Topics {
		if c.topics[t.Name].isIn(c.listedIn) || t.IsInternal() && report.ID == "" || t.analysis == nil {
			continue
		}
		f := finding.Finding{Subjects: t.subjects(), Files: c.listedIn}
		f.Message = words.Quote(t.Name) + " is not in " + words.QuoteList(c.listedIn)
		switch known := c.topics[t.Name]; {
		case known != nil:
			f.Message += ", though it is in " + words.QuoteList(known.seenIn) + ". It has gone since, or that listing is not whole."
			f.Files = union(f.Files, known.seenIn)
		case t.Role == analyzer.Changelog:
			f.Message += ". That is as it should be only if the store has logging disabled, " +
				"restores from its source topic, or is not yet deployed."
		case t.IsInternal():
			f.Message += ". Kafka Streams creates it when this version starts, if it is allowed to."
		default:
			f.Message += ", so the application cannot use it."
			f.Fix = "Create it. Kafka Streams creates only its internal topics."
			// kafka-topics --describe is often asked for some topics only.
			if c.namedIn != nil {
				f.Severity = finding.Error
			}
		}
		report.add(missingTopic, f)
	}
}

func (report *Report) checkConfig(t *Topic) {
	known := report.cluster.topics[t.Name]
	if known == nil || known.Config == nil || !t.IsInternal() || t.analysis == nil {
		return
	}
	r := known.Retention()
	f := finding.Finding{Subjects: t.subjects(), Files: []string{known.describedIn}}
	f.Message = words.Quote(t.Name) + " has cleanup.policy=" + r.Policy
	if r.Policy == "" {
		f.Message = words.Quote(t.Name) + " has no cleanup.policy, so Kafka’s default, delete, is expected to hold"
	}
	after := "after the brokers’ retention, by default 7 days"
	if r.Ms != nil {
		after = "after " + words.Seconds(float64(*r.Ms)/1000)
	}
	bytes, err := strconv.ParseInt(known.Config["retention.bytes"], 10, 64)
	isCapped := err == nil && bytes >= 0
	if r.Ms != nil && *r.Ms < 0 && isCapped {
		after = "once a partition has " + words.Bytes(float64(bytes))
	}
	expires := r.Deletes() && (r.Ms == nil || *r.Ms >= 0 || isCapped)
	switch {
	case t.store != nil && r.Deletes() && isCapped:
		f.Message = words.Quote(t.Name) + " has retention.bytes=" + known.Config["retention.bytes"] + ", so store " +
			words.Quote(t.store.Name) + " loses its oldest entries once a partition has " + words.Bytes(float64(bytes)) + "."
		f.Fix = "Take the limit away, and check the cleanup.policy again."
		f.Command = setConfig(t.Name, "retention.bytes=-1")
		report.add(losesState, f)
	case t.store != nil:
		report.checkChangelog(t, r, expires, after, f)
	case r.Compacts():
		f.Message += ". Compaction drops all but the last record of a key, whether or not the others have been read."
		f.Command = setConfig(t.Name, "cleanup.policy=delete,retention.ms=-1,retention.bytes=-1")
		report.add(losesRecords, f)
	case expires:
		f.Severity = finding.Warning
		f.Message = words.Quote(t.Name) + " drops records " + after +
			", read or not. They keep their own timestamps, so old ones can go at once."
		f.Command = setConfig(t.Name, "retention.ms=-1,retention.bytes=-1")
		report.add(losesRecords, f)
	}
}

func (report *Report) checkChangelog(t *Topic, r topology.Retention, expires bool, after string, f finding.Finding) {
	kind := t.analysis.StatedType(t.store).Kind
	store := words.Quote(t.store.Name)
	// Kafka Streams gives each changelog that is meant to expire a retention of its own, of a day or more.
	mayBeMeant := r.Ms != nil && *r.Ms >= analyzer.ExtraRetentionMs
	neverExpires := kind == analyzer.KeyValue || kind == analyzer.Versioned
	suitsJoinWindow := kind == analyzer.JoinWindow && (mayBeMeant || !expires || r.Ms == nil)
	suitsCompacted := r.Compacts() && (!expires || !neverExpires && mayBeMeant)
	switch {
	case !r.Deletes() || suitsJoinWindow || suitsCompacted:
		return
	case !expires:
		f.Severity = finding.Warning
		f.Message += " with no limit. It loses nothing, but keeps every update of store " + store +
			", so each restore takes longer than the last."
	case neverExpires:
		f.Message += ", so store " + store + " loses state: an entry goes " + after + ", and is missing from the next restore."
	case kind == analyzer.UnknownStore && !r.Compacts() && (!mayBeMeant || t.analysis.Owner(t.store).Operator().IsAggregation()):
		f.Message += ", which Kafka Streams does not give a store such as " + store + ". It loses state: an entry goes " +
			after + ", and is missing from the next restore."
	default:
		f.Severity = finding.Warning
		f.Message += ", so an entry of store " + store + " goes " + after +
			". That loses state, unless it is a window store that keeps entries no longer."
	}
	f.Command = setConfig(t.Name, "cleanup.policy=compact")
	switch {
	case neverExpires: // the rule's own fix holds
	case r.Compacts() || kind == analyzer.JoinWindow:
		f.Command = ""
		f.Fix = "For a window or session store, set retention.ms to the store’s own plus a day. " +
			"For any other, set cleanup.policy to compact."
	case kind.HasRetention():
		f.Command = setConfig(t.Name, "cleanup.policy=[compact,delete]")
		f.Fix = "Set cleanup.policy to compact,delete, with a retention.ms of the store’s own plus a day."
	default:
		f.Fix = "Set cleanup.policy to compact; or for a window or session store to compact,delete, " +
			"with a retention.ms of the store’s own plus a day. What has gone does not come back."
	}
	report.add(losesState, f)
}
