package compare

// PlanOf is the deploy plan for one topology, with nothing known beside it.
func PlanOf(c *Comparison) Plan { return newPlan([]*Comparison{c}, c.Changes, besideTopologies{}) }

var (
	Group     = groupByCause
	VerdictOf = verdictOf
)
