package topology

import (
	"strconv"
	"strings"
)

// Listed is a topic as the brokers describe it.
type Listed struct {
	Partitions        int `json:"partitions"`
	ReplicationFactor int `json:"replicationFactor"` // 0 while unknown
	// Config has what differs from Kafka's defaults. It is nil if the listing does not show that.
	Config map[string]string `json:"config"`
}

// Retention says what the brokers keep of a topic. A length of time is nil where Kafka's default holds.
type Retention struct {
	Policy          string `json:"policy,omitempty"`
	Ms              *int64 `json:"ms,omitempty"`
	CompactionLagMs *int64 `json:"compactionLagMs,omitempty"`
}

// Retention reads the Config.
func (l Listed) Retention() Retention {
	ms := func(name string) *int64 {
		if n, err := strconv.ParseInt(l.Config[name], 10, 64); err == nil {
			return &n
		}
		return nil
	}
	return Retention{l.Config["cleanup.policy"], ms("retention.ms"), ms("min.compaction.lag.ms")}
}

// Compacts reports whether the last record of each key outlasts the earlier ones.
func (r Retention) Compacts() bool { return strings.Contains(r.Policy, "compact") }

// Deletes reports whether old records go, whatever their key. That is the default.
func (r Retention) Deletes() bool { return r.Policy == "" || strings.Contains(r.Policy, "delete") }
