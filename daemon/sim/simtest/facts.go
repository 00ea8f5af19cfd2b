package simtest

import (
	"testing"

	"inquest/correlate/incident"
	"inquest/correlate/verdict"
	"inquest/daemon/sim"
	"inquest/internal/model"
)

// History is a site's past as the detector sees it, and the truth about it.
type History struct {
	Site       sim.Site
	Facts      incident.Facts
	Topologies []model.Topology
	Faults     []sim.Fault
}

// Record simulates a site's history and finds each attempt's symptom with the
// real scanner and judge. It needs no store, so it suits sweeps over many sites.
func Record(t testing.TB, site sim.Site) *History {
	t.Helper()
	rules, err := Rules()
	if err != nil {
		t.Fatal(err)
	}
	cluster, h := sim.New(site, rules), &History{Site: site}
	events := map[string]int{} // the place of each node's latest
	emit := func(facts model.Facts) error {
		for _, a := range facts.Attempts {
			symptom := model.Symptom{Cause: model.CauseNone}
			if !a.Clean() {
				output := cluster.Read(t.Context(), model.OutputRequest{Attempt: a})
				_, symptom = verdict.Judge{Rules: rules}.Verdict(&verdict.Case{Attempt: a, Number: 1, Output: &output})
			}
			h.Facts.Observations = append(h.Facts.Observations, model.Observation{
				ID: a.ID, Job: a.Job, User: a.User.Name, Account: a.Account, Name: a.Name, Partition: a.Partition, TimeLimit: a.TimeLimit, CPUs: a.CPUs,
				Nodes: a.Nodes, Start: a.Start, At: a.End, Symptom: symptom,
			})
		}
		for _, event := range facts.NodeEvents {
			if event.End.IsZero() {
				events[event.Node] = len(h.Facts.Events)
				h.Facts.Events = append(h.Facts.Events, event)
			}
			h.Facts.Events[events[event.Node]] = event
		}
		h.Facts.Signals = append(h.Facts.Signals, facts.Signals...)
		if facts.Topology != nil {
			h.Topologies = []model.Topology{*facts.Topology}
		}
		return nil
	}
	for behind := true; behind; {
		progress, err := cluster.Poll(t.Context(), model.Poll{Now: site.End(), Emit: emit})
		if err != nil {
			t.Fatal(err)
		}
		behind = progress.Behind
	}
	h.Faults = cluster.Faults(site.End())
	return h
}

// Detector returns one that stands at the start of the history.
func (h *History) Detector() *incident.Detector { return incident.New(h.Site.Start, h.Topologies, nil) }

// Incidents runs a detector over the whole history.
func (h *History) Incidents() []model.Incident {
	detector := h.Detector()
	detector.Advance(h.Site.End(), h.Facts)
	return detector.Incidents()
}
