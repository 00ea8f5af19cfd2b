//go:build bench

package bench

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"inquest/daemon/sim"
	"inquest/internal/hostlist"
	"inquest/internal/model"
	"inquest/internal/store/storetest"
)

const (
	// The replay polls every faultStep while nodes are broken, and saves time with calmStep otherwise.
	faultStep, calmStep = 5 * time.Minute, 25 * time.Minute
	// adminDelay is how long a drained node waits for an admin, who returns it then or when its fault ends.
	adminDelay = 8 * time.Hour
)

// pastSite is a site's history, and the truth about it.
type pastSite struct {
	name     string
	attempts []model.Attempt
	events   []model.NodeEvent
	topology *model.Topology
	reader   model.OutputReader
	faults   []pastFault
}

type pastFault struct {
	nodes      string
	start, end time.Time
	victims    []*model.Attempt
	// shared marks the fault of a service, which no drain can help against.
	shared bool
}

// drainValue is what draining with the default caps would have done.
type drainValue struct {
	victims, saved, drained, capped int
	healthyNodeHours, siteNodeHours float64
}

func (v *drainValue) add(o drainValue) {
	v.victims, v.saved, v.drained, v.capped = v.victims+o.victims, v.saved+o.saved, v.drained+o.drained, v.capped+o.capped
	v.healthyNodeHours, v.siteNodeHours = v.healthyNodeHours+o.healthyNodeHours, v.siteNodeHours+o.siteNodeHours
}

func (v drainValue) String() string {
	return fmt.Sprintf("saved %d of %d victims; drained %d nodes, and passed a cap %d times; cost %.0f healthy node-hours of %.0f",
		v.saved, v.victims, v.drained, v.capped, v.healthyNodeHours, v.siteNodeHours)
}

// TestDrainValue measures the victims that draining would have saved, and the healthy node-hours that it would have cost.
func TestDrainValue(t *testing.T) {
	var total drainValue
	measure := func(site *pastSite) {
		value := site.value(site.replay(t))
		t.Logf("%s: %v", site.name, value)
		total.add(value)
	}
	if *exportedSites == "" {
		for _, scenario := range slices.Concat(sim.Traps(), sim.HardFaults()) {
			measure(simulateSite(t, scenario))
		}
	} else {
		folders, err := filepath.Glob(*exportedSites)
		storetest.Must(t, err)
		for _, folder := range folders {
			measure(readSite(t, folder))
		}
	}
	t.Logf("all: %v", total)
	if total.saved == 0 || total.healthyNodeHours > total.siteNodeHours/1000 {
		t.Error("draining must save jobs, and cost under a thousandth of the node-hours")
	}
}

// value counts a victim as saved if it started on a faulty node that was drained
// then, and a node's hour as cost if it was drained while it had no fault.
func (s *pastSite) value(drains []model.Drain) (v drainValue) {
	type span struct{ from, until time.Time }
	held := map[string][]span{}
	for _, drain := range drains {
		if drain.Status == model.DrainCapped {
			v.capped++
		}
		if drain.Status != model.DrainDryRun {
			continue
		}
		for _, node := range hostlist.Names(drain.Nodes) {
			until := drain.At.Add(adminDelay)
			for s.faulty(node, until) {
				until = until.Add(time.Minute)
			}
			held[node], v.drained = append(held[node], span{drain.At, until}), v.drained+1
		}
	}
	drainedAt := func(node string, at time.Time) bool {
		return slices.ContainsFunc(held[node], func(h span) bool { return at.After(h.from) && at.Before(h.until) })
	}
	first, last := s.attempts[0].End, s.attempts[len(s.attempts)-1].End
	for node := range held {
		for at := first; at.Before(last); at = at.Add(time.Minute) {
			if drainedAt(node, at) && !s.faulty(node, at) {
				v.healthyNodeHours += time.Minute.Hours()
			}
		}
	}
	for _, fault := range slices.DeleteFunc(slices.Clone(s.faults), func(f pastFault) bool { return f.shared }) {
		broken := hostlist.SetOf(fault.nodes)
		for _, victim := range fault.victims {
			if v.victims++; slices.ContainsFunc(hostlist.Names(victim.Nodes), func(n string) bool { return broken.Has(n) && drainedAt(n, victim.Start) }) {
				v.saved++
			}
		}
	}
	v.siteNodeHours = float64(len(s.nodes())) * last.Sub(first).Hours()
	return v
}

func (s *pastSite) faulty(node string, at time.Time) bool {
	return slices.ContainsFunc(s.faults, func(f pastFault) bool {
		return !f.shared && !at.Before(f.start) && at.Before(f.end) && hostlist.NewSet(node).Overlaps(f.nodes)
	})
}
