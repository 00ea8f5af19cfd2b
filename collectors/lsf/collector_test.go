package lsf

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"inquest/collectors/lsf/lsftest"
	"inquest/config"
	"inquest/internal/command"
	"inquest/internal/follow"
	"inquest/internal/model"
)

// newSite returns an installation that is known by LSF_ENVDIR alone.
func newSite(t *testing.T, settings ...string) *lsftest.Site {
	t.Helper()
	site := lsftest.New(t, "east", settings...)
	t.Setenv("LSF_ENVDIR", site.EnvDir)
	t.Setenv("PATH", t.TempDir())
	return site
}

func newCollector() *Collector {
	c := New(config.LSF{}, command.System{})
	c.now, c.zone = func() time.Time { return minute(30) }, time.UTC
	return c
}

// watcher polls one source as a daemon that is restarted every time.
type watcher struct {
	t          *testing.T
	name       string
	since      time.Time
	cursor     []byte
	facts      model.Facts
	backfilled []string
}

func (w *watcher) poll(emitErr error) (model.Progress, error) {
	sources := newCollector().Sources("c")
	source := sources[slices.IndexFunc(sources, func(s model.Source) bool { return s.Name() == w.name })]
	return source.Poll(w.t.Context(), model.Poll{Now: minute(30), Since: w.since, Cursor: w.cursor, Emit: func(batch model.Facts) error {
		if emitErr != nil {
			return emitErr
		}
		if merge(&w.facts, batch); batch.Cursor != nil {
			w.cursor = batch.Cursor
		}
		if batch.Backfill {
			w.backfilled = append(w.backfilled, jobsOf(batch.Attempts)...)
		}
		return nil
	}})
}

func (w *watcher) mustPoll() model.Progress {
	w.t.Helper()
	progress, err := w.poll(nil)
	if err != nil {
		w.t.Fatal(err)
	}
	return progress
}

func jobsOf(attempts []model.Attempt) (jobs []string) {
	for _, attempt := range attempts {
		jobs = append(jobs, attempt.Job)
	}
	return jobs
}

func endedAt(id int64, end time.Time) string {
	job := sampleJob(id)
	job.Start, job.End = end.Add(-time.Minute), end
	return job.Record()
}

func TestDiscovery(t *testing.T) {
	t.Setenv("LSF_ENVDIR", t.TempDir())
	same(t, "found without lsf.conf", Found(config.LSF{}), false)

	site := newSite(t, "LSF_UNIT_FOR_LIMITS=MB # as installed")
	site.Write(filepath.Join(site.EnvDir, "lsbatch/east/configdir/lsb.params"), "Begin Parameters\nRESOURCE_RESERVE_PER_TASK = Y\n")
	same(t, "found", Found(config.LSF{}), true)
	same(t, "found though disabled", Found(config.LSF{Enabled: new(false)}), false)
	c := newCollector()
	name, err := c.ClusterName(t.Context())
	same(t, "name", fmt.Sprint(name, err), "east<nil>")
	same(t, "sources without commands", len(c.Sources("c")), 2)
	same(t, "advice", c.Dialect().AskMemory(&model.Attempt{NodeCount: 1, CPUs: 2}, gigabyte), "-M 512 -R 'rusage[mem=512]'")

	site.Write(filepath.Join(site.LogDir, "../../west/logdir/lsb.acct"), "")
	if _, err := newCollector().ClusterName(t.Context()); err == nil || !strings.Contains(err.Error(), "east, west") {
		t.Errorf("two clusters gave %v", err)
	}
	site.Answer("bhosts", "-w", "")
	site.Answer("lsid", "", "IBM Spectrum LSF 10.1\n\nMy cluster name is west\nMy master name is m1\n")
	name, err = newCollector().ClusterName(t.Context())
	same(t, "name from lsid", fmt.Sprint(name, err), "west<nil>")
}

func TestFollowJobs(t *testing.T) {
	site := newSite(t)
	site.Append("lsb.acct", endedAt(1, minute(-90))+endedAt(2, minute(1)))
	site.Rotate("lsb.acct")
	last := endedAt(5, minute(32))
	site.Append("lsb.acct", endedAt(3, minute(2))+endedAt(4, minute(31))+last[:100])
	w := &watcher{t: t, name: "lsf-jobs", since: minute(-60)}
	full := errors.New("the disk is full")
	if _, err := w.poll(full); !errors.Is(err, full) {
		t.Errorf("a failed Emit gave %v", err)
	}
	same(t, "progress", w.mustPoll(), model.Progress{Backfilled: 1})
	same(t, "backfill", w.backfilled, []string{"2", "3"})

	site.Append("lsb.acct", last[100:]+"\"JOB_FINISH\" \"10.108\" 1788440000 6\n")
	site.Rotate("lsb.acct")
	site.Append("lsb.acct", endedAt(7, minute(33)))
	w.since = minute(40) // the daemon was stopped for longer than it backfills
	w.mustPoll()
	w.mustPoll()
	same(t, "jobs", jobsOf(w.facts.Attempts), []string{"2", "3", "4", "5", "7"})
	same(t, "skipped", w.facts.Skipped, []model.Skipped{{File: site.LogDir + "/lsb.acct.1", Line: 4, Reason: "userId: record ends early"}})

	w.since, w.facts = minute(-120), model.Facts{}
	w.mustPoll()
	same(t, "a longer backfill", jobsOf(w.facts.Attempts), []string{"1", "2", "3", "4", "5", "7"})
}

func TestARotatedLogThatWasDeletedUnreadIsAGap(t *testing.T) {
	site := newSite(t)
	site.Append("lsb.acct", endedAt(1, minute(1)))
	w := &watcher{t: t, name: "lsf-jobs", since: minute(-60)}
	w.mustPoll()
	site.Append("lsb.acct", endedAt(2, minute(2)))
	site.Rotate("lsb.acct")
	site.Append("lsb.acct", endedAt(3, minute(3)))
	site.Rotate("lsb.acct")
	site.Append("lsb.acct", endedAt(4, minute(4)))
	same(t, "removal", os.Remove(site.LogDir+"/lsb.acct.2"), nil)
	for range 4 {
		w.mustPoll()
	}
	same(t, "jobs", jobsOf(w.facts.Attempts), []string{"1", "3", "4"})
	if gaps := w.facts.Skipped; len(gaps) != 1 || !gaps[0].Gap || !strings.Contains(gaps[0].Reason, "between 2026-09-03T12:01:00Z and 2026-09-03T12:04:00Z") {
		t.Errorf("reported %+v", gaps)
	}
}

func TestAMissingLogIsAProblem(t *testing.T) {
	site := newSite(t)
	if err := os.Remove(filepath.Join(site.LogDir, "lsb.acct")); err != nil {
		t.Fatal(err)
	}
	w := &watcher{t: t, name: "lsf-jobs"}
	w.mustPoll()
	same(t, "blind", w.mustPoll().Blind, site.LogDir+"/lsb.acct does not exist")
}

func TestFollowEventsThroughASwitch(t *testing.T) {
	site := newSite(t)
	carried := lsftest.Close(minute(1), "h1", "disk") + lsftest.Close(minute(2), "h2", "")
	site.Append("lsb.events", carried+lsftest.Open(minute(3), "h2")+lsftest.Start(minute(3), 7, "h3")+lsftest.Status(minute(4), 7, statusUnknown))
	w := &watcher{t: t, name: "lsf-events", since: noon}
	w.mustPoll()
	site.Rotate("lsb.events")
	site.Append("lsb.events", "#200\n"+carried+lsftest.Status(minute(8), 7, statusExit)+lsftest.Open(minute(9), "h1"))
	w.mustPoll()
	same(t, "events", periods(w.facts.NodeEvents),
		[]string{"h1 12:01-12:09 drained other", "h2 12:02-12:03 drained other", "h3 12:04-12:08 down not-responding"})
}

func TestCommands(t *testing.T) {
	site := newSite(t)
	site.Answer("bhosts", "-w", lsftest.Hosts("h1", "closed_Adm", "h2", "ok"))
	site.Answer("bhosts", "-l", lsftest.ClosedHost("h1", "new DIMM"))
	site.Answer("bjobs", "-X", runningJob)
	hosts, live := &watcher{t: t, name: "lsf-hosts"}, &watcher{t: t, name: "lsf-live"}
	hosts.mustPoll()
	live.mustPoll()
	same(t, "reason", hosts.facts.Nodes.Nodes[0].Reason, "new DIMM")
	same(t, "running", jobsOf(live.facts.Live.Attempts), []string{"8[2]"})

	site.Answer("bjobs", "-X", "No running job found\n")
	live.mustPoll()
	same(t, "running at last", len(live.facts.Live.Attempts), 0)
	site.Answer("bhosts", "-w", "LSF is down. Please wait ...\n")
	if _, err := hosts.poll(nil); err == nil || !strings.Contains(err.Error(), "LSF is down") {
		t.Errorf("an LSF that is down gave %v", err)
	}
}

func TestFindJob(t *testing.T) {
	site := newSite(t)
	requeued := lsftest.Job{ID: 7, Submit: noon, Start: minute(1), End: minute(2), Hosts: []string{"h1"}, Reason: lsftest.Requeue}
	site.Append("lsb.acct", endedAt(7, minute(-9000))+requeued.Record()+readFile(t, "testdata/lsb.acct"))
	site.Rotate("lsb.acct")
	requeued.Start, requeued.End, requeued.Reason = minute(3), minute(4), lsftest.Zombie
	site.Append("lsb.acct", requeued.Record()+endedAt(77, minute(5)))
	site.Append("lsb.events", lsftest.Close(minute(5), "h1", "dead")+lsftest.Close(minute(5), "h2", "other"))
	finder := newCollector().Finder("c")
	for job, want := range map[string][]string{
		"7": {"7", "7"}, "5008": {"5008[17]"}, "5008[1]": nil, "5010[25]": {"5010[21-40]"}, "5010[21-40]": {"5010[21-40]"},
		"9": nil, "7_1": nil,
	} {
		facts, _, err := finder.FindJob(t.Context(), job)
		same(t, job, fmt.Sprint(jobsOf(facts.Attempts), err), fmt.Sprint(want, nil))
	}
	facts, unchecked, _ := finder.FindJob(t.Context(), "7")
	same(t, "events", periods(facts.NodeEvents), []string{"h1 12:05- drained other"})
	same(t, "unchecked", unchecked, []model.Unchecked{{Source: model.SourceNodeEvents, Reason: "bhosts: it is not installed here"}})
	if _, _, err := finder.FindJob(t.Context(), "5099"); err == nil || !strings.Contains(err.Error(), "damaged") {
		t.Errorf("a damaged record gave %v", err)
	}
}

func TestFindJobWithoutTheLog(t *testing.T) {
	site := newSite(t)
	if err := os.Remove(filepath.Join(site.LogDir, "lsb.acct")); err != nil {
		t.Fatal(err)
	}
	site.Answer("bhosts", "-w", lsftest.Hosts("h1", "ok", "h9", "ok"))
	site.Answer("bjobs", "-X", strings.Replace(runningJob, `"RUN"`, `"EXIT","EXIT_CODE":"130","EXIT_REASON":"TERM_MEMLIMIT: job killed"`, 1))
	facts, unchecked, err := newCollector().Finder("c").FindJob(t.Context(), "8[2]")
	if err != nil || len(facts.Attempts) != 1 || len(unchecked) != 1 {
		t.Fatal(facts, unchecked, err)
	}
	same(t, "attempt", fmt.Sprintln(facts.Attempts[0].Ending, facts.Attempts[0].Exit.Code, len(facts.Nodes.Nodes)), "memory-limit 130 1\n")
}

func TestSearchSeesEachRecordOnceAndStopsEarly(t *testing.T) {
	site := newSite(t)
	for id := range int64(50) {
		site.Append("lsb.acct", endedAt(id+1, minute(int(id))))
	}
	for limit, want := range map[time.Time][2]int{{}: {50, 50}, minute(40): {10, 20}} {
		visits, seen := 0, map[string]bool{}
		s := search{budget: 1 << 20, window: 2000, needles: [][]byte{finishMarker}}
		s.visit = func(record follow.Record) { visits, seen[string(record.Text)] = visits+1, true }
		s.enough = func(reached time.Time) bool { return reached.Before(limit) }
		err := s.run(t.Context(), filepath.Join(site.LogDir, "lsb.acct"))
		if err != nil || visits != len(seen) || visits < want[0] || visits > want[1] {
			t.Errorf("back to %v: %d visits of %d records, %v", limit, visits, len(seen), err)
		}
	}
}

func TestEarlierRuns(t *testing.T) {
	site := newSite(t)
	for id := range int64(9) {
		job := sampleJob(id + 1)
		job.End, job.PeakKB = minute(int(id)), 1024
		switch id {
		case 8:
			job.Exit = 1
		case 7:
			job.User = "user8"
		}
		site.Append("lsb.acct", job.Record())
	}
	runs, err := newCollector().Finder("c").EarlierRuns(t.Context(), []model.Attempt{{Name: "solve", User: model.Actor{Name: "user7"}}})
	same(t, "runs", fmt.Sprint(jobsOf(runs), err), "[7 6 5 4 3] <nil>")
}

func TestCheck(t *testing.T) {
	site := newSite(t, "LSB_STDOUT_DIRECT=Y")
	statuses := func() (all []model.CheckStatus) {
		for _, result := range newCollector().Check(t.Context()) {
			all = append(all, result.Status)
		}
		return all
	}
	site.Append("lsb.acct", endedAt(1, noon))
	same(t, "files alone", fmt.Sprint(statuses()), "[ok ok ok hint hint]")
	site.Append("lsb.acct", "nonsense\n")
	site.Answer("bhosts", "-w", "nonsense")
	site.Answer("bjobs", "-X", runningJob)
	same(t, "some damage", fmt.Sprint(statuses()), "[ok warning ok failed ok]")
	t.Setenv("LSF_ENVDIR", t.TempDir())
	same(t, "no lsf.conf", fmt.Sprint(statuses()), "[failed failed warning hint hint]")
}
