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
func readLogDirs(text string) (ByPartition, error) {
	sizes := ByPartition{}
	for strings.Contains(text, `"logDirs"`) {
		var answer struct {
			Brokers []struct {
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
			return nil, errors.New("the JSON of kafka-log-dirs is cut off or wrapped; write it to a file, where it stays on one line")
		}
		for _, broker := range answer.Brokers {
			for _, dir := range broker.LogDirs {
				for _, replica := range dir.Partitions {
					at := strings.LastIndexByte(replica.Partition, '-')
					if partition, err := strconv.Atoi(replica.Partition[at+1:]); err == nil && at > 0 && replica.Size != nil && !replica.IsFuture {
						sizes.Set(replica.Partition[:at], partition, max(sizes[replica.Partition[:at]][partition], *replica.Size))
					}
				}
			}
		}
		text = text[decoder.InputOffset():]
	}
	return sizes, nil
}
