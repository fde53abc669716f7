package flow

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"topolens/internal/util/words"
	"topolens/render"
	"topolens/topology"
)

// drawer words the vertices of a graph, and makes a diagram of them.
type drawer struct {
	*flowGraph
	level
	prefix  string
	work    map[int]work
	crowded bool // there are too many names to show them all
	listed  int  // how many of a list's names show then
	unnamed int
	hubs    map[topology.Key]bool
	// isShared has the stores of the detail whose writers are not known.
	isShared map[int]bool
}

// longestLists is how many names of each list to show, for all to come to mostNamed.
func (g *flowGraph) longestLists() int {
	const least = 3
	for length := least; length < mostNamed; length++ {
		names := 0
		for _, v := range g.vertices {
			if v.kind >= input && v.kind != pendant {
				names += min(len(v.named()), length+1)
			}
		}
		if names > mostNamed {
			return length
		}
	}
	return mostNamed
}

func (w *drawer) diagram() *render.Diagram {
	w.isShared = map[int]bool{}
	for _, link := range w.detail.Links {
		if link.Style == render.SharedStoreLink {
			w.isShared[link.To] = true
		}
	}
	d := render.NewDiagram(len(w.vertices))
	for v := range w.vertices {
		d.Add(w.part(v))
	}
	for _, e := range w.edges {
		link := render.Link{From: e.from, To: e.to, Style: w.styleOf(e), Mark: e.mark}
		from, to := &w.vertices[e.from], &w.vertices[e.to]
		if !from.fixed || !to.fixed || len(from.held)+len(to.held) > 0 || !w.isDirect(from.first(), to.first()) {
			link.Key = w.linkKey(e)
		}
		d.Links = append(d.Links, link)
	}
	liftHubs(d, w.isHub)
	d.Arrangement = w.arrangement
	d.LineCells = w.lineCells
	return d
}

func (w *drawer) isDirect(from, to int) bool {
	byEnds := func(a, b render.Link) int { return cmp.Or(a.From-b.From, a.To-b.To) }
	_, found := slices.BinarySearchFunc(w.detail.Links, render.Link{From: from, To: to}, byEnds)
	return found
}

func (w *drawer) styleOf(e edge) render.Style {
	isTrip := e.isTrip || w.vertices[e.from].kind == trip || w.vertices[e.to].kind == trip
	switch {
	case e.lanewise && isTrip:
		return render.RepartitionLanes
	case e.lanewise:
		return render.Lanes
	case isTrip:
		return render.RepartitionLink
	case e.style.IsStoreLink():
		return e.style
	}
	return render.Flow
}

func (w *drawer) part(v int) render.Part {
	own := &w.vertices[v]
	part := w.detail.Parts[own.first()]
	named := own.named()
	key := w.keyOf(v)
	part.Opens = key != part.Key
	part.Key = key
	part.Box = render.Outside
	for _, i := range slices.Concat(named, own.held) {
		part.Holds = append(part.Holds, w.detail.Parts[i].Key)
	}
	if part.Mark == "" && part.Style != render.PatternTopics && part.Style != render.DynamicTopics {
		part.Notes = nil
	}
	switch {
	case own.kind == pendant:
		w.wordPendant(&part, named)
	case own.kind == stateless && !own.fixed:
		part.Style = render.Junction
		part.Label = ""
		part.Index = ""
		part.Name = "Where streams merge and branch"
	case own.kind == stateless || own.kind == step && own.fixed:
	case own.kind == step:
		w.wordSteps(&part, named)
	case own.kind == trip:
		w.wordTrips(&part, named, own.fixed)
	default:
		w.wordNames(&part, own)
	}
	// The members of a run of joins follow each other, and are not pipelines to compare.
	if part.Opens && !w.terse && own.kind != pendant && part.Count > 1 && part.Does != string(topology.GlobalJoin) {
		part.Notes = append(part.Notes, compareWork(named, w.work))
	}
	if own.loops {
		part.Notes = append(part.Notes, "loops back")
	}
	part.Notes = words.WithoutBlanks(slices.Clone(part.Notes))
	return part
}

func (w *drawer) namesOf(parts []int) []string {
	names := make([]string, len(parts))
	for n, i := range parts {
		names[n] = w.detail.Parts[i].Name
	}
	return names
}

func (w *drawer) short(name string) string {
	if rest, has := strings.CutPrefix(name, w.prefix); has && w.prefix != "" && rest != "" {
		return "…" + rest
	}
	return name
}

// wordNames lists inputs, outputs or stores. In a stack of lanes, the rows of one stack go with those of the next.
func (w *drawer) wordNames(part *render.Part, v *vertex) {
	named := v.named()
	part.Label = w.short(part.Label)
	if v.kind == store && part.Mark == "" && !w.terse {
		part.Notes = []string{w.doing(v.held)}
		if part.Style == render.GlobalStore {
			part.Notes = []string{"global"}
		} else if slices.ContainsFunc(named, func(i int) bool { return w.isShared[i] }) {
			part.Notes = []string{"shared"}
		}
	}
	if len(named) == 1 {
		return
	}
	part.Label = ""
	part.Name = words.Count(len(named), nouns[v.kind]) + ": " + strings.Join(w.namesOf(named), ", ")
	part.Count = len(named)
	for lane, members := range v.lanes {
		for _, i := range members {
			name := render.Name{Key: w.detail.Parts[i].Key, Full: w.detail.Parts[i].Name, Label: w.short(w.detail.Parts[i].Label)}
			if len(v.lanes) > 1 {
				name.Index = strconv.Itoa(lane + 1)
			}
			part.Names = append(part.Names, name)
		}
	}
	count := "×" + strconv.Itoa(len(named))
	if more := len(named) - w.listed; w.crowded && more > 1 {
		part.Names = part.Names[:w.listed]
		count = "and " + strconv.Itoa(more) + " more"
		w.unnamed += more
	}
	part.Notes = append([]string{count}, part.Notes...)
	if len(part.Notes) > 1 {
		part.Notes = []string{words.Commas(part.Notes...)}
	}
}

// doing says what the steps do, where their names show one thing.
func (w *drawer) doing(steps []int) string {
	if len(steps) == 0 || slices.ContainsFunc(steps, func(i int) bool { return w.detail.Parts[i].Does != w.detail.Parts[steps[0]].Does }) {
		return ""
	}
	return w.detail.Parts[steps[0]].Does
}

var twoSided = []topology.Operator{topology.WindowJoin, topology.OuterWindowJoin, topology.TableJoin}

func (w *drawer) wordSteps(part *render.Part, steps []int) {
	part.Label = cmp.Or(part.Does, part.Label)
	part.Index = ""
	part.Count = len(steps)
	if len(steps) == 1 {
		return
	}
	if slices.Contains(twoSided, topology.Operator(part.Does)) {
		part.Count = (len(steps) + 1) / 2
	}
	part.Style = render.StepStack
	part.Name = words.List(w.namesOf(steps))
	if part.Does == "" {
		part.Label = "step"
		w.wordPattern(part, w.namesOf(steps))
	}
	if part.Count > 1 {
		part.Label += " ×" + strconv.Itoa(part.Count)
	}
}

// wordPattern writes what the names share, with a star for what they do not, and lists that.
func (w *drawer) wordPattern(part *render.Part, names []string) {
	if slices.ContainsFunc(names, topology.HasGeneratedPart) {
		return
	}
	start, own, end := differences(names)
	if start+end != "" {
		part.Label = start + "*" + end
	}
	const most = 8
	if len(own) > most {
		own = append(own[:most-1], "…")
	}
	part.Notes = append(part.Notes, words.Wrap(strings.Join(own, ", "), w.lineCells)...)
}

// wordTrips leaves out the ending that the shape tells.
func (w *drawer) wordTrips(part *render.Part, topics []int, isOpen bool) {
	names := w.namesOf(topics)
	for i, name := range names {
		names[i] = cmp.Or(strings.TrimSuffix(name, "-repartition"), name)
	}
	part.Count = len(topics)
	switch isNamed := w.namesTrips && !topology.HasGeneratedPart(part.Name); {
	case isOpen:
	case len(topics) > 1:
		part.Label = ""
		part.Name = words.List(w.namesOf(topics))
		if isNamed {
			w.wordPattern(part, names)
		}
		part.Label = strings.TrimSpace(part.Label + " ×" + strconv.Itoa(len(topics)))
		part.Nameless = true
	case isNamed:
		part.Label = names[0]
	default:
		part.Label = ""
	}
}

func (w *drawer) wordPendant(part *render.Part, members []int) {
	counts := map[kind]int{}
	example := -1
	for _, i := range members {
		own := kinds[w.detail.Parts[i].Style]
		counts[own]++
		if own >= input && example < 0 {
			example = i
		}
	}
	*part = render.Part{
		Key:   part.Key,
		Box:   render.Outside,
		Style: render.Steps,
		Holds: part.Holds,
		Opens: true,
		Name:  "A folded branch",
		Label: "branch",
	}
	for _, own := range []kind{input, store, output} {
		if counts[own] > 0 {
			part.Notes = append(part.Notes, words.Count(counts[own], nouns[own]))
			w.unnamed += counts[own]
		}
	}
	if example >= 0 {
		part.Label = w.short(w.detail.Parts[example].Label) + ", …"
	}
}
