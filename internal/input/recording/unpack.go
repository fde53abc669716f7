package recording

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"topolens/internal/input"
)

var lineBreaks = strings.NewReplacer(`\r\n`, "\n", `\n`, "\n", `\t`, "\t", "#012", "\n", "#011", "\t", "\u2028", "\n")

// unpacked converts an entry that was logged on one line, such as a JSON entry, into the lines of a plain log.
func unpacked(line string) string {
	if plain, isJSON := fromJSON(line); isJSON {
		return plain
	}
	if input.ContainsAny(line, `\n\t`, `:\n`, "#012", "\u2028") {
		return lineBreaks.Replace(line)
	}
	return line
}

// fromJSON converts a JSON entry to plain text. isJSON is false for a plain entry whose message only quotes JSON.
func fromJSON(line string) (plain string, isJSON bool) {
	// An export that is printed with indents has each field on a line of its own.
	if field := strings.TrimSpace(line); strings.HasPrefix(field, `"`) && strings.Contains(field[:min(len(field), 30)], `": "`) {
		line = "{" + strings.TrimSuffix(field, ",") + "}"
	}
	start := strings.Index(line, `{"`)
	if start < 0 {
		return "", false
	}
	before, document := line[:start], line[start:]
	if isEntry(before) || thrownIn(before) != "" || input.ContainsAny(before, input.FailureSigns...) {
		return "", false
	}
	if strings.HasPrefix(document, `{""`) { // a cell of a CSV export
		document = strings.ReplaceAll(document, `""`, `"`)
	}
	var object map[string]any
	if json.NewDecoder(strings.NewReader(document)).Decode(&object) != nil {
		return "", false
	}
	var f fields
	f.read(object)
	if f.messages == nil {
		return "", false
	}
	// A log collector wraps each line, and adds its own level and time. Ignore those, and use the inner line.
	inner := f.messages[0]
	if _, isLine := object["log"].(string); isLine || isEntry(inner) && f.names == nil || strings.HasPrefix(inner, `{"`) {
		return unpacked(inner), true
	}
	head := slices.Concat([]string{f.level}, f.times, f.names)
	return strings.Join(head, " ") + " " + strings.Join(slices.Concat(f.messages, f.traces), "\n"), true
}

// isEntry reports whether the text starts like an entry of a plain log: a level, with a time, a logger or a Kafka Streams prefix.
func isEntry(text string) bool {
	level, rest := input.LevelOf(text)
	if level == "" {
		return false
	}
	return timeIn(text) != "" && strings.Contains(rest, " ") || hasLogger(text) || input.ContainsAny(rest, input.StreamsPrefixes...)
}

// fields are the parts of an entry in JSON. Each layout has its own names for them, and may nest them.
type fields struct {
	level string
	// times and names are in brackets, as in a plain log. names has the thread and the logger.
	times, names     []string
	messages, traces []string
}

var messageKeys = []string{"message", "msg", "log", "textpayload", "body", "line", "short_message", "_raw"}

// syslogLevels maps the numeric levels that GELF uses.
var syslogLevels = map[float64]input.Level{2: input.Error, 3: input.Error, 4: input.Warn, 5: input.Info, 6: input.Info, 7: input.Info}

// read takes an object's own fields first. If the object has a message, the messages of nested objects belong to an exception.
func (f *fields) read(object map[string]any) {
	keys := slices.Sorted(maps.Keys(object))
	hasMessage := f.messages != nil
	for _, key := range keys {
		name := strings.ToLower(key)
		isLevel := strings.Contains(name, "level") || name == "severity" || name == "status"
		if number, isNumber := object[key].(float64); isNumber && name == "level" {
			f.level = string(syslogLevels[number])
		}
		switch value, isText := object[key].(string); {
		case !isText:
		case slices.Contains(messageKeys, name) && !hasMessage:
			f.messages = append(f.messages, value)
		case slices.Contains(messageKeys, name) || strings.Contains(value, "\n"):
			f.traces = append(f.traces, value)
		case isLevel:
			// A custom field may also have a name like "level" or "status".
			if level, _ := input.LevelOf(strings.ToUpper(value)); level != "" && (f.level == "" || name != "status" && !hasMessage) {
				f.level = string(level)
			}
		case strings.Contains(name, "time"):
			f.times = append(f.times, "["+value+"]")
		case input.ContainsAny(name, "thread", "logger"):
			f.names = append(f.names, "["+value+"]")
		}
	}
	for _, key := range keys {
		if inner, isObject := object[key].(map[string]any); isObject {
			f.read(inner)
		}
	}
}
