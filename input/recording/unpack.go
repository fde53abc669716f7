package recording

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"topolens/input"
)

var lineBreaks = strings.NewReplacer(`\r\n`, "\n", `\n`, "\n", `\t`, "\t", "#012", "\n", "#011", "\t", "\u2028", "\n")

// unpacked gives an entry that was logged as one line, such as one of JSON, the lines that a plain log would have.
func unpacked(line string) string {
	if start := strings.Index(line, `{"`); start >= 0 && strings.HasSuffix(strings.TrimSpace(line), "}") {
		var entry map[string]any
		if json.Unmarshal([]byte(line[start:]), &entry) == nil {
			var head, message, rest []string
			if flatten(entry, &head, &message, &rest); message != nil {
				// Docker's own file has a line of the log in each entry, and so a time that is not the log's.
				if _, isLine := entry["log"].(string); isLine {
					return unpacked(message[0])
				}
				return strings.Join(head, " ") + " " + strings.Join(slices.Concat(message, rest), "\n")
			}
		}
	}
	if input.ContainsAny(line, `\n\t`, `:\n`, "#012", "\u2028") {
		return lineBreaks.Replace(line)
	}
	return line
}

func flatten(entry map[string]any, head, message, rest *[]string) {
	for _, key := range slices.Sorted(maps.Keys(entry)) {
		switch value := entry[key].(type) {
		case map[string]any:
			flatten(value, head, rest, rest)
		case string:
			switch name := strings.ToLower(key); {
			case name == "message" || name == "msg" || name == "log" || name == "textpayload" || name == "body" || name == "line":
				*message = append(*message, value)
			case strings.Contains(value, "\n"):
				*rest = append(*rest, value)
			case strings.Contains(name, "level") || name == "severity":
				*head = slices.Insert(*head, 0, strings.ToUpper(value))
			case strings.Contains(name, "time"):
				*head = slices.Insert(*head, 0, "["+value+"]")
			case input.ContainsAny(name, "thread", "logger"):
				*head = append(*head, "["+value+"]")
			}
		}
	}
}
