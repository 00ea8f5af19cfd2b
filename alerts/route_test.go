package alerts

import (
	"strings"
	"testing"
	"time"

	"inquest/internal/model"
)

func destinations(routesByName ...string) string {
	var list []string
	for _, entry := range routesByName {
		name, routes, _ := strings.Cut(entry, " ")
		list = append(list, "{type: webhook, url: 'http://127.0.0.1', name: "+name+", routes: ["+routes+"]}")
	}
	return "destinations: [" + strings.Join(list, ", ") + "]"
}

func TestRoutes(t *testing.T) {
	s := newSite(t, "source_wait: 0s, "+destinations(
		"pager {severities: [critical]}",
		"gpu {partitions: [gpu]}",
		"other {clusters: [other]}",
		"ops {kinds: [nodes], clusters: [lab]}, {kinds: [source]}",
	))
	s.drain("g1", "Xid 79")
	s.wait(time.Minute)
	s.expect("gpu #1 [warning] lab: g1 is drained: Xid 79", "ops #1 [warning] lab: g1 is drained: Xid 79")

	s.sources = []model.SourceHealth{{Name: "fabric", FailingSince: s.now}}
	s.wait(time.Minute)
	s.expect("ops #2 [warning] lab: Source fabric is failing")

	// Who heard the beginning hears the end; the pager joins when it is its business.
	const headline = " lab: Incident 1 (switch): leaf1, 2 nodes"
	s.detect(1, model.IncidentSwitch, "leaf1", "g[1-2]")
	s.wait(0)
	s.expect("pager #1 [critical]"+headline, "gpu #1 [critical, update]"+headline, "ops #1 [critical, update]"+headline)
	s.end(1)
	s.wait(0)
	s.expect("pager #1 [resolved]"+headline, "gpu #1 [resolved]"+headline, "ops #1 [resolved]"+headline)
}

func TestANewDestinationGetsFiringAlertsButNotResolvedOnes(t *testing.T) {
	s := newSite(t, "destinations: []")
	s.drain("n1", "fan")
	s.drain("n2", "disk")
	s.wait(time.Minute)
	s.resume("n1")
	s.wait(time.Minute)
	s.expect()
	s.configure(destinations("new"))
	s.wait(time.Minute)
	s.expect("new #1 [warning] lab: n2 is drained: disk")
}

func TestASilenceHoldsAlertsUntilItExpires(t *testing.T) {
	s := newSite(t, "")
	s.drain("n1", "fan")
	s.wait(time.Minute)
	s.expect("all #1 [warning] lab: n1 is drained: fan")

	s.silences = []model.Silence{{ID: 7, Nodes: "n[1-3]", ExpiresAt: s.now.Add(time.Hour)}}
	s.drain("n2", "disk")
	s.drain("n3", "cable")
	s.wait(time.Minute)
	s.resume("n[1,3]")
	s.wait(50 * time.Minute)
	s.expect("all #1 [resolved] lab: n1 is drained: fan") // or it would fire there for ever
	s.wait(10 * time.Minute)
	s.expect("all #2 [warning] lab: n2 is drained: disk")
}

func TestWhatASilenceMatches(t *testing.T) {
	alert := leafAlert(t, "")
	for silence, want := range map[model.Silence]bool{
		{}:                      true,
		{Key: alert.Key}:        true,
		{Key: "lab/incident/1"}: false,
		{Incident: 12, Kind: model.AlertIncident}: true,
		{Incident: 12, Kind: model.AlertNodes}:    false,
		{Incident: 1}:                             false,
		{Nodes: "n[1-9]", Partition: "batch"}:     true,
		{Nodes: "n[1-3]"}:                         false,
		{Partition: "gpu"}:                        false,
	} {
		if got := silenced(&silence, alert); got != want {
			t.Errorf("%+v: got %v", silence, got)
		}
	}
}

func TestCheckSilence(t *testing.T) {
	later := time.Unix(1, 0)
	for silence, want := range map[model.Silence]string{
		{}:                                "must expire",
		{ExpiresAt: later, Kind: "node"}:  `"node" is not one of`,
		{ExpiresAt: later, Nodes: "n[1-"}: "n[1-",
		{ExpiresAt: later, Comment: strings.Repeat("x", 1001)}: "1000 bytes",
	} {
		if err := CheckSilence(&silence); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if err := CheckSilence(&model.Silence{ExpiresAt: later}); err != nil {
		t.Errorf("a silence of everything: %v", err)
	}
}
