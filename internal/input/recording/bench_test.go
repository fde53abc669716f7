package recording_test

import (
	"strings"
	"testing"

	"topolens/describe"
	"topolens/internal/input"
	"topolens/internal/input/recording"
	"topolens/internal/testkit/fixture"
)

// BenchmarkLog reads logs of the maximum size: one with many restarts, one in JSON, and one with only failures.
func BenchmarkLog(b *testing.B) {
	plain := fixture.Text(b, "testdata/running/fares/pod-a.log")
	failure := plain[strings.Index(plain, "Exception caught during"):strings.Index(plain, "State transition from RUNNING to PENDING_ERROR")]
	for name, text := range map[string]string{
		"plain":    plain,
		"json":     fixture.Text(b, "testdata/running/streams-protocol/pod-b.log"),
		"failures": failure + "\n",
	} {
		text = strings.Repeat(text, describe.MaxBytes/len(text))
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				if _, err := recording.Read(input.File{Text: text}, nil); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
