package query_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"testing"
	"time"

	"inquest/daemon/access"
	"inquest/daemon/pipeline"
	"inquest/daemon/query"
	"inquest/daemon/sim/simtest"
	"inquest/internal/model"
	"inquest/internal/store"
	"inquest/internal/store/storetest"
)

var (
	noon = storetest.Noon
	must = storetest.Must
)

// site is a Service on cluster east, half an hour after noon.
type site struct {
	*query.Service
	t        *testing.T
	pipeline *pipeline.Pipeline
	// printed is the one line of output that a job has, by its id.
	printed map[string]string
}

func newSite(t *testing.T) *site {
	t.Helper()
	rules, err := simtest.Rules()
	must(t, err)
	now := func() time.Time { return noon.Add(30 * time.Minute) }
	s := &site{t: t, printed: map[string]string{}}
	s.Service = &query.Service{Store: storetest.Open(t, storetest.Location(t), now), Examiner: &pipeline.Examiner{Rules: rules}, Now: now}
	s.pipeline = pipeline.New(storetest.Cluster(t, s.Store, "east"), pipeline.Options{Examiner: s.Examiner, Now: now, Reader: s})
	return s
}

// Read implements model.OutputReader.
func (s *site) Read(_ context.Context, request model.OutputRequest) model.Output {
	file := model.OutputFile{Path: "/home/out", Lines: 1, Size: 80}
	if text := s.printed[request.Attempt.Job]; text != "" {
		file.Notable = []model.Line{{Number: 1, Text: text}}
	}
	return model.Output{Files: []model.OutputFile{file}}
}

func (s *site) add(facts model.Facts) {
	s.t.Helper()
	_, err := s.pipeline.Ingest(s.t.Context(), "test", facts)
	must(s.t, cmp.Or(err, s.pipeline.Drain(s.t.Context())))
}

// as returns the context of root, who is an admin, of hank of the helpdesk, of nobody known, or of a user.
func (s *site) as(name string) context.Context {
	role, special := map[string]access.Role{"root": access.Admin, "hank": access.Helpdesk, "": access.Anonymous}[name]
	if !special {
		role = access.User
	}
	return access.WithCaller(s.t.Context(), access.Caller{Name: name, Role: role})
}

func failed(job int64, user, nodes string, end time.Time) model.Attempt {
	a := storetest.Failed("east", job, end)
	a.User, a.Account, a.Nodes = model.Actor{Name: user}, user+"-lab", nodes
	return a
}

// loseSwitch takes leaf1 down at noon under jobs 1 to 3, of alice, bob and carol. That is incident 1.
func (s *site) loseSwitch() {
	facts := model.Facts{Topology: &model.Topology{Switches: []model.Switch{{Name: "leaf1", Nodes: "n[01-04]"}, {Name: "leaf2", Nodes: "n[05-08]"}}}}
	for i, user := range []string{"alice", "bob", "carol", ""} {
		node := fmt.Sprintf("n%02d", i+1)
		facts.NodeEvents = append(facts.NodeEvents, model.NodeEvent{Node: node, Start: noon, Availability: model.NodeDown, Class: model.ReasonNotResponding})
		if a := failed(int64(i+1), user, node, noon); user != "" {
			a.State, a.Ending = "NODE_FAIL", model.EndingNodeLost
			facts.Attempts, s.printed[a.Job] = append(facts.Attempts, a), "error: cannot reach the secret of "+user
		}
	}
	s.add(facts)
}

// list returns every verdict that passes a filter.
func (s *site) list(ctx context.Context, filter store.Filter) (all []model.Verdict) {
	s.t.Helper()
	for paging := (query.Paging{Limit: 70}); ; {
		page, err := s.Verdicts(ctx, "", filter, paging)
		must(s.t, err)
		if all, paging.After = append(all, page.Items...), page.Next; page.Next == "" {
			return all
		}
	}
}

func refusedFor(err error) query.Reason {
	if refusal, refused := errors.AsType[*query.Refusal](err); refused {
		return refusal.Reason
	}
	return 0
}

func errOf[T any](_ T, err error) error { return err }
