package recording

import (
	"strconv"
	"strings"
)

// sample is a line of Prometheus's text format. The official parser, in prometheus/common, would add 1.4 MB to the download.
type sample struct {
	labels map[string]string
	value  float64
	// time is in seconds, and 0 unless the line has one.
	time float64
}

// nameOfSample splits a line after the metric's name. The name is blank for a comment.
func nameOfSample(line string) (name, rest string) {
	end := strings.IndexAny(line, "{ \t")
	if end <= 0 || line[0] == '#' {
		return "", ""
	}
	return line[:end], line[end:]
}

// parseSample reads what follows the name.
func parseSample(rest string) (s sample, ok bool) {
	s.labels = map[string]string{}
	rest, hasLabels := strings.CutPrefix(strings.TrimSpace(rest), "{")
	if hasLabels {
		for {
			rest = strings.TrimLeft(rest, ", ")
			if strings.HasPrefix(rest, "}") {
				rest = rest[1:]
				break
			}
			name, after, _ := strings.Cut(rest, "=")
			after = strings.TrimSpace(after)
			quoted, err := strconv.QuotedPrefix(after)
			if err != nil {
				return s, false
			}
			// The format's three escapes are also valid in Go.
			s.labels[strings.TrimSpace(name)], _ = strconv.Unquote(quoted)
			rest = after[len(quoted):]
		}
	}
	fields := append(strings.Fields(rest), "", "")
	var err error
	s.value, err = strconv.ParseFloat(fields[0], 64)
	s.time, _ = strconv.ParseFloat(fields[1], 64)
	// OpenMetrics has seconds where Prometheus has milliseconds.
	if s.time > 1e11 {
		s.time /= 1000
	}
	return s, err == nil
}

// label returns the value of the first of these labels that the sample has.
func (s sample) label(names ...string) string {
	for _, name := range names {
		if value := s.labels[name]; value != "" {
			return strings.Clone(value)
		}
	}
	return ""
}
