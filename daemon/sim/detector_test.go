package sim_test

import (
	"bytes"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"inquest/correlate/incident"
	"inquest/daemon/sim"
	"inquest/daemon/sim/simtest"
	"inquest/internal/model"
)

var dawn = time.Date(2026, 9, 3, 0, 0, 0, 0, time.UTC)

func history(t *testing.T, seed uint64) *simtest.History {
	site := sim.Typical(seed, dawn)
	site.Topology = seed%2 == 0
	return simtest.Record(t, site)
}

func reloaded(t *testing.T, d *incident.Detector) *incident.Detector {
	var snapshot bytes.Buffer
	if err := d.Save(&snapshot); err != nil {
		t.Fatal(err)
	}
	d, err := incident.Load(&snapshot)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func TestOverSeeds(t *testing.T) {
	for seed := range uint64(2) {
		h := history(t, seed)
		whole := h.Incidents()
		if len(whole) < len(sim.Styles())-1 {
			t.Fatalf("seed %d has only %d incidents", seed, len(whole))
		}

		t.Run(fmt.Sprint("batches, their order, clones and snapshots change nothing/", seed), func(t *testing.T) {
			facts := h.Facts
			facts.Observations = slices.Clone(facts.Observations)
			slices.Reverse(facts.Observations)
			detector := h.Detector()
			for at := h.Site.Start; at.Before(h.Site.End()); at = at.Add(17*time.Hour + time.Second) {
				detector.Advance(at, facts)
				original := detector
				if detector = original.Clone(); at.Hour()%2 == 0 {
					detector = reloaded(t, original)
				}
				original.Advance(at.Add(time.Hour), facts) // which must not show in its clone
			}
			detector.Advance(h.Site.End(), facts)
			if diff := cmp.Diff(whole, detector.Incidents()); diff != "" {
				t.Errorf("(-whole +in batches):\n%s", diff)
			}
		})

		t.Run(fmt.Sprint("a history cut off at detected_at still opens the incident/", seed), func(t *testing.T) {
			detector := h.Detector()
			for _, incident := range whole {
				detector.Advance(incident.DetectedAt.Add(time.Second), h.Facts)
				if !slices.ContainsFunc(detector.Incidents(), func(i model.Incident) bool { return i.Open() && i.DetectedAt.Equal(incident.DetectedAt) }) {
					t.Errorf("%s is not open at %s", incident.Name, incident.DetectedAt)
				}
			}
		})
	}
}

// BenchmarkAdvance shows that the work for a job does not grow with the history.
func BenchmarkAdvance(b *testing.B) {
	for _, c := range []struct {
		days     time.Duration
		topology bool
	}{{1, true}, {4, true}, {1, false}, {4, false}} {
		b.Run(fmt.Sprintf("nodes=20000/days=%d/topology=%t", c.days, c.topology), func(b *testing.B) {
			site := sim.Typical(1, dawn)
			site.Nodes, site.Users, site.LargestJob, site.Load = 20_000, 2000, 64, .9
			site.Length, site.TypicalRun, site.Topology = c.days*24*time.Hour, 8*time.Minute, c.topology
			h := simtest.Record(b, site)
			for b.Loop() {
				h.Incidents()
			}
			b.ReportMetric(float64(len(h.Facts.Observations)), "jobs")
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(h.Facts.Observations)), "ns/job")
		})
	}
}
