package describe

import (
	"errors"
	"strings"

	"topolens/internal/util/lfs"
)

const howToPrint = "print the description with System.out.println(topology.describe())"

// lookalikes are the things people paste in place of a description.
var lookalikes = []struct{ sign, message string }{
	{"streams.Topology@", "this is the Topology object, not its description; print topology.describe() instead"},
	{"Stream.Topology", "this is the Topology object, not its description; print topology.Describe() instead"},
	{"ProcessorTopology:", "this is a running task's ProcessorTopology, not a description; " + howToPrint},
	{"\x00", "no topology description found: this is binary data, such as an archive or an image, not text"},
	{"Topologies:", "the description has a header but no sub-topology: " +
		"it is truncated, or describe() ran before any stream was added"},
}

// whyNoDescription explains a text that holds no description.
func whyNoDescription(text string) error {
	if err := lfs.Refuse(text); err != nil {
		return err
	}
	for _, lookalike := range lookalikes {
		if strings.Contains(text, lookalike.sign) {
			return errors.New(lookalike.message)
		}
	}
	return errors.New("no topology description found; " + howToPrint)
}
