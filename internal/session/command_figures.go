//go:build !first

package session

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"topolens/internal/analysis/running"
)

// FigureFlag is the inspect flag for one price or estimate.
type FigureFlag struct {
	Name, Usage string

	isForInputs bool
}

// FigureFlags returns a flag for each price and estimate.
func FigureFlags() (flags []FigureFlag) {
	for _, figure := range running.Assumable {
		flag := FigureFlag{Name: figure.Name, isForInputs: figure.Name == running.Records || figure.Name == running.RecordSize}
		flag.Usage = "`N`: " + strings.ToLower(figure.Label[:1]) + figure.Label[1:]
		if flag.isForInputs {
			flag.Usage = "`TOPIC=N`: " + strings.ToLower(figure.Label) + " of an input topic, for estimates; N alone sets all other inputs"
		} else if figure.Value != nil {
			flag.Usage += fmt.Sprintf(" (default %g)", *figure.Value)
		}
		flags = append(flags, flag)
	}
	return flags
}

// Set adds the flag's value to Stated.Figures. Inspect checks the number.
func (f FigureFlag) Set(figures map[string]string, value string) {
	if topic, number, isForOneInput := strings.Cut(value, "="); isForOneInput && f.isForInputs {
		figures[f.Name+":"+topic] = number
	} else {
		figures[f.Name] = value
	}
}

func (c *CommandLine) warnOfUnusedFigures(inspection *running.Report) {
	for _, name := range slices.Sorted(maps.Keys(c.Stated.Figures)) {
		_, topic, isForOneInput := strings.Cut(name, ":")
		isAssumed := slices.ContainsFunc(inspection.Assumed, func(a running.Assumed) bool { return a.Input == topic })
		if isForOneInput && !isAssumed {
			c.warn(fmt.Sprintf("the flag for %q has no effect: the topic is not an input, or its throughput is already known", topic))
		}
	}
}
