package describe

import (
	"errors"
	"strings"

	"topolens/internal/util/lfs"
)

const howToPrint = "print the description with System.out.println(topology.describe())"

// commonMistakes are the things that people paste instead of a description.
var commonMistakes = []struct{ sign, message string }{
	{"streams.Topology@", "this is the Topology object, not its description; print topology.describe() instead"},
	{"Stream.Topology", "this is the Topology object, not its description; print topology.Describe() instead"},
	{"ProcessorTopology:", "this is a running task's ProcessorTopology, not a description; " + howToPrint},
	{"\x00", "no topology description found: this is binary data, such as an archive or an image, not text"},
	{"Topologies:", "the description has a header but no sub-topology: " +
		"it is truncated, or describe() ran before any stream was added"},
}

// whyNoDescription returns the error for a text that contains no description.
func whyNoDescription(text string) error {
	if err := lfs.Refuse(text); err != nil {
		return err
	}
	for _, mistake := range commonMistakes {
		if strings.Contains(text, mistake.sign) {
			return errors.New(mistake.message)
		}
	}
	return errors.New("no topology description found; " + howToPrint)
}
