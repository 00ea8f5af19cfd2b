package pipeline_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"inquest/config"
	"inquest/daemon/pipeline"
	"inquest/internal/model"
	"inquest/internal/store/storetest"
)

func TestABadRecordIsSkippedAndTheRestKept(t *testing.T) {
	s := newSite(t)
	cut, distant := storetest.Failed("lab", 1, noon), storetest.Failed("lab", 2, noon.AddDate(9000, 0, 0))
	cut.Nodes = "n[01-+"
	got := s.learn(ended(cut, distant, storetest.Failed("lab", 3, noon)))
	if got.Added != 1 || len(got.Skipped) != 2 || !strings.Contains(got.Skipped[0].Reason, "job 1: node list") {
		t.Errorf("got %+v", got)
	}
}

func TestSnapshotsBecomeEvents(t *testing.T) {
	s := newSite(t)
	for minute, node := range []model.Node{
		{Availability: model.NodeInService},
		{Availability: model.NodeDraining, Reason: "planned: new cables", Class: model.ReasonOther},
		{Availability: model.NodeDrained, Reason: "planned: new cables", Class: model.ReasonOther},
		{Availability: model.NodeDown, Reason: "Not responding", Class: model.ReasonNotResponding},
		{Availability: model.NodeDown, Reason: "Not responding", Class: model.ReasonNotResponding},
		{Availability: model.NodeInService},
	} {
		node.Name = "n01"
		s.startOn(s.Cluster())
		storetest.Must(t, s.DeclareMaintenance(t.Context(), config.Default().Maintenance))
		s.learn(nodesAt(noon.Add(time.Duration(minute)*time.Minute), node))
	}
	events, err := s.Cluster().NodeEvents(t.Context(), time.Time{}, time.Time{})
	storetest.Must(t, err)
	var got []string
	for _, e := range events {
		got = append(got, fmt.Sprintf("%d-%d %s %s", e.Start.Minute(), e.End.Minute(), e.Availability, e.Class))
	}
	if want := []string{"1-3 drained maintenance", "3-5 down not-responding"}; !slices.Equal(got, want) {
		t.Errorf("got %q; want %q", got, want)
	}
}

type scriptedSource func(model.Poll) error

func (scriptedSource) Name() string { return "events" }

func (s scriptedSource) Poll(_ context.Context, poll model.Poll) (model.Progress, error) {
	return model.Progress{}, s(poll)
}

func TestAFailingSourceKeepsItsCursorAndShowsInVerdictsUntilItAnswers(t *testing.T) {
	s := newSite(t)
	storetest.Must(t, s.Cover(t.Context(), model.SourceNodeEvents))
	poll := func(script scriptedSource) error {
		_, err := s.Poll(t.Context(), pipeline.Source{Source: script, Gives: model.SourceNodeEvents}, noon)
		return err
	}
	down := errors.New("connection refused")
	if err := poll(func(p model.Poll) error { return errors.Join(p.Emit(model.Facts{Cursor: []byte("7")}), down) }); !errors.Is(err, down) {
		t.Fatalf("got %v", err)
	}
	job := storetest.Failed("lab", 1, noon)
	s.learn(ended(job))
	lacksEvents := func() bool {
		return slices.ContainsFunc(s.verdict(job).Unchecked, func(u model.Unchecked) bool { return u.Source == model.SourceNodeEvents })
	}
	if !lacksEvents() {
		t.Error("the verdict does not say that node events were not checked")
	}

	storetest.Must(t, poll(func(p model.Poll) error {
		if string(p.Cursor) != "7" {
			t.Errorf("the cursor is %q", p.Cursor)
		}
		return nil
	}))
	if s.wait(time.Second); lacksEvents() {
		t.Error("the verdict was not revised when the source answered")
	}
}

func TestASurgeOfUnreadableRowsIsAnnouncedOnce(t *testing.T) {
	s := newSite(t)
	for range 2 {
		_, err := s.Poll(t.Context(), pipeline.Source{Source: scriptedSource(func(p model.Poll) error {
			return p.Emit(model.Facts{Skipped: slices.Repeat([]model.Skipped{{File: "sacct", Line: 3, Reason: "odd"}}, 20)})
		})}, noon)
		storetest.Must(t, err)
	}
	sources, _ := s.Cluster().Sources(t.Context())
	changes, _ := s.Cluster().Changes(t.Context(), 0, 10)
	if len(changes) != 1 || sources[0].SurgeSince.IsZero() || sources[0].LastSkip != "sacct:3: odd" {
		t.Errorf("got %+v and %+v", sources, changes)
	}
}
