package actions

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"inquest/config"
	"inquest/internal/hostlist"
	"inquest/internal/model"
	"inquest/internal/store"
	"inquest/internal/store/storetest"
)

// site is a store and a scheduler of 20 nodes, n1 to n20, of which n19 and n20 are also in partition gpu.
type site struct {
	t       *testing.T
	now     time.Time
	cluster *store.Cluster
	drainer *Drainer
	jobs    int64

	nodes    map[string]*model.Node
	commands []string
	// hook runs at "read", "drain" and "drained", and may fail the call.
	hook func(moment string) error
}

var errDown = errors.New("the controller is down")

func newSite(t *testing.T, section string) *site {
	s := &site{t: t, now: storetest.Noon, nodes: map[string]*model.Node{}, hook: func(string) error { return nil }}
	s.cluster = storetest.Cluster(t, storetest.Open(t, storetest.Location(t), func() time.Time { return s.now }), "lab")
	for _, name := range hostlist.Names("n[1-20]") {
		s.nodes[name] = &model.Node{Name: name, Availability: model.NodeInService, Partitions: []string{"batch"}}
	}
	s.nodes["n19"].Partitions, s.nodes["n20"].Partitions = []string{"batch", "gpu"}, []string{"batch", "gpu"}
	s.restart(section)
	s.wait(time.Minute)
	return s
}

// restart forgets all that is not in the store.
func (s *site) restart(section string) {
	parsed, err := config.Parse("test.yaml", []byte("actions: {drain: {"+section+"}}"))
	storetest.Must(s.t, err)
	s.drainer = &Drainer{Config: parsed.Actions.Drain, Controller: s, Poll: 10 * time.Second, Log: slog.New(slog.DiscardHandler), Now: func() time.Time { return s.now }}
}

func (s *site) update(change func(context.Context, *store.Tx) error) {
	s.t.Helper()
	storetest.Must(s.t, s.cluster.Update(s.t.Context(), func(tx *store.Tx) error { return change(s.t.Context(), tx) }))
}

// wait lets time pass in two steps, each after a poll of the nodes.
func (s *site) wait(length time.Duration) {
	s.t.Helper()
	for range 2 {
		s.now = s.now.Add(length / 2)
		var nodes []model.Node
		for _, node := range s.nodes {
			nodes = append(nodes, *node)
		}
		s.update(func(ctx context.Context, tx *store.Tx) error { return tx.PutNodes(ctx, nodes) })
		storetest.Must(s.t, s.drainer.Step(s.t.Context(), s.cluster))
	}
}

func (s *site) set(nodes string, availability model.Availability, reason string) {
	for _, name := range hostlist.Names(nodes) {
		s.nodes[name].Availability, s.nodes[name].Reason = availability, reason
	}
}

func (s *site) ReadNodes(_ context.Context, names []string) (nodes []model.Node, err error) {
	err = s.hook("read")
	for _, name := range names {
		if node := s.nodes[name]; node != nil {
			nodes = append(nodes, *node)
		}
	}
	return nodes, err
}

func (s *site) DrainNodes(_ context.Context, names []string, reason string) error {
	if err := s.hook("drain"); err != nil {
		return err
	}
	s.commands = append(s.commands, "drain "+hostlist.Compress(names)+" "+reason)
	s.set(hostlist.Compress(names), model.NodeDrained, reason)
	return s.hook("drained")
}

func (s *site) UndrainNodes(_ context.Context, names []string) error {
	s.commands = append(s.commands, "undrain "+hostlist.Compress(names))
	s.set(hostlist.Compress(names), model.NodeInService, "")
	return nil
}

func (*site) CheckDrainRights(context.Context) model.CheckResult { return model.CheckResult{} }

// detect opens an incident that calls for a drain, unless edits change that.
func (s *site) detect(id model.IncidentID, nodes string, edits ...func(*model.Incident)) {
	incident := model.Incident{
		ID: id, Kind: model.IncidentNode, Nodes: nodes, Status: model.IncidentOpen, Confidence: model.ConfidenceHigh,
		FirstSeen: s.now, DetectedAt: s.now, AccountCount: 2,
	}
	s.update(func(ctx context.Context, tx *store.Tx) error {
		return tx.PutIncident(ctx, &store.StoredIncident{Incident: incident}, false)
	})
	s.fail(id, nodes, "alice", "bob")
	for _, edit := range edits {
		s.amend(id, edit)
	}
}

func (s *site) amend(id model.IncidentID, edit func(*model.Incident)) {
	s.update(func(ctx context.Context, tx *store.Tx) error {
		incident, err := tx.Incident(ctx, id)
		edit(&incident)
		return errors.Join(err, tx.PutIncident(ctx, &store.StoredIncident{Incident: incident}, false))
	})
}

func dismiss(i *model.Incident) { i.Status, i.ResolvedAt = model.IncidentDismissed, &i.UpdatedAt }

// fail gives an incident a victim of each user, who each have an account of their own. The jobs take a second.
func (s *site) fail(id model.IncidentID, nodes string, users ...string) {
	for _, user := range users {
		s.jobs, s.now = s.jobs+1, s.now.Add(2*time.Second)
		a := storetest.Failed("lab", s.jobs, s.now)
		a.User.Name, a.Account, a.Nodes, a.Start = user, user+"-lab", nodes, s.now.Add(-time.Second)
		s.update(func(ctx context.Context, tx *store.Tx) error {
			_, err := tx.PutAttempts(ctx, []model.Attempt{a})
			return errors.Join(err, tx.PutVictims(ctx, id, []model.Victim{{ID: a.ID, Job: a.Job, User: a.User, End: a.End}}))
		})
	}
	s.amend(id, func(*model.Incident) {})
}

// expect checks every stored drain, as "INCIDENT NODES STATUS", and the commands since its last call.
func (s *site) expect(drains []string, commands ...string) {
	s.t.Helper()
	stored, err := s.cluster.Drains(s.t.Context(), time.Time{})
	storetest.Must(s.t, err)
	var got []string
	for _, drain := range stored {
		got = append(got, fmt.Sprint(drain.Incident, " ", drain.Nodes, " ", drain.Status))
	}
	if diff := cmp.Diff(slices.Concat(drains, commands), slices.Concat(got, s.commands)); diff != "" {
		s.t.Fatalf("drains and commands (-want +got):\n%s", diff)
	}
	s.commands = nil
}

func (s *site) stopped() bool {
	state, err := s.cluster.DrainState(s.t.Context())
	storetest.Must(s.t, err)
	return state.Stop != nil
}

func (s *site) reset() {
	s.update(func(ctx context.Context, tx *store.Tx) error {
		_, err := tx.ChangeDrainState(ctx, func(state *model.DrainState) { state.Stop, state.ResetAt = nil, s.now })
		return err
	})
}
