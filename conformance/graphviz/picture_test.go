package graphviz

import (
	"encoding/xml"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// picture is what an SVG from Graphviz or from Topolens shows.
type picture struct {
	nodes, clusters []shape
	edges           []edge
	caption         string
}

type shape struct {
	lines   []string // the lines of its label
	tooltip string   // set only for Graphviz
	bounds  box
}

type edge struct {
	from, to string // the first lines of the labels; set only for Graphviz
	line     polyline
}

// area is the area of the box around all nodes, clusters and edges, so margins and the legend do not count.
func (p picture) area() float64 {
	var all polyline
	for _, s := range slices.Concat(p.nodes, p.clusters) {
		all = append(all, s.bounds.low, s.bounds.high)
	}
	b := slices.Concat(append(p.lines(), all)...).bounds()
	return (b.high.x - b.low.x) * (b.high.y - b.low.y)
}

func (p picture) lines() (lines []polyline) {
	for _, e := range p.edges {
		lines = append(lines, e.line)
	}
	return lines
}

type element struct {
	XMLName  xml.Name
	Class    string    `xml:"class,attr"`
	Path     string    `xml:"d,attr"`
	Points   string    `xml:"points,attr"`
	X        float64   `xml:"x,attr"`
	Y        float64   `xml:"y,attr"`
	Width    string    `xml:"width,attr"`
	Height   string    `xml:"height,attr"`
	Title    string    `xml:"title"`
	Tooltip  string    `xml:"title,attr"`
	Text     string    `xml:",chardata"`
	Children []element `xml:",any"`
}

func parseSVG(t *testing.T, svg string) (e element) {
	t.Helper()
	if err := xml.Unmarshal([]byte(svg), &e); err != nil {
		t.Fatalf("%v in:\n%s", err, svg)
	}
	return e
}

// in lists the children of the child with that class.
func (e element) in(class string) []element {
	for _, child := range e.Children {
		if child.Class == class {
			return child.Children
		}
	}
	return nil
}

func (e element) shape() (s shape) {
	var outline polyline
	var visit func(element)
	visit = func(e element) {
		switch e.XMLName.Local {
		case "a":
			s.tooltip = e.Tooltip
		case "text":
			s.lines = append(s.lines, e.Text)
		case "path":
			outline = append(outline, flatten(e.Path)...)
		case "polygon":
			outline = append(outline, points(e.Points)...)
		case "rect":
			size := points(e.Width + "," + e.Height)[0]
			outline = append(outline, point{e.X, e.Y}, point{e.X + size.x, e.Y + size.y})
		}
		for _, child := range e.Children {
			visit(child)
		}
	}
	visit(e)
	s.bounds = outline.bounds()
	return s
}

func readGraphviz(t *testing.T, svg string) (p picture) {
	t.Helper()
	labels := map[string]string{}
	for _, e := range parseSVG(t, svg).in("graph") {
		switch {
		case e.Class == "node":
			s := e.shape()
			p.nodes, labels[e.Title] = append(p.nodes, s), s.lines[0]
		case e.Class == "cluster":
			p.clusters = append(p.clusters, e.shape())
		case e.Class == "edge":
			from, to, _ := strings.Cut(e.Title, "->")
			p.edges = append(p.edges, edge{from, to, flatten(e.Children[0].Path)})
		case e.XMLName.Local == "text":
			p.caption = e.Text
		}
	}
	for i, e := range p.edges {
		p.edges[i].from, p.edges[i].to = labels[e.from], labels[e.to]
	}
	return p
}

func readOurs(t *testing.T, svg string) (p picture) {
	t.Helper()
	whole := parseSVG(t, svg)
	shapes := func(class string) (all []shape) {
		for _, e := range whole.in(class) {
			if e.Title != "" { // the background and the legend have no title
				all = append(all, e.shape())
			}
		}
		return all
	}
	p.nodes, p.clusters = shapes("parts"), shapes("boxes")
	for _, e := range whole.in("lines") {
		p.edges = append(p.edges, edge{line: flatten(e.Path)})
	}
	return p
}

var (
	number  = regexp.MustCompile(`-?[\d.]+`)
	command = regexp.MustCompile(`[MLC][^A-Z]*`)
)

func points(text string) (all polyline) {
	for pair := range slices.Chunk(number.FindAllString(text, -1), 2) {
		x, _ := strconv.ParseFloat(pair[0], 64)
		y, _ := strconv.ParseFloat(pair[1], 64)
		all = append(all, point{x, y})
	}
	return all
}

// flatten follows the first subpath. In our lines, the second is the arrowhead.
func flatten(path string) (line polyline) {
	const steps = 24
	for i, c := range command.FindAllString(path, -1) {
		switch {
		case c[0] == 'M' && i > 0:
			return line
		case c[0] != 'C':
			line = append(line, points(c)...)
			continue
		}
		for curve := range slices.Chunk(points(c), 3) {
			start := line[len(line)-1]
			for step := 1.0; step <= steps; step++ {
				at := step / steps
				a, b, c := start.towards(curve[0], at), curve[0].towards(curve[1], at), curve[1].towards(curve[2], at)
				line = append(line, a.towards(b, at).towards(b.towards(c, at), at))
			}
		}
	}
	return line
}

func TestAreaLeavesOutMarginsAndLegend(t *testing.T) {
	// Each has a node from 10,10 to 30,20 and an edge that bulges to x = 60 and ends at y = 50.
	for name, p := range map[string]picture{
		"ours": readOurs(t, `<svg width="500"><g class="boxes"><g><rect width="500" height="500"/></g></g>
			<g class="lines"><path d="M 30 20C 70 20 70 50 30 50M 35 47L 30 50L 35 53"/></g>
			<g class="parts"><g><title>a</title><rect x="10" y="10" width="20" height="10"/></g>
			<g><path d="M 0 400L 9 409"/></g></g></svg>`),
		"Graphviz's": readGraphviz(t, `<svg width="500pt"><g class="graph"><polygon points="0,0 500,500"/>
			<g class="node"><title>a</title><g><a><polygon points="10,10 30,10 30,20"/><text>a</text></a></g></g>
			<g class="edge"><title>a&#45;&gt;a</title><path d="M30,20C70,20 70,50 30,50"/></g></g></svg>`),
	} {
		if got := p.area(); math.Abs(got-50*40) > 1e-6 {
			t.Errorf("%s: area %g, want 2000", name, got)
		}
	}
}
