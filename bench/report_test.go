//go:build bench

package bench

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"inquest/e2e/rig"
	"inquest/internal/model"
	"inquest/internal/store"
	"inquest/internal/store/storetest"
)

// BenchmarkYear times a year's report and a node's record, each as a whole command, with ten million jobs stored.
func BenchmarkYear(b *testing.B) {
	db := filepath.Join(rig.Dir(b), "inquest.db")
	storeYear(b, db, scaled(10_000_000))
	since := time.Now().AddDate(0, 0, -364).Format("2006-01-02T15:04")
	for name, args := range map[string][]string{
		"report":    {"report", "--since", since},
		"partition": {"report", "--since", since, "--partition", "p1", "--section", "reliability"},
		"account":   {"report", "--since", since, "--account", "proj7", "--section", "trend", "--by", "week"},
		"node":      {"nodes", nodeName(17)},
		"suspects":  {"nodes", "--suspect"},
	} {
		var took []float64
		for range 5 {
			began := time.Now()
			storetest.Must(b, rig.Host(b).Inquest(append(args, "--db", db)...).Err())
			took = append(took, time.Since(began).Seconds())
		}
		slices.Sort(took)
		b.ReportMetric(took[len(took)/2], name+"-s")
	}
}

// storeYear writes the jobs and their verdicts straight into a store, since judging them is not what is timed.
// They are of 200 accounts and four partitions. A node dies under one job in 200, and is out for some hours.
func storeYear(b *testing.B, db string, jobs int) {
	const perUpdate = 20_000
	s, random := storetest.Open(b, db, time.Now), rand.New(rand.NewPCG(3, 4))
	cluster, now, every := storetest.Cluster(b, s, siteName), time.Now(), 365*24*time.Hour/time.Duration(jobs)
	var attempts []model.Attempt
	var events []model.NodeEvent
	flush := func() {
		storetest.Must(b, cluster.Update(b.Context(), func(tx *store.Tx) error { return putJudged(b, tx, attempts, events) }))
		attempts, events = nil, nil
	}
	storetest.Must(b, s.Load(b.Context(), func() error {
		for j := range history(jobs, now) {
			end := now.Add(time.Duration(j.id-firstJob-jobs) * every).Truncate(time.Second).UTC()
			a := storetest.Completed(siteName, int64(j.id), end)
			a.Start, a.Ending, a.NodeCount, a.Billing = end.Add(j.start.Sub(j.end)), j.ending, j.nodes, 16*j.nodes
			a.User.Name, a.Account, a.Partition = fmt.Sprint("user", j.user), fmt.Sprint("proj", j.user/10), fmt.Sprint("p", j.firstNode*4/siteNodes)
			a.Nodes = fmt.Sprintf("nid[%06d-%06d]", j.firstNode, j.firstNode+j.nodes-1)
			if random.IntN(200) == 0 {
				a.Ending, a.FailedNode = model.EndingNodeLost, nodeName(j.firstNode)
				events = append(events, model.NodeEvent{Node: a.FailedNode, Start: end, End: end.Add(3 * time.Hour), Availability: model.NodeDown, Class: model.ReasonNotResponding})
			}
			if attempts = append(attempts, a); len(attempts) == perUpdate {
				flush()
			}
		}
		flush()
		return nil
	}))
	nodes := make([]model.Node, siteNodes)
	for i := range nodes {
		nodes[i] = model.Node{Name: nodeName(i), Availability: model.NodeInService, Partitions: []string{fmt.Sprint("p", i*4/siteNodes)}}
	}
	storetest.Must(b, cluster.Update(b.Context(), func(tx *store.Tx) error { return tx.PutNodes(b.Context(), nodes) }))
	began := time.Now()
	storetest.Must(b, cluster.Summarize(b.Context(), time.Local))
	b.ReportMetric(time.Since(began).Seconds()*1e6/float64(jobs), "summarize-µs/job")
	storetest.Must(b, s.Close())
}

func putJudged(b *testing.B, tx *store.Tx, attempts []model.Attempt, events []model.NodeEvent) error {
	causes := map[model.Ending]model.Cause{
		model.EndingFailed: model.CauseAppError, model.EndingCancelled: model.CauseCancelled, model.EndingTimeLimit: model.CauseTimeLimit,
		model.EndingMemoryLimit: model.CauseMemoryLimit, model.EndingNodeLost: model.CauseNodeFailure,
	}
	var judged []store.Judged
	for _, a := range attempts {
		if cause, failed := causes[a.Ending]; failed {
			verdict := model.Verdict{ID: a.ID, Corroborated: a.FailedNode != "", Judgement: model.Judgement{Cause: cause, Blame: cause.Blame(), Suspects: a.FailedNode}}
			judged = append(judged, store.Judged{Entry: &store.Entry{Attempt: a}, Verdict: verdict})
		}
	}
	if _, err := tx.PutAttempts(b.Context(), attempts); err != nil {
		return err
	}
	if _, _, err := tx.PutNodeEvents(b.Context(), events); err != nil {
		return err
	}
	return tx.PutVerdicts(b.Context(), judged)
}

// BenchmarkScrape counts the series of a scrape at 20,000 nodes, 2,000 of them down.
func BenchmarkScrape(b *testing.B) {
	const down, mostSeries = 2000, 10_000
	site, db := newLargeSite(b), filepath.Join(rig.Dir(b), "inquest.db")
	site.load(db, history(scaled(100_000), time.Now()))
	site.loseNodes(down)
	daemon := site.serve("", "--db", db)
	rig.Eventually(b, "the nodes to be down", func() error {
		if got := sum(b, daemon, "inquest_nodes_unavailable"); got != down {
			return fmt.Errorf("%v are", got)
		}
		return nil
	})
	took, err := fetch(daemon, "/metrics")
	storetest.Must(b, err)
	_, page, err := daemon.Get("/metrics")
	storetest.Must(b, err)
	series := strings.Count(page, "\n") - strings.Count("\n"+page, "\n#")
	if series >= mostSeries {
		b.Errorf("a scrape has %d series", series)
	}
	b.ReportMetric(float64(series), "series")
	b.ReportMetric(took.Seconds(), "scrape-s")
}
