package recording

import (
	"encoding/json"
	"errors"
	"strconv"
	"strings"

	"topolens/describe"
	"topolens/input"
)

func readNames(text string) (names []string) {
	for _, line := range describe.Lines(text) {
		if name, ok := input.TopicRow(line); ok {
			names = append(names, name)
		}
	}
	return names
}

func readOffsets(text string) ByPartition {
	offsets := ByPartition{}
	for _, line := range describe.Lines(text) {
		if topic, partition, offset, ok := input.OffsetRow(line); ok && count(offset) != nil {
			offsets.Set(topic, partition, max(offsets[topic][partition], *count(offset)))
		}
	}
	return offsets
}

// readLogDirs takes the largest replica of each partition, as one that is catching up is smaller.
func (r *Recording) readLogDirs(text string) error {
	sizes, holders := ByPartition{}, map[string]map[int]bool{}
	r.Sizes, r.Replicas = sizes, map[string]int{}
	for strings.Contains(text, `"logDirs"`) {
		var answer struct {
			Brokers []struct {
				Broker  int
				LogDirs []struct {
					Partitions []struct {
						Partition string
						Size      *float64
						IsFuture  bool // a copy on its way to another disk
					}
				}
			}
		}
		before, _, _ := strings.Cut(text, `"brokers"`)
		text = text[max(0, strings.LastIndexByte(before, '{')):]
		decoder := json.NewDecoder(strings.NewReader(text))
		if decoder.Decode(&answer) != nil {
			return errors.New("the JSON of kafka-log-dirs is cut off or wrapped; write it to a file, where it stays on one line")
		}
		for _, broker := range answer.Brokers {
			for _, dir := range broker.LogDirs {
				for _, replica := range dir.Partitions {
					at := strings.LastIndexByte(replica.Partition, '-')
					if partition, err := strconv.Atoi(replica.Partition[at+1:]); err == nil && at > 0 && replica.Size != nil && !replica.IsFuture {
						topic := replica.Partition[:at]
						if holders[replica.Partition] == nil {
							holders[replica.Partition] = map[int]bool{}
						}
						holders[replica.Partition][broker.Broker] = true
						r.Replicas[topic] = max(r.Replicas[topic], len(holders[replica.Partition]))
						sizes.Set(topic, partition, max(sizes[topic][partition], *replica.Size))
					}
				}
			}
		}
		text = text[decoder.InputOffset():]
	}
	return nil
}
