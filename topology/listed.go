package topology

import (
	"strconv"
	"strings"
)

// Listed is a topic as the brokers describe it.
type Listed struct {
	Partitions        int `json:"partitions"`
	ReplicationFactor int `json:"replicationFactor"` // 0 while unknown
	// Config contains the configs that differ from Kafka's defaults. It is nil if the topic list does not show configs.
	Config map[string]string `json:"config"`
}

// Retention says how long the brokers keep a topic's records. A duration is nil if Kafka's default applies.
type Retention struct {
	Policy          string `json:"policy,omitempty"`
	Ms              *int64 `json:"ms,omitempty"`
	CompactionLagMs *int64 `json:"compactionLagMs,omitempty"`
}

// Retention returns the retention settings in Config.
func (l Listed) Retention() Retention {
	ms := func(name string) *int64 {
		if n, err := strconv.ParseInt(l.Config[name], 10, 64); err == nil {
			return &n
		}
		return nil
	}
	return Retention{l.Config["cleanup.policy"], ms("retention.ms"), ms("min.compaction.lag.ms")}
}

// Compacts reports whether the cleanup policy includes compaction.
func (r Retention) Compacts() bool { return strings.Contains(r.Policy, "compact") }

// Deletes reports whether the cleanup policy deletes old records, whatever their key. That is the default policy.
func (r Retention) Deletes() bool { return r.Policy == "" || strings.Contains(r.Policy, "delete") }
