package provision

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"topolens/analyzer"
	"topolens/internal/util/words"
	"topolens/topology"
)

// Options contain the facts that only the person who runs the application knows.
type Options struct {
	// Principal is the identity that the application logs in with, such as User:shop.
	Principal string `json:"principal,omitempty"`
	// ExactlyOnce says that processing.guarantee is exactly_once_v2, which needs transactions.
	ExactlyOnce bool `json:"exactlyOnce,omitempty"`
	// NotExactlyOnce says that the user or a log contradicts the processing.guarantee of a snapshot.
	NotExactlyOnce bool `json:"-"`
	// CreatesTopics says that the application creates its internal topics itself.
	CreatesTopics bool `json:"createsTopics,omitempty"`
	// DeadLetterTopic is errors.dead.letter.queue.topic.name.
	DeadLetterTopic string `json:"deadLetterTopic,omitempty"`
	// TopicsOf maps the name of a pattern source or a dynamic sink to its topics, separated by commas.
	// A topic that ends in * is a prefix.
	TopicsOf map[string]string `json:"topicsOf,omitempty"`
	// StrimziCluster is the name of the Kafka resource.
	StrimziCluster string `json:"strimziCluster,omitempty"`
	// StrimziAuthentication is how the KafkaUser logs in: one of StrimziAuthentications.
	StrimziAuthentication string `json:"strimziAuthentication,omitempty"`
}

// Over returns the options, with each unset value taken from base.
func (o Options) Over(base Options) Options {
	topicsOf := map[string]string{}
	maps.Copy(topicsOf, base.TopicsOf)
	maps.Copy(topicsOf, o.TopicsOf)
	return Options{
		Principal:             cmp.Or(o.Principal, base.Principal),
		ExactlyOnce:           o.ExactlyOnce || base.ExactlyOnce,
		NotExactlyOnce:        o.NotExactlyOnce || base.NotExactlyOnce,
		CreatesTopics:         o.CreatesTopics || base.CreatesTopics,
		DeadLetterTopic:       cmp.Or(o.DeadLetterTopic, base.DeadLetterTopic),
		TopicsOf:              topicsOf,
		StrimziCluster:        cmp.Or(o.StrimziCluster, base.StrimziCluster),
		StrimziAuthentication: cmp.Or(o.StrimziAuthentication, base.StrimziAuthentication),
	}
}

// Check returns an error for the first invalid option.
func (o Options) Check() error {
	texts := []string{o.Principal, o.StrimziCluster}
	for _, topics := range o.TopicsOf {
		texts = append(texts, topics)
	}
	for _, text := range texts {
		if strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) }) {
			return fmt.Errorf("%q contains a character that cannot be printed", text)
		}
	}
	switch kind, name, typed := strings.Cut(o.Principal, ":"); {
	case o.Principal != "" && !typed:
		return fmt.Errorf("the principal needs a type, as in User:%s", o.Principal)
	case typed && (kind == "" || name == ""):
		return fmt.Errorf("the principal %q needs a type and a name, as in User:shop", o.Principal)
	case o.StrimziAuthentication != "" && !slices.Contains(StrimziAuthentications, o.StrimziAuthentication):
		return fmt.Errorf("unknown authentication %q; the choices are %s", o.StrimziAuthentication, words.List(StrimziAuthentications))
	case o.DeadLetterTopic != "" && !topology.IsTopicName(o.DeadLetterTopic):
		return fmt.Errorf("%q cannot be the dead-letter topic: a topic name has %s", o.DeadLetterTopic, topology.TopicNameRule)
	}
	return nil
}

func checkApplicationID(id string) error {
	if id == analyzer.UnknownApplicationID {
		return errors.New("the application id is needed to name the topics and the consumer group; give application.id (--app-id)")
	}
	return analyzer.CheckApplicationID(id)
}
