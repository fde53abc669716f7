package compare

// PlanOf returns the deploy plan for one topology, without any facts about the rest of the application.
func PlanOf(c *Comparison) Plan { return newPlan([]*Comparison{c}, c.Changes, besideTopologies{}) }

var (
	Group     = groupByCause
	VerdictOf = verdictOf
)
