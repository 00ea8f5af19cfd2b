package store_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"inquest/internal/hostlist"
	"inquest/internal/model"
	"inquest/internal/store"
	"inquest/internal/store/storetest"
)

// summed is all that the cache of summaries answers for one period.
type summed struct {
	Summary  store.Summary
	Failures []store.SystemFailure
	Nodes    store.NodeUsage
}

func sumUp(t *testing.T, c *store.Cluster, since, until time.Time) (s summed) {
	t.Helper()
	var err error
	s.Summary, err = c.Summary(t.Context(), since, until, "")
	storetest.Must(t, err)
	s.Failures, err = c.SystemFailures(t.Context(), since, until)
	storetest.Must(t, err)
	s.Nodes, err = c.NodeUsage(t.Context(), since, until, nil)
	storetest.Must(t, err)
	return s
}

func putJudged(t *testing.T, c *store.Cluster, a model.Attempt, blame model.Blame, outputRead bool) {
	t.Helper()
	storetest.Must(t, c.Update(t.Context(), func(tx *store.Tx) error {
		if _, err := tx.PutAttempts(t.Context(), []model.Attempt{a}); err != nil || a.Clean() {
			return err
		}
		entry, err := tx.Entry(t.Context(), a.ID)
		if err != nil {
			return err
		}
		verdict := model.Verdict{ID: a.ID, Corroborated: blame == model.BlameSystem, Judgement: model.Judgement{Cause: model.CauseHardware, Blame: blame, Suspects: "n01"}}
		return tx.PutVerdicts(t.Context(), []store.Judged{{Entry: &entry, Verdict: verdict, Symptom: model.Symptom{OutputRead: outputRead}}})
	}))
}

func TestSummariesAreTheSameWithAndWithoutTheCache(t *testing.T) {
	now, zone := storetest.Noon, time.FixedZone("", 5*3600+1800)
	s := storetest.Open(t, storetest.Location(t), func() time.Time { return now })
	cached, plain := storetest.Cluster(t, s, "cached"), storetest.Cluster(t, s, "plain")
	random := rand.New(rand.NewPCG(1, 2))
	moment := func() time.Time { return storetest.Noon.Add(-time.Duration(random.IntN(5*86400)) * time.Second) }
	compare := func(since, until time.Time) {
		t.Helper()
		if diff := cmp.Diff(sumUp(t, plain, since, until), sumUp(t, cached, since, until),
			cmpopts.EquateApprox(0, 1e-6), cmpopts.EquateEmpty(), cmpopts.IgnoreFields(model.AttemptID{}, "Cluster")); diff != "" {
			t.Fatalf("from %v until %v (-plain +cached):\n%s", since, until, diff)
		}
	}
	ends := map[int64]time.Time{}
	for range 60 { // new attempts and revisions, at any time of the history
		job := random.Int64N(25) + 1
		if ends[job].IsZero() {
			ends[job] = moment()
		}
		blame, read := []model.Blame{model.BlameSystem, model.BlameUser}[random.IntN(2)], random.IntN(2) == 0
		for _, c := range []*store.Cluster{cached, plain} {
			a := storetest.Failed(c.Name(), job, ends[job])
			if job%3 == 0 {
				a = storetest.Completed(c.Name(), job, ends[job])
			}
			a.Nodes, a.NodeCount, a.Partition = fmt.Sprintf("n[01-%02d]", job), int(job), fmt.Sprint("p", job%2)
			putJudged(t, c, a, blame, read)
		}
		compare(time.Time{}, time.Time{})
		storetest.Must(t, cached.Summarize(t.Context(), zone))
		compare(moment(), storetest.Noon.Add(-time.Duration(random.IntN(48))*time.Hour))
	}
	now = now.Add(time.Hour)
	for _, c := range []*store.Cluster{cached, plain} {
		_, err := c.Prune(t.Context(), now)
		storetest.Must(t, err)
	}
	compare(time.Time{}, time.Time{})
}

func TestASummaryCountsTimeBySizeAndNode(t *testing.T) {
	c := storetest.Cluster(t, storetest.Open(t, storetest.Location(t), func() time.Time { return storetest.Noon }), "lab")
	a := storetest.Failed("lab", 1, storetest.Noon.Add(-48*time.Hour))
	a.Nodes, a.NodeCount, a.Share, a.GPUs, a.Billing = "n[01-03]", 3, 0.5, 2, 7
	putJudged(t, c, a, model.BlameSystem, false)
	putJudged(t, c, storetest.Completed("lab", 2, storetest.Noon), "", false)
	storetest.Must(t, c.Summarize(t.Context(), time.UTC))

	got := sumUp(t, c, time.Time{}, storetest.Noon)
	usage := store.Usage{Jobs: 1, Tasks: 1, RunSeconds: 3600, NodeSeconds: 5400, WholeNodeSeconds: 10800, GPUSeconds: 7200}
	group := store.Group{Account: "physics", Partition: "batch", Size: 4, Cause: model.CauseHardware, Blame: model.BlameSystem, Unread: true}
	if diff := cmp.Diff(store.Summary{group: &usage}, got.Summary); diff != "" {
		t.Error(diff)
	}
	if f := got.Failures; len(f) != 1 || f[0].ID != a.ID || f[0].Usage != usage || f[0].Billing != 7 || !f[0].Corroborated || f[0].Suspects != "n01" {
		t.Errorf("the system's failures are %+v", f)
	}
	nodes, err := c.NodeUsage(t.Context(), time.Time{}, time.Time{}, hostlist.NewSet("n01"))
	storetest.Must(t, err)
	want := store.NodeUsage{"batch": {
		Nodes: map[string]*store.NodeWork{"n01": {Jobs: 2, Failures: 1, Seconds: 7200}}, All: store.NodeWork{Jobs: 4, Failures: 3, Seconds: 14400},
	}}
	if diff := cmp.Diff(want, nodes); diff != "" {
		t.Error(diff)
	}
}
