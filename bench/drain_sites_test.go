//go:build bench

package bench

import (
	"bytes"
	"cmp"
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"inquest/collectors/joblog"
	"inquest/collectors/slurm/export"
	"inquest/daemon/sim"
	"inquest/daemon/sim/simtest"
	"inquest/internal/hostlist"
	"inquest/internal/model"
	"inquest/internal/store/storetest"
)

var exportedSites = flag.String("sites", "", "a `glob` of folders for TestDrainValue to replay in place of the simulated sites: see docs/actions.md")

// simulateSite runs a scenario to its end.
func simulateSite(t *testing.T, scenario sim.Scenario) *pastSite {
	rules, err := simtest.Rules()
	storetest.Must(t, err)
	settings := scenario.Site(1, storetest.Noon)
	cluster := sim.New(settings, rules)
	site := &pastSite{name: scenario.Name, reader: cluster}
	for behind := true; behind; {
		progress, err := cluster.Poll(t.Context(), model.Poll{Now: settings.End(), Emit: site.add})
		storetest.Must(t, err)
		behind = progress.Behind
	}
	attempts := map[model.AttemptID]model.Attempt{}
	for _, a := range site.attempts {
		attempts[a.ID] = a
	}
	for _, f := range cluster.Faults(settings.End()) {
		fault := pastFault{nodes: f.Nodes, start: f.Start, end: f.End, shared: f.Kind == model.IncidentService}
		for _, victim := range f.Victims {
			fault.victims = append(fault.victims, new(attempts[victim.ID]))
		}
		site.faults = append(site.faults, fault)
	}
	return site
}

// add keeps a batch of facts. An event that has ended replaces its open form.
func (s *pastSite) add(facts model.Facts) error {
	s.attempts, s.topology = append(s.attempts, facts.Attempts...), cmp.Or(facts.Topology, s.topology)
	for _, event := range facts.NodeEvents {
		s.events = append(slices.DeleteFunc(s.events, func(e model.NodeEvent) bool { return e.Node == event.Node && e.Start.Equal(event.Start) }), event)
	}
	return nil
}

// readSite reads a folder's exports, and the faults that its truth.json lists.
func readSite(t *testing.T, folder string) *pastSite {
	site := &pastSite{name: filepath.Base(folder)}
	for _, name := range []string{"sacct.txt", "events.txt", "topology.conf"} {
		site.read(t, filepath.Join(folder, name))
	}
	rules, err := simtest.Rules()
	storetest.Must(t, err)
	site.reader, err = joblog.NewFolder(filepath.Join(folder, "logs"), rules, time.UTC)
	storetest.Must(t, err)

	var truth struct {
		Faults []struct {
			Kind, Nodes string
			Start, End  time.Time
			Victims     []string
			Ends        []time.Time
		}
	}
	text, err := os.ReadFile(filepath.Join(folder, "truth.json"))
	storetest.Must(t, err)
	storetest.Must(t, json.Unmarshal(text, &truth))
	type ending struct {
		job string
		at  int64
	}
	attempts := map[ending]model.Attempt{}
	for _, a := range site.attempts {
		attempts[ending{a.Job, a.End.Unix()}] = a
	}
	for _, f := range truth.Faults {
		fault := pastFault{nodes: f.Nodes, start: f.Start, end: f.End, shared: f.Kind == string(model.IncidentService)}
		for i, job := range f.Victims {
			// Several faults may list one victim. It is counted once.
			if victim, found := attempts[ending{job, f.Ends[i].Unix()}]; found && hostlist.SetOf(f.Nodes).Overlaps(victim.Nodes) {
				fault.victims = append(fault.victims, &victim)
				delete(attempts, ending{job, f.Ends[i].Unix()})
			}
		}
		site.faults = append(site.faults, fault)
	}
	return site
}

func (s *pastSite) read(t *testing.T, path string) {
	text, err := os.ReadFile(path)
	if os.IsNotExist(err) {
		return
	}
	storetest.Must(t, err)
	file := &model.Export{
		Path: path, Head: text[:min(len(text), 1<<20)], Text: bytes.NewReader(text), Zone: time.UTC, Cluster: func(string) string { return "site" },
		Emit: func(_ string, facts model.Facts) error { return s.add(facts) },
	}
	for _, format := range append([]model.Format{export.Topology()}, export.Formats()...) {
		if _, recognized := format.Recognize(file); recognized {
			_, err := format.Read(t.Context(), file)
			storetest.Must(t, err)
			return
		}
	}
	t.Fatalf("%s is in no known format", path)
}
