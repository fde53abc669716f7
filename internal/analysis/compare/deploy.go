package compare

import (
	"fmt"
	"slices"
	"strings"

	"topolens/analyzer"
	"topolens/internal/analysis/provision"
	"topolens/internal/analysis/rules"
	"topolens/internal/util/words"
)

// Step is one instruction of the deploy plan, with the names, calls or commands that it is about.
type Step struct {
	Text  string   `json:"text"`
	Items []string `json:"items"`
}

type stepList []Step

func (l *stepList) add(text string) { *l = append(*l, Step{text, []string{}}) }

// addWithItems adds no step if there is no item.
func (l *stepList) addWithItems(text string, items []string) {
	if len(items) > 0 {
		*l = append(*l, Step{text, items})
	}
}

// AfterTheLoss is where the steps start that hold only if the loss is accepted, or else 0.
func (r *Result) AfterTheLoss() int {
	return 1 + slices.IndexFunc(r.Steps, func(step Step) bool { return step.Text == onlyIfAccepted })
}

const onlyIfAccepted = "The steps below are for the new version as it stands, and hold only if you accept the loss."

func (r *Result) steps() []Step {
	p := r.Plan
	steps := &stepList{}
	onlyTheGroup := !slices.ContainsFunc(r.Changes, func(c Change) bool { return c.Severity == Breaking && kindOf(c) != groupRefuses })
	switch {
	case r.Verdict == Breaking && onlyTheGroup && p.NewGroup:
		steps.add("An ordinary deploy fails. These steps keep the state and the offsets.")
	case r.Verdict == Breaking:
		steps.add("Do not deploy this as it is: fix the breaking changes, and compare again.")
	}
	steps.addPins(p)
	if r.Verdict == Breaking && !onlyTheGroup {
		steps.add(onlyIfAccepted)
	}
	steps.addWithItems("These internal topics appear. Create them first if the application may not:", p.Created)
	steps.addWithItems("Grant:", p.GrantACLs)
	steps.addWithItems("Drain these: pause the producers of the inputs, and wait until the old version has no lag on them:", p.Drain)
	if p.Rolling {
		steps.add("Roll the instances one at a time.")
	} else {
		r.addRestart(steps)
	}
	steps.addLeftovers(p)
	steps.add("Round trips " + fromTo(fmt.Sprint(p.RoundTrips[0]), fmt.Sprint(p.RoundTrips[1])) + ". " + tasksChange(p))
	return *steps
}

func (l *stepList) addPins(p Plan) {
	calls := make([]string, len(p.Calls))
	for i, call := range p.Calls {
		calls[i] = call.Call + " // for " + call.Place
		if call.IsNew {
			calls[i] += "; it is taken to be new, and this keeps it from an old name"
		}
	}
	const why = "naming a store spends one number less, which moves every generated name after it."
	text := "To keep the old names, use all of these at once, and no others: " + why
	if len(calls) == 1 {
		text = "To keep the old names, use this call, and no other: " + why
	}
	l.addWithItems("No set of pins can be shown to keep every name. At best, these are lost:", p.Unkept)
	l.addWithItems("Do not pin these names, as what is stored under them would no longer fit:", p.Unfit)
	if len(p.Unkept)+len(p.Unfit) > 0 {
		text = "To keep the other names, use all of these at once, and no others."
	}
	l.addWithItems(text, calls)
}

const (
	howToReset = " topolens provision --format reset writes the script: give it the new version and the new counts, " +
		"as it creates the topics again. The script has been run on a real broker, but not between two versions."
	wipe = "On every instance, wipe the application's folder in state.dir, or call KafkaStreams.cleanUp() before start()"
)

// addLeftovers says what to do with the topics and ACLs that only the old version asks for.
func (l *stepList) addLeftovers(p Plan) {
	l.addWithItems("Keep these topics. They are no longer internal, but the new version still reads or writes them:", p.StillUsed)
	l.addWithItems("Once you will not roll back, delete these orphaned topics, unless another application reads them:", p.Orphaned)
	l.addWithItems("Once you will not roll back, revoke these ACLs, unless other code with the same principal needs them:", p.RevokeACLs)
	for _, unconfirmed := range p.Unconfirmed {
		text := "Keep these topics and ACLs for now, though they look unused. " + unconfirmed.Reason +
			" Remove them only when you know that they are unused, and will not roll back:"
		l.addWithItems(text, slices.Concat(unconfirmed.Topics, unconfirmed.ACLs))
	}
}

// addRestart is the deploy of a version that cannot run beside the old one.
func (r *Result) addRestart(steps *stepList) {
	p := r.Plan
	mustReset := len(p.Reset) > 0
	if !p.WipeLocalState && !p.NewGroup && len(p.MayNeedReset) == 0 {
		steps.add("Stop every instance, and only then start the new version.")
		return
	}
	steps.add("Stop every instance. Do not roll.")
	switch {
	case mustReset:
		steps.addWithItems("Reset the application."+rules.ResetCost+howToReset+
			" These internal topics keep their names, and no longer fit:", p.Reset)
		steps.add(wipe + ".")
	case len(p.MayNeedReset) > 0:
		text := "Do not reset on a guess. " +
			"The text does not show whether the internal topics below still fit: the changes that name them say what to check. " +
			"Only if one does not fit, reset the application."
		steps.addWithItems(text+rules.ResetCost+howToReset+" Check:", p.MayNeedReset)
	}
	if p.WipeLocalState && !mustReset {
		steps.add(wipe + ". The stores restore from their changelogs or source topics. " +
			"First check the code for withLoggingDisabled(), which the text does not show: such a store would start empty.")
	}
	if p.NewGroup && !mustReset { // the reset replaces the group
		steps.addNewGroup(r.Comparisons[0])
	}
	steps.add("Start the new version.")
}

func (l *stepList) addNewGroup(c *Comparison) {
	text := "Replace the group, as it refuses the new topology."
	if c.New.Protocol() == "" && c.Old.Protocol() == "" {
		text = "Under the classic group protocol, skip this step. " +
			"Under group.protocol=streams the group refuses the new topology, so replace it."
	}
	text += " That keeps the offsets and the state, and needs brokers of 4.2.1 or later. " +
		"Wait for the session timeout, 45 s by default, and run"
	if c.New.ApplicationID == analyzer.UnknownApplicationID {
		l.add(text + " the commands that this step shows once the application id is given.")
	} else {
		l.addWithItems(text+":", provision.NewGroupCommands(c.New.ApplicationID))
	}
}

func fromTo(old, updated string) string {
	if old == updated {
		return "stay at " + old
	}
	return "go from " + old + " to " + updated
}

// tasksChange names only the terms that differ, as a large service's formula fills a page.
func tasksChange(p Plan) string {
	if p.TasksKnown && strings.Contains(p.Tasks[0]+p.Tasks[1], " to ") {
		return "Tasks were " + p.Tasks[0] + ", and would be " + p.Tasks[1] + "."
	}
	if p.TasksKnown {
		return "Tasks " + fromTo(p.Tasks[0], p.Tasks[1]) + "."
	}
	var moves []string
	if p.TasksGained != nil {
		moves = append(moves, "go up by "+analyzer.Sum(p.TasksGained))
	}
	if p.TasksLost != nil {
		moves = append(moves, "go down by "+analyzer.Sum(p.TasksLost))
	}
	const longestInASentence = 400
	switch sentence := words.List(moves); {
	case moves == nil:
		return "The number of tasks stays."
	case len(sentence) > longestInASentence:
		return "The number of tasks may change: give the partition counts to see by how much."
	default:
		return "With each topic standing for its partitions, tasks " + sentence + "."
	}
}
