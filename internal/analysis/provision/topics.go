package provision

import (
	"fmt"
	"strconv"

	"topolens/analyzer"
	"topolens/internal/util/words"
	"topolens/topology"
)

func text(value string) Value { return Value{Text: value} }

func (p *Plan) addTopic(a *analyzer.Analysis, topic analyzer.InternalTopic) error {
	if len(topic.Name) > topology.LongestTopicName {
		return fmt.Errorf("the internal topic %s has %d characters, but Kafka allows only %d; shorten the application id or the name",
			words.Quote(topic.Name), len(topic.Name), topology.LongestTopicName)
	}
	p.internalTopics = append(p.internalTopics, topic.Name)
	if !p.options.CreatesTopics {
		partitions := p.partitions(topic)
		p.Topics = append(p.Topics, Topic{topic.Name, partitions, p.withRecordedConfig(a, topic, p.config(a, topic))})
	}
	return nil
}

func (p *Plan) partitions(topic analyzer.InternalTopic) Value {
	count := topic.Count
	if count.IsExact() {
		return text(strconv.Itoa(count.High))
	}
	key := fmt.Sprint("partitions of ", count.ID())
	if count.IsByChance() {
		picks := count.FullFormula()
		if count.Expected() != nil {
			picks = "a number from " + count.String()
		}
		ask := "How many partitions does " + words.Quote(topic.Name) + " get? " +
			"Kafka Streams picks " + picks + ", and its choice cannot be predicted. " +
			"Look at a cluster where the application already runs, or set the partition count in your code."
		return p.ask(key, Question{Variable: "PARTITIONS", Ask: ask, Flag: "--cluster FILE", number: true})
	}
	return p.ask(key, Question{
		Variable: "PARTITIONS",
		Ask:      "What is the partition count of " + count.FullFormula() + "? " + words.Quote(topic.Name) + " needs the same count.",
		Flag:     "--partitions TOPIC=N",
		number:   true,
	})
}

// config returns the configs that Kafka Streams itself would set on the topic.
func (p *Plan) config(a *analyzer.Analysis, topic analyzer.InternalTopic) []Config {
	policy := func(value Value, more ...Config) []Config {
		return append([]Config{{"cleanup.policy", value}, {"message.timestamp.type", text("CreateTime")}}, more...)
	}
	if topic.Kind != analyzer.Changelog {
		return policy(text("delete"), Config{"retention.ms", text("-1")}, Config{"segment.bytes", text("52428800")})
	}
	store := words.Quote(topic.StoreName)
	retention := func(ask string) Value {
		if ms := a.ChangelogRetentionMs(topic.Store); ms != nil {
			return text(strconv.FormatInt(*ms, 10))
		}
		return p.ask("retention of "+topic.Name, Question{
			Variable: "RETENTION_MS",
			Ask:      ask + " Add one day, and answer in milliseconds (one day is 86400000).",
			Flag:     "--store NAME=KIND:RETENTION",
			number:   true,
		})
	}
	switch topic.Store.Kind {
	case analyzer.KeyValue:
		return policy(text("compact"))
	case analyzer.Versioned:
		ms := retention("What is the history retention of store " + store + "?")
		return policy(text("compact"), Config{"min.compaction.lag.ms", ms})
	case analyzer.JoinWindow:
		ms := retention("What is the join window of store " + store + " (before + after + grace period)?")
		// Kafka does not set delete in every release and for every supplier. Where it does, a snapshot has that as the store's config.
		if a.Store(topic.StoreName).Facts[topology.DuplicatesKey] == "true" {
			return policy(text("compact,delete"), Config{"retention.ms", ms})
		}
		return policy(text("delete"), Config{"retention.ms", ms})
	case analyzer.Window, analyzer.Session:
		ms := retention("What is the retention of store " + store + " (by default, window size or session gap + grace period)?")
		return policy(text("compact,delete"), Config{"retention.ms", ms})
	}
	chosenPolicy := p.ask("policy of "+topic.Name, Question{
		Variable: "CLEANUP_POLICY",
		Ask:      "Is " + store + " a key-value store (answer compact), or a window or session store (answer compact,delete)?",
		Flag:     "--store NAME=KIND",
	})
	ms := p.ask("retention of "+topic.Name, Question{
		Variable: "RETENTION_MS",
		Ask: "What is the changelog retention of " + store + "? For a key-value store, answer -1. " +
			"Otherwise answer in milliseconds: window size or session gap + grace period + one day (86400000).",
		Flag:   "--store NAME=KIND:RETENTION",
		number: true,
	})
	return policy(chosenPolicy, Config{"retention.ms", ms})
}
