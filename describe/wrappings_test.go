package describe_test

import (
	"encoding/base64"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"html"
	"mime/quotedprintable"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"topolens/describe"
	"topolens/internal/testkit/fixture"
)

type wrapping func(string) string

func perLine(wrap func(number int, text string) string) wrapping {
	return func(text string) string {
		lines := strings.Split(strings.TrimRight(text, "\n"), "\n")
		for i, line := range lines {
			lines[i] = wrap(i+1, line)
		}
		return strings.Join(lines, "\n") + "\n"
	}
}

func around(prefix, suffix string) wrapping {
	return perLine(func(_ int, text string) string { return prefix + text + suffix })
}

func replace(pairs ...string) wrapping { return strings.NewReplacer(pairs...).Replace }

func then(wrappings ...wrapping) wrapping {
	return func(text string) string {
		for _, wrap := range wrappings {
			text = wrap(text)
		}
		return text
	}
}

// asJSON also writes < and > as \u003c and \u003e.
func asJSON(text string) string {
	data, _ := json.Marshal(text)
	return string(data)
}

func chunks(text string, size int) []string {
	var parts []string
	for ; len(text) > size; text = text[size:] {
		parts = append(parts, text[:size])
	}
	return append(parts, text)
}

func foldAtSpaces(width int) wrapping {
	return perLine(func(_ int, text string) string {
		var out strings.Builder
		for len(text) > width {
			at := strings.LastIndex(text[:width], " ")
			if at < 12 {
				break
			}
			out.WriteString(text[:at] + "\n")
			text = text[at+1:]
		}
		return out.String() + text
	})
}

func encode64(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

var wrappings = map[string]wrapping{
	"CR only":          replace("\n", "\r"),
	"double spaced":    replace("\n", "\r\n\r\n"),
	"newlines dropped": replace("\n", ""),
	"line separators":  replace("\n", "\u2028"),
	"syslog":           replace("\n", "#012"),
	"br only":          replace("\n", "<br>"),
	"zero width":       replace("-", "-\u200b"),
	"all NBSP":         replace(" ", "\u00a0"),
	"smart dashes":     replace("  -->", "  –>", "<--", "<–"),
	"arrow glyphs":     replace("  -->", "  →", "<--", "←"),
	"colours":          around("\x1b[32m", "\x1b[0;39m"),
	"coloured words":   replace("Source", "\x1b[1mSource\x1b[m", "(", "\x1b[2m(\x1b[m"),
	"colours in JSON":  then(around("\x1b[32m", "\x1b[0m"), asJSON),
	"quoted mail":      around("> > ", ""),
	"table cell":       around("| ", "   |"),
	"caller suffix":    around("INFO ", " (App.java:41)"),
	"keyword prefix":   around("[Source: stdout] ", ""),
	"shell continued":  around("", " \\"),
	"numbered":         perLine(func(n int, text string) string { return fmt.Sprintf("%4d→%s", n, text) }),
	"moving clock":     perLine(func(n int, text string) string { return fmt.Sprintf("09:14:%02d.%03d pod/a %s", n%60, n, text) }),
	"other threads": perLine(func(n int, text string) string {
		return text + []string{"\nINFO http --> GET /health", "\nINFO http <-- 200 OK (3ms)", "\nINFO Source: config (file: a.yml)"}[n%3]
	}),
	"footnote":     func(text string) string { return text + "\nSource: the staging log\n" },
	"HTML comment": func(text string) string { return "<!--\n" + text + "-->\n<p>next</p>" },
	"CSV": perLine(func(n int, text string) string {
		var out strings.Builder
		_ = csv.NewWriter(&out).WriteAll([][]string{{strconv.Itoa(n), text, "pod-1", "INFO"}})
		return strings.TrimSpace(out.String())
	}),
	"newest first": func(text string) string {
		lines := strings.Split(text, "\n")
		slices.Reverse(lines)
		return strings.Join(lines, "\n")
	},
	"two replicas": perLine(func(_ int, text string) string { return "09:14 shop-1 | " + text + "\n09:14 shop-2 | " + text }),
	"saved mail": func(text string) string {
		var out strings.Builder
		writer := quotedprintable.NewWriter(&out)
		_, _ = writer.Write([]byte(text))
		_ = writer.Close()
		return "Content-Transfer-Encoding: quoted-printable\n\n" + out.String()
	},
	"Python's pprint": then(around("'", `\n'`), replace("(topics: ", "(topics: '\n '", "(stores: ", "(stores: '\n '")),
	"properties file": then(strconv.Quote, replace(":", `\:`)),
	"JSON":            asJSON,
	"JSON with CRLF":  then(replace("\n", "\r\n"), asJSON),
	"JSON in JSON":    then(asJSON, around(`{"message":`, "}"), asJSON),
	"JSON in HTML":    then(strconv.Quote, html.EscapeString),
	"HTML in JSON":    then(html.EscapeString, asJSON),
	"bare escapes":    then(strconv.Quote, func(text string) string { return text[1 : len(text)-1] }),
	"docker log":      perLine(func(_ int, text string) string { return `{"log":` + asJSON(text+"\n") + `,"stream":"stdout"}` }),
	"JSON per line":   perLine(func(_ int, text string) string { return `{"level":"INFO","msg":` + asJSON(text) + `,"n":1}` }),
	"logfmt":          perLine(func(_ int, text string) string { return "level=info msg=" + strconv.Quote(text) + " app=shop" }),
	"list of strings": perLine(func(_ int, text string) string { return strconv.Quote(text) + "," }),
	"string builder":  perLine(func(_ int, text string) string { return "out.append(" + strconv.Quote(text+"\n") + ");" }),
	"literal split by an editor": func(text string) string {
		parts := chunks(text, 37)
		for i, part := range parts {
			parts[i] = strconv.Quote(part)
		}
		return strings.Join(parts, "\n    + ") + ";"
	},
	"folded YAML": then(strconv.Quote, replace(" (", "\\\n  \\ (")),
	"HTML lines":  then(html.EscapeString, replace("\n", "<br/>", " ", "&nbsp;")),
	"HTML twice":  then(html.EscapeString, html.EscapeString),
	"highlighted": then(html.EscapeString, func(text string) string {
		return regexp.MustCompile(`Source|Processor|--|\(`).ReplaceAllString(text, `<span class="k">$0</span>`)
	}),
	"XML attribute":     then(html.EscapeString, replace("\n", "&#10;"), around(`<failure message="`, `"/>`)),
	"Markdown":          replace(`\`, `\\`, "[", `\[`, "]", `\]`, ">", `\>`, "<", `\<`, "*", `\*`),
	"query string":      then(url.QueryEscape, around("https://viewer.example/?t=", "")),
	"URL fragment":      then(url.PathEscape, around("see https://viewer.example/#", " please")),
	"base64 link":       then(encode64, url.QueryEscape, around("[graph](https://viewer.example/#", ")")),
	"base64 command":    func(text string) string { return strings.Join(chunks(encode64(text), 76), "\n") },
	"mail at 72":        foldAtSpaces(72),
	"quoted and folded": then(foldAtSpaces(60), around("> ", "")),
	"terminal at 50":    perLine(func(_ int, text string) string { return strings.Join(chunks(text, 50), "\n") }),
}

var breaksTokens = map[string]bool{
	"smart dashes":               true,
	"arrow glyphs":               true,
	"literal split by an editor": true,
	"terminal at 50":             true,
	"quoted and folded":          true,
}

// printAll prints every description in text. It fails the test on any problem.
func printAll(t *testing.T, text string) string {
	t.Helper()
	found, err := describe.Read(text)
	if err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	var out strings.Builder
	for _, d := range found {
		if len(d.Problems) > 0 {
			t.Fatalf("%v in:\n%s", d.Problems, text)
		}
		out.WriteString(describe.Print(d.Topology))
	}
	return out.String()
}

func TestWrappingsChangeNothing(t *testing.T) {
	for _, name := range fixture.Whole(t) {
		text := fixture.Text(t, name)
		want := printAll(t, text)
		for kind, wrap := range wrappings {
			t.Run(name+"/"+kind, func(t *testing.T) {
				// If a name contains an arrow, arbitrary line breaks are ambiguous, so it is enough to report a problem.
				if strings.Contains(name, "markup") && len(read(t, wrap(text))[0].Problems) > 0 && breaksTokens[kind] {
					return
				}
				if got := printAll(t, wrap(text)); got != want {
					t.Errorf("got:\n%s\nwant:\n%s", got, want)
				}
			})
		}
	}
}

func TestSavedFormsChangeNothing(t *testing.T) {
	want := printAll(t, fixture.Text(t, "testdata/forms/clean.txt"))
	for _, name := range fixture.Glob(t, "testdata/forms/*.txt") {
		if strings.Contains(name, "utf16") {
			continue // the command line and the page decode bytes, and their tests read this file
		}
		t.Run(name, func(t *testing.T) {
			if got := printAll(t, fixture.Text(t, name)); got != want {
				t.Errorf("got:\n%s\nwant:\n%s", got, want)
			}
		})
	}
}
