// Package simtest runs a simulated site through the real pipeline, for tests and benchmarks.
package simtest

import (
	"sync"
	"testing"
	"time"

	"inquest/daemon/pipeline"
	"inquest/daemon/sim"
	"inquest/internal/model"
	"inquest/internal/scan"
	"inquest/internal/store"
)

// Rules loads the built-in rules, once.
var Rules = sync.OnceValues(func() (*scan.Catalogue, error) { return scan.Load("") })

// Watch is a pipeline that watches a simulated site, on a clock that the test moves.
type Watch struct {
	Site     sim.Site
	Sim      *sim.Cluster
	Store    *store.Store
	Cluster  *store.Cluster
	Pipeline *pipeline.Pipeline

	t   testing.TB
	now time.Time
}

// New returns a watch at the start of a site's history, with a store in memory.
func New(t testing.TB, site sim.Site) *Watch {
	t.Helper()
	w := &Watch{Site: site, t: t, now: site.Start}
	rules, err := Rules()
	w.must(err)
	w.Sim = sim.New(site, rules)
	w.Store, err = store.Open(t.Context(), store.Memory, store.Options{Create: true, Now: w.Now})
	w.must(err)
	t.Cleanup(func() { _ = w.Store.Close() })
	w.Cluster, err = w.Store.Register(t.Context(), site.Name, site.Scheduler)
	w.must(err)
	w.Restart()
	return w
}

// Now is the watch's clock.
func (w *Watch) Now() time.Time { return w.now }

// Restart replaces the pipeline with one that knows only what is stored.
func (w *Watch) Restart() {
	rules, err := Rules()
	w.must(err)
	w.Pipeline = pipeline.New(w.Cluster, pipeline.Options{Examiner: &pipeline.Examiner{Rules: rules}, Reader: w.Sim, Live: true, Now: w.Now})
}

// RunUntil moves the clock, and lets the pipeline catch up in one go.
func (w *Watch) RunUntil(until time.Time) {
	w.t.Helper()
	w.now = until
	for behind := true; behind; {
		polled, err := w.Pipeline.Poll(w.t.Context(), pipeline.Source{Source: w.Sim}, w.Site.Start)
		w.must(err)
		behind = polled.Behind
	}
	w.must(w.Pipeline.Drain(w.t.Context()))
}

// Skip moves the clock without polling, and lets the pipeline finish its work.
func (w *Watch) Skip(span time.Duration) {
	w.t.Helper()
	w.now = w.now.Add(span)
	w.must(w.Pipeline.Drain(w.t.Context()))
}

// Incidents returns all that are not withdrawn, with their victims.
func (w *Watch) Incidents() []model.Incident {
	w.t.Helper()
	incidents, err := w.Cluster.Incidents(w.t.Context(), time.Time{}, time.Time{})
	w.must(err)
	for i := range incidents {
		victims, err := w.Cluster.Victims(w.t.Context(), incidents[i].ID)
		w.must(err)
		incidents[i].List(victims)
	}
	return incidents
}

// Score compares the incidents with the faults so far.
func (w *Watch) Score() sim.Score { return sim.Compare(w.Sim.Faults(w.now), w.Incidents()) }

func (w *Watch) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}
