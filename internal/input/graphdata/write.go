package graphdata

import (
	"fmt"
	"strings"

	"topolens/internal/input/graphdata/edn"
)

// EDN writes one topology as a map, as topology-grapher does, and any other number as a vector of maps.
func EDN(topologies []Topology) string {
	var out strings.Builder
	for _, t := range topologies {
		t.writeEDN(&out)
	}
	if len(topologies) == 1 {
		return out.String()
	}
	return "[" + strings.TrimSuffix(out.String(), "\n") + "]\n"
}

func (t Topology) writeEDN(out *strings.Builder) {
	fmt.Fprintf(out, "{:domain %s\n :subdomain %s\n :application %s\n :topology %s\n :id #uuid %q\n :graphs\n (",
		edn.String(t.Domain), edn.String(t.Subdomain), edn.String(t.Application), edn.String(t.Topology), t.ID)
	for i, g := range t.Graphs {
		if i > 0 {
			out.WriteString("\n  ")
		}
		fmt.Fprintf(out, "{:type :%s\n   :name %s\n   :id #uuid %q\n   :nodes\n   (", g.Type, edn.String(g.Name), g.ID)
		lines := make([]string, len(g.Nodes))
		for n, node := range g.Nodes {
			more := ""
			if node.Pattern {
				more = " :pattern true"
			}
			if node.FullName != "" {
				more += " :full-name " + edn.String(node.FullName)
			}
			lines[n] = fmt.Sprintf("{:type :%s :name %s :id #uuid %q%s}", node.Type, edn.String(node.Name), node.ID, more)
		}
		out.WriteString(strings.Join(lines, "\n    ") + ")\n   :edges\n   (")
		lines = make([]string, len(g.Edges))
		for n, e := range g.Edges {
			from, to := edn.String(e.From), edn.String(e.To)
			lines[n] = fmt.Sprintf("{:from %s :from-id #uuid %q :to %s :to-id #uuid %q}", from, e.FromID, to, e.ToID)
		}
		out.WriteString(strings.Join(lines, "\n    ") + ")}")
	}
	out.WriteString(")")
	if t.IDIsLabel {
		out.WriteString("\n :id-is-label true")
	}
	if t.PartOf != "" {
		out.WriteString("\n :part-of " + edn.String(t.PartOf))
	}
	out.WriteString("}\n")
}
