package main

import (
	"strings"
	"testing"
)

func TestARangeIsSaidTheSameEverywhere(t *testing.T) {
	const topic = "fares-by-zone-repartition"
	with := func(call string) outcome {
		return topolens(t, "", strings.Fields(call+" --partitions fares.events=12 --partitions fares.owners=4 "+faresLog)...)
	}
	for call, want := range map[string]string{
		"analyze":                   topic + "  (partitions: 4 to 12)",
		"analyze --format markdown": "`" + topic + "` | repartition | 4 to 12 |",
		"provision":                 "4 to 12",
	} {
		if o := with(call); !strings.Contains(o.stdout+o.stderr, want) {
			t.Errorf("%s: %+v", call, o)
		}
	}

	type bounds struct{ Min, Max int }
	got := decode[struct {
		Topologies []struct {
			InternalTopics []struct {
				Name           string
				Partitions     *int
				PartitionRange bounds
			}
			Sizing struct {
				TaskRange     bounds
				SubTopologies []struct {
					Tasks     *int
					TaskRange bounds
				}
			}
		}
	}](t, with("analyze --format json")).Topologies[0]
	ranges := map[string]bounds{}
	for _, internal := range got.InternalTopics {
		ranges[internal.Name] = internal.PartitionRange
		if (internal.Partitions == nil) == (internal.PartitionRange == bounds{}) {
			t.Errorf("%+v has both a number and a range, or neither", internal)
		}
	}
	last := got.Sizing.SubTopologies[len(got.Sizing.SubTopologies)-1]
	want := (bounds{4, 12})
	if ranges[topic] != want || last.Tasks != nil || last.TaskRange != want || got.Sizing.TaskRange != (bounds{20, 28}) {
		t.Errorf("%+v", got)
	}
}
