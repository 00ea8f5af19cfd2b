package alerts

import (
	"bytes"
	"fmt"
	"log/slog"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"inquest/config"
	"inquest/internal/hostlist"
	"inquest/internal/model"
)

// site is a cluster whose history a test tells, on a clock of its own.
type site struct {
	*memory
	t       *testing.T
	now     time.Time
	service Service
	planner *planner
	log     bytes.Buffer
	read    int            // dispatches that expect has seen
	keys    map[string]int // numbers the keys, in order of appearance
}

type slurmish struct{ model.Dialect }

func (slurmish) ShowNodes(nodes string) string     { return "show " + nodes }
func (slurmish) Drain(nodes, reason string) string { return "drain " + nodes + " '" + reason + "'" }
func (slurmish) Resume(nodes string) string        { return "resume " + nodes }

// newSite takes the config's alerts section, on one line. It adds a destination if that has none.
func newSite(t *testing.T, section string) *site {
	t.Helper()
	s := &site{memory: newMemory(), t: t, now: time.Date(2026, 9, 3, 14, 0, 0, 0, time.UTC), keys: map[string]int{}}
	s.service = Service{
		Cluster: "lab", ExternalURL: "https://inquest.example.org/", Store: s.memory, Rules: ruleBook{}, Dialect: slurmish{}, Metrics: NewMetrics("lab"),
		Log: slog.New(slog.NewTextHandler(&s.log, nil)), Now: func() time.Time { return s.now },
	}
	s.configure(section)
	return s
}

func (s *site) configure(section string) {
	s.t.Helper()
	parsed, err := config.Parse("test.yaml", []byte("alerts: {"+section+"}"))
	if err != nil {
		s.t.Fatal(err)
	}
	s.service.Config = parsed.Alerts
	if s.service.Config.Destinations == nil {
		s.service.Config.Destinations = []config.Destination{{Name: "all", Type: config.DestinationWebhook}}
	}
	s.restart()
}

// restart forgets all that is not in the store.
func (s *site) restart() {
	var err error
	if s.planner, err = newPlanner(s.service); err != nil {
		s.t.Fatal(err)
	}
}

// wait lets time pass, with the planner running.
func (s *site) wait(length time.Duration) {
	s.t.Helper()
	stride := max(passInterval, length/20)
	for end := s.now.Add(length); ; s.now = s.now.Add(min(stride, end.Sub(s.now))) {
		if err := s.planner.step(s.t.Context()); err != nil {
			if s.full == nil {
				s.t.Fatal(err)
			}
			s.planner.health.fail(s.now, err)
		}
		if !s.now.Before(end) {
			return
		}
	}
}

func (s *site) change(kind model.ChangeKind, subject string, revision int) {
	s.changes = append(s.changes, model.Change{
		Number: int64(len(s.changes) + 1), At: s.now, Kind: kind, Subject: subject, Revision: revision,
	})
}

func (s *site) lose(nodes string, how model.Availability, class model.ReasonClass, reason string) {
	for _, name := range hostlist.Names(nodes) {
		s.out[name] = model.Node{Name: name, Availability: how, Class: class, Reason: reason, Since: s.now, Partitions: partitionOf(name)}
		s.change(model.ChangeNode, name, 0)
	}
}

func (s *site) down(nodes string) {
	s.lose(nodes, model.NodeDown, model.ReasonNotResponding, "Not responding")
}

func (s *site) drain(nodes, reason string) {
	s.lose(nodes, model.NodeDrained, model.ReasonOther, reason)
}

func (s *site) resume(nodes string) {
	for _, name := range hostlist.Names(nodes) {
		delete(s.out, name)
		s.change(model.ChangeNode, name, 0)
	}
}

func (s *site) detect(id model.IncidentID, kind model.IncidentKind, name, nodes string) {
	s.incidents[id] = model.Incident{
		ID: id, Kind: kind, Name: name, Nodes: nodes, Status: model.IncidentOpen, FirstSeen: s.now, DetectedAt: s.now,
		Confidence: model.ConfidenceHigh, Summary: name + " is killing jobs",
	}
	s.amend(id, func(*model.Incident) {})
}

func (s *site) amend(id model.IncidentID, edit func(*model.Incident)) {
	incident := s.incidents[id]
	edit(&incident)
	incident.Revision++
	s.incidents[id] = incident
	s.change(model.ChangeIncident, fmt.Sprint(id), incident.Revision)
}

func (s *site) end(id model.IncidentID) {
	s.amend(id, func(i *model.Incident) { i.Status, i.ResolvedAt = model.IncidentResolved, new(s.now) })
}

func (s *site) asBackfill() { s.changes[len(s.changes)-1].Backfill = true }

// expect checks the messages since its last call, as "DESTINATION #KEY HEADLINE".
func (s *site) expect(want ...string) {
	s.t.Helper()
	var got []string
	for _, dispatch := range s.dispatches[s.read:] {
		if s.keys[dispatch.Alert.Key] == 0 {
			s.keys[dispatch.Alert.Key] = len(s.keys) + 1
		}
		got = append(got, fmt.Sprintf("%s #%d %s", dispatch.Destination, s.keys[dispatch.Alert.Key], Headline(&dispatch.Alert)))
	}
	s.read = len(s.dispatches)
	if diff := cmp.Diff(want, got); diff != "" {
		s.t.Fatalf("messages by %s (-want +got):\n%s", s.now.Format(time.TimeOnly), diff)
	}
}

func (s *site) last() *model.Alert { return &s.dispatches[len(s.dispatches)-1].Alert }
