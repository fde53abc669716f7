package compare

import (
	"slices"

	"topolens/analyzer"
	"topolens/internal/analysis/provision"
	"topolens/internal/analysis/rules"
	"topolens/internal/util/words"
)

// Step is one instruction of the deploy plan, with the names, calls or commands that it is about.
type Step struct {
	Text string `json:"text"`
	// Note explains the step. A short answer may leave it out, so a risk or a cost belongs in Text.
	Note  string   `json:"note,omitempty"`
	Items []string `json:"items"`
	// Folded is true if most users do not need the Items, so that they are shown only on request.
	Folded bool `json:"folded,omitempty"`
}

type stepList []Step

func (l *stepList) add(text string) { *l = append(*l, Step{Text: text, Items: []string{}}) }

// addIfItems adds the step only if it has an item.
func (l *stepList) addIfItems(step Step) {
	if len(step.Items) > 0 {
		*l = append(*l, step)
	}
}

// AfterTheLoss is the index of the first step that applies only if the user accepts the breaking changes. It is 0 if there is none.
func (r *Result) AfterTheLoss() int {
	return 1 + slices.IndexFunc(r.Steps, func(step Step) bool { return step.Text == onlyIfAccepted })
}

const onlyIfAccepted = "The steps below are an alternative to the fix. Follow them only if you accept the breaking changes."

func (r *Result) steps() []Step {
	p := r.Plan
	steps := &stepList{}
	switch {
	case r.Verdict == Breaking && r.onlyGroupRefuses() && p.NewGroup:
		steps.add("An ordinary deploy would fail. Use the steps below, which keep the state and the offsets.")
	case r.Verdict == Breaking:
		steps.add("Do not deploy this version. Fix the breaking changes, and compare again.")
	}
	steps.addPins(p)
	if r.Verdict == Breaking && !r.onlyGroupRefuses() {
		steps.add(onlyIfAccepted)
	}
	if r.countsMayChange() {
		steps.add("Before you deploy, compare again with partition counts (--partitions). Give the count of each input, " +
			"and of each repartition() that calls withNumberOfPartitions in either version. " +
			"The new version fails at start-up if an internal topic needs a different count.")
	}
	steps.addIfItems(Step{
		Text: "If the application has no permission to create topics, create " + words.Count(len(p.Created), "new internal topic") +
			" yourself.",
		Items: p.Created,
	})
	steps.addIfItems(Step{Text: "If you use ACLs, grant " + words.Count(len(p.GrantACLs), "new ACL") +
		".", Items: p.GrantACLs, Folded: true})
	steps.addIfItems(Step{
		Text: "Drain " + words.Count(len(p.Drain), "topic") + ". To do that, pause the producers of all your inputs, " +
			"and wait until the lag is 0 on every topic that the old version reads.",
		Items: p.Drain,
	})
	if p.Rolling {
		steps.add("Deploy the new version. You can use a rolling deploy.")
	} else {
		r.addRestart(steps)
	}
	if len(p.Drain) > 0 {
		steps.add("Resume the producers.")
	}
	steps.addLeftovers(p)
	return *steps
}

func (l *stepList) addPins(p Plan) {
	calls := make([]string, len(p.Calls))
	for i, call := range p.Calls {
		calls[i] = call.Call + " // for " + call.Place
		if call.IsNew {
			calls[i] += ", which seems to be new and must not get an old name"
		}
	}
	l.addIfItems(Step{
		Text:  "Expect to lose the data under " + words.Count(len(p.Unkept), "old name") + ", which no call in your code can keep.",
		Items: p.Unkept,
	})
	l.addIfItems(Step{
		Text:  "Do not keep " + words.Count(len(p.Unfit), "old name") + ", because the stored data does not match the new version.",
		Items: p.Unfit,
	})
	names := "the old names"
	if len(p.Unkept)+len(p.Unfit) > 0 {
		names = "the other old names"
	}
	these := "this call"
	if len(calls) > 1 {
		these = "these " + words.Count(len(calls), "call") + " together"
	}
	l.addIfItems(Step{
		Text:  "To keep " + names + ", add " + these + " to your code, and compare again. Add no other names.",
		Note:  "If you also name other stores now, Kafka Streams numbers the later operators differently, and more names can change.",
		Items: calls,
	})
}

// addLeftovers says what to do with the topics and ACLs that only the old version needs.
func (l *stepList) addLeftovers(p Plan) {
	const later = "When you no longer need a rollback, "
	l.addIfItems(Step{
		Text:  "Do not delete " + words.Count(len(p.StillUsed), "former internal topic") + ", which the new version still reads or writes.",
		Items: p.StillUsed,
	})
	l.addIfItems(Step{
		Text:  later + "delete " + words.Count(len(p.Orphaned), "leftover topic") + ". First check that no other application is a reader.",
		Items: p.Orphaned,
	})
	l.addIfItems(Step{
		Text: later + "revoke " + words.Count(len(p.RevokeACLs), "unused ACL") + ", if you use ACLs. " +
			"Keep any ACL that another application with the same principal needs.",
		Items:  p.RevokeACLs,
		Folded: true,
	})
	for _, unconfirmed := range p.Unconfirmed {
		var counts []string
		if len(unconfirmed.Topics) > 0 {
			counts = append(counts, words.Count(len(unconfirmed.Topics), "topic"))
		}
		if len(unconfirmed.ACLs) > 0 {
			counts = append(counts, words.Count(len(unconfirmed.ACLs), "ACL"))
		}
		l.addIfItems(Step{
			Text:   "Do not yet remove the topics and ACLs that seem unused (" + words.List(counts) + "). " + unconfirmed.Reason,
			Note:   "Remove them only when you know that they are unused, and you no longer need a rollback.",
			Items:  slices.Concat(unconfirmed.Topics, unconfirmed.ACLs),
			Folded: true,
		})
	}
}

const (
	howToReset = "To get the reset script, run topolens provision --format reset on the new version, with the new partition " +
		"counts: the script creates the topics again. It has been tested on a real broker, but not between two versions."
	deleteLocalState = "Delete the local state on every instance: remove the application's folder in state.dir, " +
		"or call KafkaStreams.cleanUp() before start()."
)

// addRestart adds the steps for a version that cannot run together with the old version.
func (r *Result) addRestart(steps *stepList) {
	p := r.Plan
	mustReset := len(p.Reset) > 0
	steps.add("Stop every instance of the old version. Do not use a rolling deploy.")
	if mustReset {
		steps.addIfItems(Step{
			Text: "Reset the application, because the new version cannot use " + words.Count(len(p.Reset), "existing internal topic") +
				"." + rules.ResetCost,
			Note:  howToReset,
			Items: p.Reset,
		})
		steps.add(deleteLocalState)
	} else {
		steps.addIfItems(Step{
			Text: "Decide whether you need a reset. Topolens cannot tell whether the new version can use " +
				words.Count(len(p.MayNeedReset), "existing internal topic") + ". To find out, run the new version against a copy " +
				"of the old data in a test environment. Reset the application only if it fails there, or gives wrong results." +
				rules.ResetCost,
			Note:  howToReset,
			Items: p.MayNeedReset,
		})
	}
	if p.WipeLocalState && !mustReset {
		steps.add(deleteLocalState + " The stores are then restored from Kafka, but a store that uses withLoggingDisabled() starts " +
			"empty: check your code first.")
	}
	if p.NewGroup && !mustReset { // A reset replaces the group too.
		steps.addNewGroup(r.Comparisons[0])
	}
	steps.add("Start the new version.")
}

func (l *stepList) addNewGroup(c *Comparison) {
	step := Step{
		Text: "The streams group refuses the new topology. Run the two commands that replace the group and keep its offsets. " +
			"They need brokers of version 4.2.1 or later. Do not just delete the group, or you lose the offsets.",
		Note: "Check the version of the brokers before you start this plan. After the last instance has stopped, wait for the session " +
			"timeout (45 s by default). Set BOOTSTRAP_SERVER, and COMMAND_CONFIG if you need a client config file. " +
			"Then run each command once. They already contain your application id, so change nothing in them. " +
			"The first command reads no records, and turns the group into a classic group. The second command checks that. " +
			"The new version then makes it a streams group again.",
		Items: []string{},
	}
	if c.New.Protocol() == "" && c.Old.Protocol() == "" {
		step.Text = "Skip this step unless you use group.protocol=streams. " + step.Text
		step.Folded = true
	}
	if c.New.ApplicationID == analyzer.UnknownApplicationID {
		step.Note += " To get the commands, give the application id (--app-id)."
	} else {
		step.Items = provision.NewGroupCommands(c.New.ApplicationID)
	}
	*l = append(*l, step)
}
