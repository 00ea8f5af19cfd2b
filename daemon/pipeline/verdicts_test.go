package pipeline_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"inquest/config"
	"inquest/internal/model"
	"inquest/internal/store"
	"inquest/internal/store/storetest"
)

func TestWorkSurvivesARestartAndARepeatRevisesNothing(t *testing.T) {
	s := newSite(t)
	job := storetest.Failed("lab", 1, noon)
	s.files[job.Output.Files[0]] = missingLibrary
	_, err := s.Ingest(t.Context(), "test", ended(job))
	storetest.Must(t, err)

	s.startOn(s.Cluster())
	s.wait(0)
	if got := s.learn(ended(job)); got.Unchanged != 1 {
		t.Errorf("the repeat gave %+v", got)
	}
	s.expect(job, model.CauseEnvironment, 1)
	if len(s.requests) != 1 {
		t.Errorf("the output was read %d times", len(s.requests))
	}
}

func TestOutputOnAHungMountIsReadWhenItAnswers(t *testing.T) {
	s := newSite(t)
	job := storetest.Failed("lab", 1, noon)
	s.files[job.Output.Files[0]], s.hanging = missingLibrary, true
	s.learn(ended(job))
	s.wait(time.Minute)
	s.expect(job, model.CauseUnknown, 1)

	s.hanging = false
	s.wait(time.Minute)
	s.expect(job, model.CauseEnvironment, 2)
}

func TestTheControllersPathWinsWhicheverComesFirst(t *testing.T) {
	for _, controllerFirst := range []bool{true, false} {
		s := newSite(t)
		recorded, shown := storetest.Failed("lab", 1, noon), storetest.Failed("lab", 1, noon)
		recorded.Output.Guessed, shown.Output.Files = true, []string{"/scratch/run.log"}
		s.files["/scratch/run.log"] = missingLibrary
		live, forgotten := model.Facts{Live: &model.LiveJobs{Attempts: []model.Attempt{shown}}}, model.Facts{Live: &model.LiveJobs{}}
		order := []model.Facts{ended(recorded), live}
		if controllerFirst {
			order = []model.Facts{live, forgotten, ended(recorded)}
		}
		for _, facts := range order {
			s.learn(facts)
		}
		if got := s.verdict(recorded).Cause; got != model.CauseEnvironment {
			t.Errorf("controller first: %v: got %s", controllerFirst, got)
		}
	}
}

func TestALateEventNamesTheSuspectAndAdviceFollowsTheNode(t *testing.T) {
	s := newSite(t)
	job := lostNode(1, noon)
	s.learn(ended(job))
	s.learn(model.Facts{NodeEvents: []model.NodeEvent{
		{Node: "n02", Start: noon, End: noon.Add(time.Minute), Availability: model.NodeDown, Reason: "Not responding", Class: model.ReasonNotResponding},
	}})
	excludes := func() bool {
		return slices.ContainsFunc(s.verdict(job).Advice, func(a model.Advice) bool { return strings.Contains(a.Command, "--exclude") })
	}
	if got := s.verdict(job); got.Suspects != "n02" || !excludes() {
		t.Fatalf("got suspects %q and advice %v", got.Suspects, got.Advice)
	}
	s.wait(3 * time.Hour)
	s.learn(nodesAt(s.clock(), model.Node{Name: "n02", Availability: model.NodeDrained, Reason: "bad DIMM"}))
	if excludes() {
		t.Error("it still says to exclude a node that is drained")
	}
}

func TestMaintenanceMayBeDeclaredAfterwardsAndWithdrawn(t *testing.T) {
	s := newSite(t)
	job := lostNode(1, noon)
	s.learn(ended(job))
	window := config.MaintenanceWindow{Name: "power work", Start: noon.Add(-time.Minute), End: noon.Add(time.Hour)}
	for _, c := range []struct {
		windows []config.MaintenanceWindow
		want    model.Blame
	}{{[]config.MaintenanceWindow{window}, model.BlameNone}, {nil, model.BlameSystem}} {
		storetest.Must(t, s.DeclareMaintenance(t.Context(), config.Maintenance{Windows: c.windows}))
		if s.wait(time.Hour); s.verdict(job).Blame != c.want {
			t.Errorf("with %d windows the blame is %s; want %s", len(c.windows), s.verdict(job).Blame, c.want)
		}
	}
}

func TestAttemptsAreNumberedInAnyOrderAndAReusedIDBeginsAgain(t *testing.T) {
	s := newSite(t)
	first, second, stranger := lostNode(7, noon), lostNode(7, noon.Add(time.Hour)), lostNode(7, noon.AddDate(0, 2, 0))
	for _, a := range []model.Attempt{stranger, second, first} {
		s.learn(ended(a))
	}
	if got := []int{s.verdict(first).Attempt, s.verdict(second).Attempt, s.verdict(stranger).Attempt}; !slices.Equal(got, []int{1, 2, 1}) {
		t.Errorf("the attempts are numbered %v", got)
	}
	if last := s.requests[len(s.requests)-1]; !last.NextStart.Equal(second.Start) {
		t.Errorf("the reader was told that the next attempt began at %v", last.NextStart)
	}
}

func TestOnlyWatchedAttemptsAreCountedOnceTheyHaveSettled(t *testing.T) {
	s := newSite(t)
	var counted []string
	count := func() {
		storetest.Must(t, s.Count(func(e *store.Entry) { counted = append(counted, e.Attempt.Job) }).Exhaust(t.Context()))
	}
	watched := storetest.Failed("lab", 3, noon)
	s.learn(ended(storetest.Failed("lab", 1, noon.Add(-time.Hour)), watched))
	s.learn(model.Facts{Attempts: []model.Attempt{storetest.Failed("lab", 2, noon)}, Backfill: true})
	if count(); len(counted) != 0 {
		t.Errorf("counted %v before they had settled", counted)
	}
	for range 2 {
		s.wait(5 * time.Minute)
		s.learn(ended(watched))
		count()
	}
	if !slices.Equal(counted, []string{"3"}) {
		t.Errorf("counted %v; want only job 3", counted)
	}
}

func TestAHugeArrayIsSampled(t *testing.T) {
	s := newSite(t)
	var tasks []model.Attempt
	for raw := range int64(600) {
		task := storetest.Failed("lab", 100+raw, noon.Add(-time.Hour))
		task.Job, task.Family = "9_"+task.Job, 9
		tasks = append(tasks, task)
	}
	s.learn(ended(tasks...))
	if len(s.requests) != 502 {
		t.Errorf("read %d of 600; want the first 500, and one in 50 of the rest", len(s.requests))
	}
}
