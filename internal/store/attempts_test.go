package store_test

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"inquest/internal/hostlist"
	"inquest/internal/model"
	"inquest/internal/store"
	"inquest/internal/store/storetest"
)

func TestAttemptsComeBackAsTheyWent(t *testing.T) {
	f := newFixture(t)
	task := storetest.Completed("lab", 18, noon)
	task.Job, task.Family, task.Name, task.Share, task.GPUs = "17_4", 17, "a|b\n'; --\\ ü", 0.25, 2
	element := storetest.Failed("lab", 19, noon)
	element.Job, element.ID = "19[70000]", element.ID.WithPart(70000, element.Start)
	element.Steps = []model.Step{{ID: "19.0", Kind: model.StepLaunched, Exit: model.Exit{Known: true, Signal: 11}}}
	f.put(task, element)
	for _, want := range []model.Attempt{task, element} {
		if diff := cmp.Diff(want, f.entry(want.ID).Attempt); diff != "" {
			t.Error(diff)
		}
	}
}

func TestABatchLargerThanAServersPacketIsStored(t *testing.T) {
	f, attempts := newFixture(t), make([]model.Attempt, 100)
	for i := range attempts {
		attempts[i] = storetest.Failed("lab", int64(i+1), noon)
		attempts[i].Steps = []model.Step{{ID: strings.Repeat("s", 200_000)}}
	}
	f.put(attempts...)
	for i := range attempts {
		if got := f.entry(attempts[i].ID).Attempt; !cmp.Equal(got, attempts[i]) {
			t.Errorf("attempt %d came back changed", i)
		}
	}
}

func TestARepeatChangesNothingAndAFullerRecordCompletesIt(t *testing.T) {
	f := newFixture(t)
	full := storetest.Failed("lab", 1, noon)
	full.Steps = []model.Step{{ID: "1.batch", Kind: model.StepScript}}
	stub := storetest.Failed("lab", 1, noon)
	stub.Name, stub.Output = "", model.OutputPaths{Files: []string{"/guess"}, Guessed: true}
	var got []store.Outcome
	for _, a := range []model.Attempt{stub, stub, full, stub, full} {
		got = append(got, f.put(a)[0].Outcome)
	}
	if want := []store.Outcome{store.Added, store.Unchanged, store.Changed, store.Unchanged, store.Unchanged}; !slices.Equal(got, want) {
		t.Errorf("got %v; want %v", got, want)
	}
	if diff := cmp.Diff(full, f.entry(full.ID).Attempt); diff != "" {
		t.Error(diff)
	}
}

func TestTotalsAndRevisionsFollowTheVerdict(t *testing.T) {
	f := newFixture(t)
	job := storetest.Completed("lab", 1, noon)
	f.put(job, job, storetest.Completed("lab", 2, noon))
	job.WorstStep = model.Exit{Known: true, Code: 3} // the step's record came late
	f.put(job)
	for _, cause := range []model.Cause{model.CauseUnknown, model.CauseUnknown, model.CauseFabric} {
		f.judge(job.ID, cause)
	}
	job.Account = "bio"
	f.put(job)

	if diff := cmp.Diff(map[model.Cause]int64{model.CauseNone: 1, model.CauseFabric: 1}, f.jobsByCause()); diff != "" {
		t.Error(diff)
	}
	changes, err := f.Changes(t.Context(), 0, 10)
	storetest.Must(t, err)
	want := []model.Change{
		{Number: 1, At: noon, Kind: model.ChangeVerdict, Subject: job.ID.String(), Revision: 1},
		{Number: 2, At: noon, Kind: model.ChangeVerdict, Subject: job.ID.String(), Revision: 2},
	}
	if diff := cmp.Diff(want, changes); diff != "" {
		t.Error(diff)
	}
}

func TestAFailedUpdateLeavesNothing(t *testing.T) {
	f := newFixture(t)
	job, refusal := storetest.Completed("lab", 1, noon), errors.New("no")
	err := f.Update(t.Context(), func(tx *store.Tx) error {
		_, err := tx.PutAttempts(t.Context(), []model.Attempt{job})
		tx.LogChange(model.Change{Kind: model.ChangeNode})
		return errors.Join(err, tx.PutState(t.Context(), "cursor", []byte("1")), refusal)
	})
	_, entryErr := f.Entry(t.Context(), job.ID)
	cursor, _ := f.State(t.Context(), "cursor")
	if last, _ := f.LastChange(t.Context()); !errors.Is(err, refusal) || !errors.Is(entryErr, store.ErrNotFound) || cursor != nil || last != 0 {
		t.Errorf("got %v; entry %v, cursor %q, change %d", err, entryErr, cursor, last)
	}
}

func TestFamily(t *testing.T) {
	f := newFixture(t)
	for raw, job := range map[int64]string{17: "17_4", 20: "17_1", 21: "17_10", 170: "170"} {
		a := storetest.Completed("lab", raw, noon)
		if a.Job = job; raw < 100 {
			a.Family = 17
		}
		f.put(a)
	}
	for _, c := range []struct {
		number int64
		suffix string
		want   []int64
	}{{17, "", []int64{17, 20, 21}}, {17, "_1", []int64{20}}, {17, "_4", []int64{17}}, {20, "", []int64{20}}, {20, "_1", nil}} {
		runs, err := f.Family(t.Context(), c.number, c.suffix)
		storetest.Must(t, err)
		var got []int64
		for _, run := range runs {
			got = append(got, run.ID.Raw)
		}
		if slices.Sort(got); !slices.Equal(got, c.want) {
			t.Errorf("%d%s has %v; want %v", c.number, c.suffix, got, c.want)
		}
	}
}

func TestSearchPagesThroughTies(t *testing.T) {
	f := newFixture(t)
	for job := range int64(9) {
		a := storetest.Completed("lab", job+1, noon.Add(time.Duration(job/4)*time.Minute))
		if job%3 == 0 {
			a = storetest.Failed("lab", job+1, a.End)
			a.Nodes, a.User.Name = "n[02-04]", "Alice"
		}
		if f.put(a); !a.Clean() {
			f.judge(a.ID, model.CauseAppError)
		}
	}
	for name, c := range map[string]struct {
		filter store.Filter
		want   []int64
	}{
		"all":      {store.Filter{All: true}, []int64{9, 8, 7, 6, 5, 4, 3, 2, 1}},
		"failures": {store.Filter{}, []int64{7, 4, 1}},
		"node":     {store.Filter{All: true, Nodes: hostlist.NewSet("n03")}, []int64{7, 4, 1}},
		"user":     {store.Filter{All: true, User: "Alice"}, []int64{7, 4, 1}},
		"cause":    {store.Filter{All: true, Cause: model.CauseNone}, []int64{9, 8, 6, 5, 3, 2}},
		"period":   {store.Filter{All: true, Since: noon.Add(time.Minute), Until: noon.Add(2 * time.Minute)}, []int64{8, 7, 6, 5}},
	} {
		var got []int64
		for after, more := (store.Position{}), true; more; more = !after.ID.IsZero() {
			entries, next, err := f.Search(t.Context(), c.filter, after, 2)
			storetest.Must(t, err)
			for _, entry := range entries {
				got = append(got, entry.Attempt.ID.Raw)
			}
			after = next
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v; want %v", name, got, c.want)
		}
	}
}

func TestPruneSparesWhatWasStoredLatelyAndKeepsTheTotals(t *testing.T) {
	f := newFixture(t)
	old, imported := storetest.Failed("lab", 1, noon), storetest.Completed("lab", 2, noon.AddDate(-1, 0, 0))
	f.put(old)
	f.judge(old.ID, model.CauseAppError)
	f.now = noon.AddDate(0, 0, 100)
	f.put(imported)

	pruned, err := f.Prune(t.Context(), f.now.AddDate(0, 0, -90))
	storetest.Must(t, err)
	left, _ := f.Entries(t.Context(), []model.AttemptID{old.ID, imported.ID})
	verdicts, _ := f.Verdicts(t.Context(), []model.AttemptID{old.ID})
	changes, _ := f.Changes(t.Context(), 0, 10)
	if pruned != 1 || len(left) != 1 || left[0].Attempt.ID != imported.ID || len(verdicts)+len(changes) != 0 {
		t.Errorf("pruned %d; left %v, %v, %v", pruned, left, verdicts, changes)
	}
	if got := f.jobsByCause()[model.CauseAppError]; got != 1 {
		t.Errorf("the totals count %d of the pruned; want 1", got)
	}
}
