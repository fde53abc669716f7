package recording

import (
	"encoding/json"
	"errors"
	"strconv"
	"strings"

	"topolens/describe"
	"topolens/internal/input"
)

func readNames(text string) (names []string) {
	for _, line := range describe.Lines(text) {
		if name, ok := input.TopicRow(line); ok {
			names = append(names, name)
		}
	}
	return names
}

func (r *Recording) readOffsets(text string) {
	r.Offsets = ByPartition{}
	for _, line := range describe.Lines(text) {
		topic, partition, digits, ok := input.OffsetRow(line)
		if offset := count(digits); ok && offset != nil {
			known, isKnown := r.Offsets[topic][partition]
			if isKnown && known != *offset {
				r.Changing = append(r.Changing, topic)
			}
			r.Offsets.Set(topic, partition, max(known, *offset))
		}
	}
}

// readLogDirs takes the largest replica of each partition, as one that is catching up is smaller.
func (r *Recording) readLogDirs(text string) error {
	sizes, holders := ByPartition{}, map[string]map[int]float64{}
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
							holders[replica.Partition] = map[int]float64{}
						}
						if known, isKnown := holders[replica.Partition][broker.Broker]; isKnown && known != *replica.Size {
							r.Changing = append(r.Changing, topic)
						}
						holders[replica.Partition][broker.Broker] = *replica.Size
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
