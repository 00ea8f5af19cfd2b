//go:build bench

package bench

import (
	"iter"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"inquest/e2e/rig"
	"inquest/internal/model"
)

const lemonNode = 7777

// withLemon makes one node kill one job in seven during the second half of a history.
func withLemon(jobs iter.Seq[job], from time.Time) iter.Seq[job] {
	return func(yield func(job) bool) {
		random := rand.New(rand.NewPCG(3, 4))
		for j := range jobs {
			if j.firstNode <= lemonNode && lemonNode < j.firstNode+j.nodes && j.start.After(from) && random.IntN(7) == 0 {
				j.ending, j.crashed = model.EndingFailed, true
			}
			if !yield(j) {
				return
			}
		}
	}
}

// BenchmarkDetector gives a daemon two weeks of a million jobs a day, with a lemon among the nodes.
// It then restarts the daemon while some nodes go down, and times the incident for those.
func BenchmarkDetector(b *testing.B) {
	site, db, jobs, now := newLargeSite(b), newStore(b), scaled(14_000_000), time.Now()
	site.load(db, withLemon(history(jobs, now), now.Add(-time.Duration(jobs/2)*jobEvery)))
	daemon := site.serve(unlimited, "--db", db)
	awaitIdle(b, daemon)
	incidents := func() []model.Incident {
		return rig.MustDecode[model.Incident](b, daemon.Inquest("incidents", "--all", "--json"))
	}
	if found := incidents(); len(found) != 1 || found[0].Nodes != nodeName(lemonNode) {
		b.Errorf("want the lemon alone, got %+v", found)
	}

	peak := daemon.PeakMegabytes()
	daemon.Kill()
	site.loseNodes(64)
	began := time.Now()
	daemon.Start()
	daemon.AwaitReady()
	for !slices.ContainsFunc(incidents(), func(i model.Incident) bool { return i.Kind == model.IncidentOutage }) {
		if time.Sleep(poll / 50); time.Since(began) > rig.Patience {
			b.Fatal("the outage was not found")
		}
	}
	b.ReportMetric(time.Since(began).Seconds()/poll.Seconds(), "polls-to-detect")
	awaitIdle(b, daemon)
	b.ReportMetric(max(peak, daemon.PeakMegabytes()), "peak-MB")
}
