package main

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"inquest/internal/hostlist"
	"inquest/internal/model"
	"inquest/internal/store/storetest"
)

// controllerHistory composes a slurmctld.log of 40 nodes.
type controllerHistory struct {
	lines []string
	out   map[string][][2]time.Time // when each node ran no jobs
}

func (h *controllerHistory) log(at time.Time, format string, args ...any) {
	h.lines = append(h.lines, at.Format("[2006-01-02T15:04:05.000] ")+fmt.Sprintf(format, args...)+"\n")
}

func (h *controllerHistory) job(id int, node string, start time.Time, lasts time.Duration) time.Time {
	h.log(start.Add(-time.Second), "_slurm_rpc_submit_batch_job: JobId=%d InitPrio=1 usec=400", id)
	h.log(start, "sched: Allocate JobId=%d NodeList=%s #CPUs=8 Partition=cpu", id, node)
	return start.Add(lasts)
}

func (h *controllerHistory) exit(id, code int, at time.Time) {
	h.log(at, "_job_complete: JobId=%d WEXITSTATUS %d", id, code)
	h.log(at.Add(time.Millisecond), "_job_complete: JobId=%d done", id)
}

// composeControllerLog gives days of jobs, with three things among them. On day
// 10 failing epilogs drain n[01-12]. From day 15 to 28, n20 is lost each other
// day. On day 35 all nodes are switched off for planned work.
func composeControllerLog(days, jobs int) string {
	h := &controllerHistory{out: map[string][][2]time.Time{}}
	random := rand.New(rand.NewPCG(1, 2))
	day := func(n, hour int) time.Time { return time.Date(2025, 1, 1+n, hour, 0, 0, 0, time.UTC) }
	id := 900_000
	for i, node := range hostlist.Names("n[01-12]") {
		id++
		end := h.job(id, node, day(10, 20), 2*time.Hour+time.Duration(i*17)*time.Minute)
		h.exit(id, 0, end)
		h.log(end.Add(time.Second), "error: job_epilog_complete: JobId=%d epilog error on %s, draining the node", id, node)
		h.log(end.Add(time.Second+time.Millisecond), "drain_nodes: node %s state set to DRAIN", node)
		h.log(day(11, 9), "update_node: node %s state set to IDLE", node)
		h.out[node] = append(h.out[node], [2]time.Time{day(10, 20), day(11, 9)})
	}
	for n := 15; n <= 28; n += 2 {
		id++
		lost := h.job(id, "n20", day(n, n%12), 3*time.Hour)
		h.log(lost, "Killing JobId=%d on failed node n20", id)
		h.log(lost.Add(time.Millisecond), "error: Nodes n20 not responding, setting DOWN")
		h.log(lost.Add(time.Hour), "node n20 returned to service")
		h.out["n20"] = append(h.out["n20"], [2]time.Time{lost, lost.Add(time.Hour)})
	}
	h.log(day(35, 8), "error: Nodes n[01-40] not responding, setting DOWN")
	h.log(day(35, 9), "Terminate signal (SIGINT or SIGTERM) received")
	h.log(day(35, 14), "slurmctld version 23.02.7 started on cluster alpha")
	for _, node := range hostlist.Names("n[01-40]") {
		h.log(day(35, 15), "update_node: node %s state set to IDLE", node)
		h.out[node] = append(h.out[node], [2]time.Time{day(35, 6), day(35, 16)})
	}
	for id := 1; id <= jobs; id++ {
		node, start := fmt.Sprintf("n%02d", 1+random.IntN(40)), day(0, 0).Add(day(days, 0).Sub(day(0, 0))/time.Duration(jobs)*time.Duration(id))
		lasts := time.Duration(1+random.IntN(7200)) * time.Second
		if !slices.ContainsFunc(h.out[node], func(out [2]time.Time) bool { return start.Before(out[1]) && start.Add(lasts).After(out[0]) }) {
			h.exit(id, max(0, random.IntN(10)-8), h.job(id, node, start, lasts))
		}
	}
	slices.Sort(h.lines)
	return strings.Join(h.lines, "")
}

func TestAControllersLogAloneShowsItsOutagesAndNoMaintenance(t *testing.T) {
	dir := t.TempDir()
	lines := slices.Collect(strings.Lines(composeControllerLog(45, 1000)))
	for name, part := range map[string][]string{"slurmctld.log.1": lines[:len(lines)/2], "slurmctld.log": lines[len(lines)/2:]} {
		storetest.Must(t, os.WriteFile(filepath.Join(dir, name), []byte(strings.Join(part, "")), 0o600))
	}
	db := filepath.Join(t.TempDir(), "history.db")
	inquestOn(t, db, "import --timezone UTC "+dir)
	var got []string
	for line := range strings.Lines(inquestOn(t, db, "incidents --all --json")) {
		var incident model.Incident
		storetest.Must(t, json.Unmarshal([]byte(line), &incident))
		got = append(got, incident.Nodes)
	}
	if slices.Sort(got); !slices.Equal(got, []string{"n20", "n[01-12]"}) {
		t.Errorf("the incidents are on %q", got)
	}
}
