package incident_test

import (
	"fmt"
	"strconv"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"inquest/correlate/incident"
	"inquest/internal/hostlist"
	"inquest/internal/model"
)

var dawn = time.Date(2026, 9, 3, 0, 0, 0, 0, time.UTC)

// site is 64 nodes, n00 to n63, on four leaves of sixteen, and what happens on them.
type site struct {
	t          *testing.T
	now        time.Time
	topologies []model.Topology
	facts      incident.Facts
}

func newSite(t *testing.T) *site {
	s := &site{t: t, now: dawn, topologies: []model.Topology{{Switches: []model.Switch{
		{Name: "leaf0", Nodes: "n[00-15]"}, {Name: "leaf1", Nodes: "n[16-31]"},
		{Name: "leaf2", Nodes: "n[32-47]"}, {Name: "leaf3", Nodes: "n[48-63]"},
		{Name: "spine", Switches: []string{"leaf0", "leaf1", "leaf2", "leaf3"}},
	}}}}
	s.healthy("n[00-63]", 8)
	return s
}

func (s *site) wait(d time.Duration) { s.now = s.now.Add(d) }

// ends adds a job that ran for ten minutes and ends a few seconds from now.
func (s *site) ends(user, nodes string, cause model.Cause) *model.Observation {
	s.wait(10 * time.Second)
	raw := int64(len(s.facts.Observations) + 1)
	s.facts.Observations = append(s.facts.Observations, model.Observation{
		ID: model.AttemptID{Raw: raw}, Job: strconv.FormatInt(raw, 10), User: user, Nodes: nodes,
		Start: s.now.Add(-10 * time.Minute), At: s.now, Symptom: model.Symptom{Cause: cause, OutputRead: true},
	})
	return &s.facts.Observations[raw-1]
}

// diesAtOnce adds a job that could not find its command.
func (s *site) diesAtOnce(user, nodes string) *model.Observation {
	o := s.ends(user, nodes, model.CauseEnvironment)
	o.Start, o.Symptom.Exit, o.Symptom.Signature = o.At.Add(-2*time.Second), 127, "solver: command not found"
	return o
}

// healthy has jobs of many users succeed on each pair of some nodes, a number of times.
func (s *site) healthy(nodes string, rounds int) {
	names := hostlist.Names(nodes)
	for round := range rounds {
		for i := 0; i < len(names); i += 2 {
			s.ends(fmt.Sprint("user", (i/2+round)%20), hostlist.Compress(names[i:min(i+2, len(names))]), model.CauseNone)
		}
	}
}

// cutOff has a job of a different user fail with a fabric error on each of some node lists.
func (s *site) cutOff(lists ...string) {
	for i, nodes := range lists {
		s.ends(fmt.Sprint("user", i), nodes, model.CauseFabric)
	}
}

func (s *site) leave(nodes string, class model.ReasonClass, reason string, span time.Duration) {
	availability := model.NodeDrained
	if class == model.ReasonNotResponding {
		availability = model.NodeDown
	}
	for _, node := range hostlist.Names(nodes) {
		s.wait(time.Second)
		event := model.NodeEvent{Node: node, Start: s.now, Availability: availability, Class: class, Reason: reason}
		if span > 0 {
			event.End = s.now.Add(span)
		}
		s.facts.Events = append(s.facts.Events, event)
	}
}

func (s *site) signal(source model.EvidenceSource, kind model.IncidentKind, name, nodes string) *model.Signal {
	s.wait(time.Second)
	s.facts.Signals = append(s.facts.Signals, model.Signal{
		Time: s.now, Kind: kind, Name: name, Nodes: nodes, Cause: model.CauseFabric,
		Evidence: model.Evidence{Time: s.now, Source: source, Text: "seen"},
	})
	return &s.facts.Signals[len(s.facts.Signals)-1]
}

func (s *site) incidents() []model.Incident {
	detector := incident.New(dawn, s.topologies, hostlist.Names("n[00-63]"))
	detector.Advance(s.now.Add(time.Second), s.facts)
	return detector.Incidents()
}

// expect checks the incidents so far, each as "status kind name: victims".
func (s *site) expect(want ...string) []model.Incident {
	s.t.Helper()
	incidents := s.incidents()
	var got []string
	for _, i := range incidents {
		got = append(got, fmt.Sprintf("%s %s %s: %d", i.Status, i.Kind, i.Name, i.JobCount))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		s.t.Fatalf("incidents (-want +got):\n%s", diff)
	}
	return incidents
}
