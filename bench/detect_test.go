//go:build bench

package bench

import (
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"inquest/daemon/sim"
	"inquest/daemon/sim/simtest"
	"inquest/internal/model"
)

var sweepSeeds = flag.Uint64("seeds", 10, "how many seeds TestDetectionSweep and TestMessySites run for each shape of site")

type siteShape struct {
	name  string
	shape func(*sim.Site)
}

func siteShapes() []siteShape {
	return []siteShape{
		{"typical", func(*sim.Site) {}},
		{"no-topology", func(s *sim.Site) { s.Topology = false }},
		{"no-output", func(s *sim.Site) { s.Readable = 0 }},
		{"no-topology-no-output", func(s *sim.Site) { s.Topology, s.Readable = false, 0 }},
		{"lsf-racks", func(s *sim.Site) {
			s.Scheduler, s.Fabric, s.Naming, s.Wiring, s.Nodes, s.LeafSize = model.LSF, sim.InfiniBand, sim.Racked, sim.Consecutive, 480, 20
		}},
		{"leaves-of-18-no-topology", func(s *sim.Site) {
			s.Fabric, s.Naming, s.Wiring, s.Nodes, s.LeafSize, s.Topology = sim.InfiniBand, sim.Unpadded, sim.Consecutive, 648, 18, false
		}},
		{"half-idle", func(s *sim.Site) { s.Load = .55 }},
		{"dual-rail", func(s *sim.Site) { s.Wiring = sim.DualRail }},
		{"small", func(s *sim.Site) { s.Nodes, s.LeafSize, s.LargestJob, s.Users = 96, 8, 16, 20 }},
		{"large-jobs", func(s *sim.Site) { s.Nodes, s.LeafSize, s.LargestJob, s.Users = 2048, 32, 512, 300 }},
		{"large-jobs-no-topology", func(s *sim.Site) {
			s.Nodes, s.LeafSize, s.LargestJob, s.Users, s.Topology = 2048, 32, 512, 300, false
		}},
		{"no-faults", func(s *sim.Site) { s.Nodes, s.Faults = 1024, nil }},
		{"no-faults-no-topology-no-output", func(s *sim.Site) { s.Nodes, s.Faults, s.Topology, s.Readable = 1024, nil, false, 0 }},
	}
}

// TestDetectionSweep scores the detector on many simulated sites, and holds it to its targets.
func TestDetectionSweep(t *testing.T) {
	var total sim.Score
	var nodeDays float64
	for _, shape := range siteShapes() {
		t.Run(shape.name, func(t *testing.T) {
			var score sim.Score
			for seed := range *sweepSeeds {
				site := sim.Typical(seed, time.Date(2026, 9, 11, 0, 0, 0, 0, time.UTC))
				site.Nodes, site.LargestJob, site.Users, site.Length = 512, 64, 120, 10*24*time.Hour
				shape.shape(&site)
				history := simtest.Record(t, site)
				one := sim.Compare(history.Faults, history.Incidents())
				logMistakes(t, seed, &one, history.Faults)
				score.Add(one)
				nodeDays += float64(site.Nodes) * site.Length.Hours() / 24
			}
			t.Log(scoreLine(&score))
			total.Add(score)
		})
	}
	t.Logf("all, in %.0f node-days: %s", nodeDays, scoreLine(&total))
	if 20*len(total.Missed) > len(total.Found)+len(total.Missed) || float64(len(total.False)) > nodeDays/10_000 ||
		10*total.Right < 9*max(total.Victims, total.Linked) {
		t.Error("the targets are 95% found, one false incident in 10,000 node-days, and 90% recall and precision")
	}
}

// TestMessySites scores the detector on the scenarios, with seeds that it was not tuned on.
func TestMessySites(t *testing.T) {
	const firstSeed = 100
	var total sim.Score
	var nodeDays float64
	for _, scenario := range slices.Concat(sim.Traps(), sim.HardFaults()) {
		t.Run(scenario.Name, func(t *testing.T) {
			var score sim.Score
			for seed := range *sweepSeeds {
				history := simtest.Record(t, scenario.Site(firstSeed+seed, time.Date(2026, 9, 11, 0, 0, 0, 0, time.UTC)))
				one := sim.Compare(history.Faults, history.Incidents())
				logMistakes(t, firstSeed+seed, &one, history.Faults)
				score.Add(one)
				nodeDays += float64(history.Site.Nodes) * history.Site.Length.Hours() / 24
			}
			t.Log(scoreLine(&score))
			total.Add(score)
		})
	}
	victims := total.Victims + total.Uncleared
	t.Logf("all, in %.0f node-days: found %d of %d, %d false, cleared %d of %d victims, accused %d other jobs",
		nodeDays, len(total.Found), len(total.Found)+len(total.Missed), len(total.False), total.Right, victims, total.Accused)
	if 10*len(total.Missed) > len(total.Found)+len(total.Missed) || float64(len(total.False)) > nodeDays/100_000 ||
		100*total.Right < 85*victims || 20*total.Accused > victims {
		t.Error("the limits are 90% found, one false incident in 100,000 node-days, 85% of victims cleared, and under 5% as many others accused")
	}
}

func logMistakes(t *testing.T, seed uint64, score *sim.Score, faults []sim.Fault) {
	for _, f := range score.Missed {
		t.Logf("seed %d: missed %s %s from %s, with %d victims of %d users", seed, f.Style, f.Name, f.Start.Format(time.DateTime), len(f.Victims), f.Users())
	}
	for _, i := range score.False {
		t.Logf("seed %d: false at %s, with %d victims: %s", seed, i.DetectedAt.Format(time.DateTime), i.JobCount, i.Summary)
		for _, f := range faults {
			if slices.ContainsFunc(f.Victims, func(v sim.Victim) bool { return slices.Contains(i.VerdictIDs, v.ID) }) {
				t.Logf("    it claims victims of %s %s, %s to %s", f.Style, f.Name, f.Start.Format(time.DateTime), f.End.Format(time.DateTime))
			}
		}
	}
}

func scoreLine(score *sim.Score) string {
	line := fmt.Sprintf("found %d of %d, %d false, recall %.1f%%, precision %.1f%%; median minutes:", len(score.Found), len(score.Found)+len(score.Missed),
		len(score.False), 100*float64(score.Right)/float64(max(score.Victims, 1)), 100*float64(score.Right)/float64(max(score.Linked, 1)))
	delays := map[sim.Style][]time.Duration{}
	for _, match := range score.Found {
		delays[match.Fault.Style] = append(delays[match.Fault.Style], match.Delay())
	}
	var medians []string
	for _, style := range slices.Sorted(maps.Keys(delays)) {
		slices.Sort(delays[style])
		medians = append(medians, fmt.Sprintf(" %s %.1f", style, delays[style][len(delays[style])/2].Minutes()))
	}
	return line + strings.Join(medians, ";")
}
