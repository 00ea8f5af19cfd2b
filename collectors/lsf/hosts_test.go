package lsf

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"inquest/collectors/lsf/lsftest"
	"inquest/config"
	"inquest/internal/model"
)

// periods keeps the latest version of each event, as the store does.
func periods(events []model.NodeEvent) []string {
	last := map[string]string{}
	for _, e := range events {
		key, end := e.Node+" "+e.Start.Format("15:04"), ""
		if !e.End.IsZero() {
			end = e.End.Format("15:04")
		}
		last[key] = fmt.Sprintf("%s-%s %s %s", key, end, e.Availability, e.Class)
	}
	return slices.Sorted(maps.Values(last))
}

func TestEventFilesInAnyOrder(t *testing.T) {
	older := "#1788436800\n" + lsftest.Close(minute(1), "h1", "NHC: no link") + lsftest.Close(minute(2), "h2", "") +
		lsftest.Start(minute(3), 7, "h3", "h4") + lsftest.Status(minute(4), 7, statusUnknown) + lsftest.Status(minute(5), 7, 4)
	newer := "#80\n" + lsftest.Close(minute(2), "h2", "") + lsftest.Open(minute(6), "h1") + lsftest.Close(minute(7), "h2", "disk")
	want := []string{
		"h1 12:01-12:06 drained health-check", "h2 12:02-12:07 drained other", "h2 12:07- drained other",
		"h3 12:04-12:05 down not-responding",
	}
	same(t, "in order", periods(imported(t, config.LSF{}, older, newer).NodeEvents), want)
	same(t, "reversed", periods(imported(t, config.LSF{}, newer, older).NodeEvents), want)
}

func TestHostListings(t *testing.T) {
	narrow := "HOST_NAME  STATUS  JL/U  MAX  NJOBS\nh1 closed - 4 4\nh2 closed - 4 0\ncompute-node-00001 ok - 4 0\n"
	for text, want := range map[string]string{
		"$ bhosts -w\n" + lsftest.Hosts("h1", "ok", "h2", "closed_Full", "h3", "unavail", "h4", "unreach", "h5", "closed_Adm",
			"h6", "closed_LIM", "lost_and_found", "closed_Adm"): "h1 in-service, h2 in-service, h3 down not-responding, " +
			"h4 down not-responding, h5 drained other, h6 drained other",
		lsftest.ClosedHost("h1", "NHC: x") + lsftest.ClosedHost("h2", "y"):                                "h1 drained health-check, h2 drained other",
		`{"COMMAND":"bhosts","HOSTS":1,"RECORDS":[{"HOST_NAME":"h1","STATUS":"closed_Adm","NJOBS":"2"}]}`: "h1 draining other",
		"host_name;status;max;comments\r\n;;;\r\nh1;closed_Adm;4;failed health check\r\n":                 "h1 drained health-check",
		"HOST_NAME\u00a0STATUS MAX COMMENTS\nh1\u00a0closed_Adm 4 failed health check\n":                  "h1 drained health-check",
		narrow: "h1 in-service, line 3 skipped, line 4 skipped",
	} {
		facts := imported(t, config.LSF{}, text)
		var got []string
		for _, node := range facts.Nodes.Nodes {
			got = append(got, strings.TrimSpace(fmt.Sprint(node.Name, " ", node.Availability, " ", node.Class)))
		}
		for _, skipped := range facts.Skipped {
			got = append(got, fmt.Sprintf("line %d skipped", skipped.Line))
		}
		same(t, text, strings.Join(got, ", "), want)
		same(t, "partial", facts.Nodes.Partial, len(facts.Skipped) > 0)
	}
}

func TestClock(t *testing.T) {
	now := time.Date(2026, 1, 2, 8, 0, 0, 0, time.FixedZone("", 3600))
	for text, want := range map[string]string{
		"Dec 28 19:56 L": "2025-12-28 18:56:00", "Jan  2 07:00": "2026-01-02 06:00:00",
		"Mar  1 10:20:30 2024 L": "2024-03-01 09:20:30", "-": "0001-01-01 00:00:00",
	} {
		got, err := parseClock(text, now)
		same(t, text, fmt.Sprint(got.Format(time.DateTime), err), want+"<nil>")
	}
}

const runningJob = `{"COMMAND":"bjobs","JOBS":1,"RECORDS":[{"JOBID":"8","JOBINDEX":"2","STAT":"RUN","USER":"user7",
"EXEC_HOST":"4*h1:2*h2","SUBMIT_TIME":"Sep  3 11:00:05 2026","START_TIME":"Sep  3 12:00:00 2026",
"FINISH_TIME":"Sep  4 12:00 L","MAX_MEM":"1.5 Gbytes","SUB_CWD":"$HOME/a","OUTPUT_FILE":"o.%J.%I"}]}`

func TestARunningJobKeepsItsIDWhenItEnds(t *testing.T) {
	facts, err := parseJobs(runningJob, "c", limitPolicy{}, minute(5))
	if err != nil || len(facts.Attempts) != 1 {
		t.Fatal(facts, err)
	}
	a := facts.Attempts[0]
	same(t, "attempt", fmt.Sprintln(a.Job, a.State, a.Ending, a.Nodes, a.CPUs, a.Memory.Peak, a.Output.Files, a.End.IsZero()),
		"8[2] RUN unfinished h[1-2] 6 1610612736 [~/a/o.8.2] true\n")
	ended := lsftest.Job{ID: 8, Index: 2, Submit: minute(-60).Add(5 * time.Second), Start: noon, End: minute(9)}
	same(t, "id", a.ID, attemptOf(t, config.LSF{}, ended.Record()).ID)
}

func FuzzParseJobs(f *testing.F) {
	f.Add(runningJob)
	f.Fuzz(func(t *testing.T, text string) {
		facts, _ := parseJobs(text, "c", limitPolicy{}, noon)
		for _, a := range facts.Attempts {
			if a.Memory.Peak < 0 || a.Scheduler != model.LSF {
				t.Fatalf("%+v", a)
			}
		}
	})
}

func TestDialect(t *testing.T) {
	attempt := &model.Attempt{NodeCount: 2, CPUs: 8}
	perTask := policyFor("MB")
	perTask.perTask = true
	for policy, want := range map[limitPolicy]string{
		{}:              "-M 6GB -R 'rusage[mem=6GB]'",
		policyFor(""):   "-M 6291456 -R 'rusage[mem=6144]'",
		policyFor("GB"): "-M 6 -R 'rusage[mem=6]'",
		perTask:         "-M 1536 -R 'rusage[mem=1536]'",
	} {
		same(t, "memory", Dialect{policy}.AskMemory(attempt, 6*gigabyte), want)
	}
	var d Dialect
	same(t, "time", d.AskTime(25*time.Hour+time.Second), "-W 25:01")
	same(t, "exclude", d.Exclude("h[1-2]"), `-R 'select[hname!="h1" && hname!="h2"]'`)
	same(t, "show", d.ShowNodes("h[1-2]"), "bhosts -l h1 h2")
	same(t, "drain", d.Drain("h[1-2]", "bad $link"), "badmin hclose -C 'bad $link' h1 h2")
	same(t, "resume", d.Resume("h1"), "badmin hopen h1")
}

func TestShareOfAHost(t *testing.T) {
	job := sampleJob(1)
	job.Hosts = []string{"4*h1"}
	exclusive := strings.Replace(job.Record(), " 33554450 ", fmt.Sprintf(" %d ", 33554450|optionExclusive), 1)
	attempts := imported(t, config.LSF{}, lsftest.Hosts("h1", "ok"), job.Record()+exclusive).Attempts
	same(t, "shares", []float64{attempts[0].Share, attempts[1].Share}, []float64{0.25, 1})
}
