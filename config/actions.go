package config

import (
	"strconv"

	"inquest/internal/hostlist"
)

// Actions is what the daemon may change on the cluster.
type Actions struct {
	Drain Drain `yaml:"drain"`
}

// Drain is when the nodes of an incident are drained.
type Drain struct {
	// Enabled drains them. Without it, the daemon only records what it would have done.
	Enabled bool `yaml:"enabled"`

	// Passing a cap stops all draining until an admin resets it.
	MaxPerIncident int `yaml:"max_per_incident"`
	MaxPerHour     int `yaml:"max_per_hour"`
	// MaxPartitionPercent bounds the nodes that inquest holds drained in each partition. One is always allowed.
	MaxPartitionPercent int `yaml:"max_partition_percent"`

	// ExcludeNodes holds hostlists.
	ExcludeNodes      []string `yaml:"exclude_nodes"`
	ExcludePartitions []string `yaml:"exclude_partitions"`
}

func defaultActions() Actions {
	return Actions{Drain: Drain{MaxPerIncident: 32, MaxPerHour: 64, MaxPartitionPercent: 20}}
}

func (a *Actions) validate(p *problems) {
	const key = "actions.drain."
	if a.Drain.MaxPerIncident < 1 {
		p.add(key+"max_per_incident", "must be at least 1")
	}
	if a.Drain.MaxPerHour < 1 {
		p.add(key+"max_per_hour", "must be at least 1")
	}
	if a.Drain.MaxPartitionPercent < 1 || a.Drain.MaxPartitionPercent > 100 {
		p.add(key+"max_partition_percent", "must be from 1 to 100")
	}
	for i, list := range a.Drain.ExcludeNodes {
		if _, err := hostlist.Count(list); err != nil {
			p.add(key+"exclude_nodes."+strconv.Itoa(i), "%v", err)
		}
	}
}
