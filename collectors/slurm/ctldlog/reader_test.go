package ctldlog

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"inquest/internal/golden"
	"inquest/internal/model"
)

var now = time.Date(2027, 1, 10, 0, 0, 0, 0, time.UTC)

func exportOf(text string, into *model.Facts) *model.Export {
	return &model.Export{
		Path: "slurmctld.log", Head: []byte(text), Text: strings.NewReader(text), Zone: time.UTC, Modified: now,
		Cluster: func(string) string { return "alpha" },
		Emit:    func(_ string, batch model.Facts) error { add(into, batch); return nil },
	}
}

func add(all *model.Facts, batch model.Facts) {
	all.Attempts, all.JobEvents = append(all.Attempts, batch.Attempts...), append(all.JobEvents, batch.JobEvents...)
	all.NodeEvents, all.Maintenance = append(all.NodeEvents, batch.NodeEvents...), append(all.Maintenance, batch.Maintenance...)
	all.Skipped = append(all.Skipped, batch.Skipped...)
}

// imported reads files that follow each other.
func imported(t testing.TB, files ...string) (facts model.Facts) {
	t.Helper()
	format := &Format{Now: now}
	for _, text := range files {
		if _, err := format.Read(t.Context(), exportOf(text, &facts)); err != nil {
			t.Fatal(err)
		}
	}
	return facts
}

var shortTime = regexp.MustCompile(`(?m)^\s*(\d\d:\d\d:\d\d) `)

// logOf turns lines such as "10:00:00 text" into the controller's.
func logOf(lines string) string { return shortTime.ReplaceAllString(lines, "[2026-03-02T$1.000] ") }

func clockTime(t time.Time) string {
	if t.IsZero() {
		return "-"
	}
	return t.Format(time.TimeOnly)
}

// describe spells the facts as the store would keep them: the last of each identity.
func describe(facts model.Facts) string {
	var keys []string
	lines := map[string]string{}
	put := func(key string, values ...any) {
		if _, seen := lines[key]; !seen {
			keys = append(keys, key)
		}
		lines[key] = strings.Join(strings.Fields(fmt.Sprintln(values...)), " ")
	}
	for _, a := range facts.Attempts {
		detail := a.FailedNode
		if a.CancelledBy.HasUID {
			detail = fmt.Sprint("by ", a.CancelledBy.UID)
		} else if a.Exit.Failed() {
			detail = fmt.Sprintf("%d:%d", a.Exit.Code, a.Exit.Signal)
		}
		put(a.ID.String(), "job", a.Job, a.State, clockTime(a.Submit), clockTime(a.Start), clockTime(a.End), a.Nodes, detail)
	}
	for _, e := range facts.JobEvents {
		put(fmt.Sprint(e.Job, e.Time, e.Kind, e.Node), "event", e.Job, e.Kind, clockTime(e.Time), e.Node, e.By)
	}
	for _, e := range facts.NodeEvents {
		put(fmt.Sprint(e.Node, e.Start), "node", e.Node, e.Availability, e.Class, clockTime(e.Start), clockTime(e.End), e.Reason)
	}
	for _, m := range facts.Maintenance {
		put(fmt.Sprint(m.Name, m.Start), "maintenance", m.Name, m.Nodes, clockTime(m.Start), clockTime(m.End))
	}
	for _, s := range facts.Skipped {
		put(fmt.Sprint(s), "skipped", s.Line, s.Reason)
	}
	var text strings.Builder
	for _, key := range keys {
		text.WriteString(lines[key] + "\n")
	}
	return text.String()
}

var indent = regexp.MustCompile(`(?m)^\s+`)

func TestTimelines(t *testing.T) {
	const start = `09:00:00 _slurm_rpc_submit_batch_job: JobId=7 InitPrio=1 usec=5
		09:00:05 sched: Allocate JobId=7 NodeList=n[1-2] #CPUs=2 Partition=cpu
		`
	for name, test := range map[string]struct{ log, want string }{
		"a node kills a job, which runs again": {start + `09:10:00 error: Nodes n2 not responding
			09:15:00 requeue job JobId=7 due to failure of node n2
			09:15:00 error: Nodes n2 not responding, setting DOWN
			09:15:02 Requeuing JobId=7
			09:18:00 sched/backfill: _start_job: Started JobId=7 in cpu on n[3-4]
			09:20:00 validate_node_specs: Node n2 unexpectedly rebooted boot_time=2 last response=1
			09:30:00 _job_complete: JobId=7 WEXITSTATUS 0
			09:30:00 _job_complete: JobId=7 done
			09:40:00 update_node: node n2 state set to IDLE`, `
			job 7 NODE_FAIL 09:00:00 09:00:05 09:15:00 n[1-2] n2
			job 7 COMPLETED 09:15:02 09:18:00 09:30:00 n[3-4]
			event 7 lost-node 09:15:00 n2
			node n2 down not-responding 09:15:00 09:40:00 Not responding`},
		"a failed epilog gives its reason to the drain, and the next job shows the node to be back": {`
			09:00:00 error: job_epilog_complete: JobId=7_2(9) epilog error on n1, draining the node
			09:00:00 drain_nodes: node n1 state set to DRAIN
			09:30:00 error: Nodes n1 not responding, setting DOWN
			09:35:00 node n1 returned to service
			10:00:00 sched: Allocate JobId=8 NodeList=n1 #CPUs=2 Partition=cpu`, `
			event 7_2 cleanup-failed 09:00:00 n1
			node n1 drained cleanup 09:00:00 10:00:00 Epilog error`},
		"a signal that the job survives, a refused request and a cancellation": {start + `
			09:01:00 _slurm_rpc_kill_job: REQUEST_KILL_JOB JobId=7 uid 1001
			09:30:00 Time limit exhausted for JobId=7
			09:31:00 sched: Allocate JobId=8 NodeList=n1 #CPUs=2 Partition=cpu
			09:32:00 _slurm_rpc_kill_job: REQUEST_KILL_JOB JobId=8 uid 1002
			09:32:00 error: Security violation, REQUEST_KILL_JOB RPC for JobId=8 from uid 1002
			09:33:00 _slurm_rpc_kill_job: REQUEST_KILL_JOB JobId=8 uid 1001
			09:33:09 _slurm_rpc_kill_job: REQUEST_KILL_JOB JobId=8 uid 0`, `
			job 7 TIMEOUT 09:00:00 09:00:05 09:30:00 n[1-2]
			job 8 CANCELLED - 09:31:00 09:33:00 n1 by 1001`},
		"tasks of an array": {`09:00:00 _slurm_rpc_submit_batch_job: JobId=7 InitPrio=1 usec=5
			09:00:05 sched: Allocate JobId=7_1(8) NodeList=n1 #CPUs=1 Partition=cpu
			09:00:05 sched: Allocate JobId=7_2(9) NodeList=n1 #CPUs=1 Partition=cpu
			09:00:05 sched: Allocate JobId=7_3(10) NodeList=n1 #CPUs=1 Partition=cpu
			09:01:00 _job_complete: JobId=7_1(8) OOM failure
			09:01:00 _job_complete: JobId=7_1(8) done
			09:02:00 _slurm_rpc_kill_job: REQUEST_KILL_JOB JobId=7_[1-2] uid 1001
			09:03:00 _slurm_rpc_kill_job: REQUEST_KILL_JOB JobId=7 uid 0`, `
			job 7_1 OUT_OF_MEMORY 09:00:00 09:00:05 09:01:00 n1
			job 7_2 CANCELLED 09:00:00 09:00:05 09:02:00 n1 by 1001
			job 7_3 CANCELLED 09:00:00 09:00:05 09:03:00 n1 by 0`},
		"a return that is not logged": {`09:00:00 error: Nodes n1 not responding, setting DOWN
			12:00:00 error: Nodes n1 not responding, setting DOWN`, `
			node n1 down not-responding 09:00:00 12:00:00 Not responding
			node n1 down not-responding 12:00:00 - Not responding`},
		"an interactive job": {`09:00:00 sched: _slurm_rpc_allocate_resources JobId=7 NodeList=n1 usec=9
			09:10:00 _job_complete: JobId=7 WTERMSIG 126
			09:10:00 _job_complete: JobId=7 cancelled by interactive user
			09:10:00 _job_complete: JobId=7 done`, `job 7 CANCELLED 09:00:00 09:00:00 09:10:00 n1`},
		"the words of 17.11": {`09:00:00 _slurm_rpc_submit_batch_job JobId=7 usec=5
			09:00:05 backfill: Started JobID=7_1(8) in cpu on n1
			09:10:00 _job_complete: JobID=7_1(8) State=0x1 NodeCnt=1 WEXITSTATUS 3
			09:10:00 _job_complete: JobID=7_1(8) State=0x8005 NodeCnt=1 done
			09:11:00 Killing job_id 9 on failed node n3`, `
			job 7_1 FAILED 09:00:00 09:00:05 09:10:00 n1 3:0
			job 9 NODE_FAIL - - 09:11:00 n3
			event 9 lost-node 09:11:00 n3`},
		"the words of 25.11": {`09:00:00 _slurm_rpc_submit_batch_job: JobId=7 SLUID=s8FKDM1T0B7K00 InitPrio=1 usec=5
			09:00:05 sched: Allocate JobId=7 NodeList=n1 #CPUs=1 Partition=cpu
			09:00:06 error: Prolog launch failure, JobId=7
			09:00:06 error: validate_node_specs: Prolog or job env setup failure on node n1, draining the node
			09:00:06 drain_nodes: node n1 state set to DRAIN
			09:00:07 Requeuing JobId=7
			09:05:00 error: Setting node n2 state to INVAL with reason:gres/gpu count reported lower than configured (3 < 4)
			09:05:00 drain_nodes: node n2 state set to DRAIN`, `
			job 7 REQUEUED 09:00:00 09:00:05 09:00:07 n1
			event 7 launch-failed 09:00:06
			node n1 drained launch 09:00:06 - Prolog error
			node n2 drained registration 09:05:00 - gres/gpu count reported lower than configured (3 < 4)`},
		"a job's own text poses as nothing": {start + `09:01:00 sched: _update_job: setting name to Killing JobId=7 on failed node n1 for JobId=7`, ``},
		"a node that is switched off after a drain keeps the drain's reason": {`
			09:00:00 update_node: node n1 reason set to: reboot
			09:00:00 update_node: node n1 state set to DRAINED
			09:30:00 error: Nodes n[1-2] not responding, setting DOWN`, `
			node n1 drained maintenance 09:00:00 - reboot
			node n2 down not-responding 09:30:00 - Not responding`},
		"a requested reboot is planned, unless it kills a job": {start + `09:01:00 reboot request queued for nodes n[2-3]
			09:30:00 Killing JobId=7 on failed node n2
			09:30:00 error: Nodes n[2-3] not responding, setting DOWN`, `
			job 7 NODE_FAIL 09:00:00 09:00:05 09:30:00 n[1-2] n2
			event 7 lost-node 09:30:00 n2
			node n2 down not-responding 09:30:00 - Not responding
			node n3 down maintenance 09:30:00 - reboot requested`},
		"idle nodes that go down with their partition or with the controller": {start + `09:30:00 Time limit exhausted for JobId=7
			10:00:00 update_part: setting state_up to 1 for partition cpu
			10:30:00 error: Nodes n[1,3] not responding, setting DOWN
			11:00:00 update_part: setting state_up to 3 for partition cpu
			11:30:00 error: Nodes n2 not responding, setting DOWN
			12:00:00 Terminate signal SIGTERM received
			12:02:00 slurmctld version 22.05.8 started on cluster alpha
			12:05:00 validate_node_specs: Node n4 unexpectedly rebooted boot_time=2 last response=1`, `
			job 7 TIMEOUT 09:00:00 09:00:05 09:30:00 n[1-2]
			node n1 down maintenance 10:30:00 - planned down: partition cpu was closed
			node n2 down not-responding 11:30:00 - Not responding
			node n3 down not-responding 10:30:00 - Not responding
			node n4 down maintenance 12:05:00 - planned down: slurmctld was restarted`},
		"reservations": {`
			09:00:00 sched: Created reservation=spring users=root nodes=n[1-4] cores=8 licenses=(null) tres=cpu=8 watts=1 start=2026-03-02T10:00:00 end=2027-03-02T10:00:00 MaxStartDelay=
			09:00:01 sched: Created reservation=class accounts=edu nodes=n5 cores=8 licenses=(null) tres=cpu=8 start=2026-03-02T10:00:00 end=2026-03-02T18:00:00 MaxStartDelay= Comment=
			09:00:02 sched: Created reservation=maint2 users=ops nodes=n6 cores=8 licenses=(null) tres=cpu=8 start=2026-03-02T15:00:00 end=2026-03-02T18:00:00 MaxStartDelay=
			12:00:00 _slurm_rpc_delete_reservation complete for spring usec=4
			12:00:00 _slurm_rpc_delete_reservation complete for maint2 usec=4`, `maintenance spring n[1-4] 10:00:00 12:00:00`},
		"a long stop of the controller is a downtime, and a restart is none": {start + `09:30:00 Time limit exhausted for JobId=7
			10:00:00 Terminate signal (SIGINT or SIGTERM) received
			11:00:00 slurmctld version 22.05.8 started on cluster alpha
			12:00:00 sched: Allocate JobId=8 NodeList=n1 #CPUs=2 Partition=cpu
			13:00:00 Terminate signal SIGTERM received
			13:00:04 slurmctld version 22.05.8 started on cluster alpha`, `
			job 7 TIMEOUT 09:00:00 09:00:05 09:30:00 n[1-2]
			maintenance slurmctld was stopped 09:30:01 12:00:00`},
		"bad lines": {"[2031-01-01T00:00:00] Time limit exhausted for JobId=7\n\x00\xff\n" + `09:00:00 error: Nodes n[3-1 not responding, setting DOWN
			09:30:00 Time limit exhausted for JobId=8`, `
			job 8 TIMEOUT - - 09:30:00
			skipped 3
			skipped 1 its time cannot be read, or lies in the future ("2031-01-01T00:00:00")`},
	} {
		got := describe(imported(t, logOf(test.log)))
		got = regexp.MustCompile(`skipped 3 .*`).ReplaceAllString(got, "skipped 3")
		if want := indent.ReplaceAllString(test.want, ""); strings.TrimSpace(got) != want {
			t.Errorf("%s: got\n%swant\n%s", name, got, want)
		}
	}
}

func recorded(t testing.TB, name string) string {
	text, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestRecordedLogs(t *testing.T) {
	for _, release := range []string{"22.05", "24.11"} {
		golden.Check(t, release+".want", describe(imported(t, recorded(t, release+".log"))))
	}
}

func sorted(facts model.Facts) string {
	return strings.Join(slices.Sorted(strings.Lines(describe(facts))), "")
}

func TestEachTimeFormatGivesTheSameFacts(t *testing.T) {
	log := recorded(t, "22.05.log")
	want := sorted(imported(t, log))
	stamp := regexp.MustCompile(`(?m)^\[(\S+)\] `)
	for name, layout := range map[string]string{
		"iso8601": "[2006-01-02T15:04:05] ", "rfc5424": "[2006-01-02T15:04:05-07:00] ", "rfc5424_ms": "[2006-01-02T15:04:05.000-07:00] ",
		"rfc3339": "[2006-01-02T15:04:05Z07:00] ", "short": "[Jan 02 15:04:05] ", "thread_id": "[Jan _2 15:04:05.999|] ",
		"syslog": "Jan _2 15:04:05 head slurmctld[|]: slurmctld: ",
	} {
		text := stamp.ReplaceAllStringFunc(log, func(old string) string {
			at, _ := time.Parse("[2006-01-02T15:04:05] ", old)
			if strings.HasPrefix(name, "rfc") {
				at = at.In(time.FixedZone("", 3600))
			}
			return strings.Replace(at.Format(layout), "|", cmp.Or(map[string]string{"thread_id": "     4012 srvcn        0x7f2a1c"}[name], "88"), 1)
		})
		if cluster, ok := new(Format).Recognize(exportOf(text, nil)); !ok || cluster != "lab" {
			t.Errorf("%s is recognized as %q, %v", name, cluster, ok)
		}
		if got := sorted(imported(t, text)); got != want {
			t.Errorf("%s gives\n%s", name, got)
		}
	}
	_, err := new(Format).Read(t.Context(), exportOf(stamp.ReplaceAllString(log, "[48211] "), nil))
	if err == nil || !strings.Contains(err.Error(), "LogTimeFormat=clock") {
		t.Errorf("a log without times gives %v", err)
	}
}

func TestRotationAtAnyLineChangesNothing(t *testing.T) {
	lines := slices.Collect(strings.Lines(recorded(t, "22.05.log")))
	want := sorted(imported(t, strings.Join(lines, "")))
	for cut := 1; cut < len(lines); cut += 3 {
		if got := sorted(imported(t, strings.Join(lines[:cut], ""), strings.Join(lines[cut:], ""))); got != want {
			t.Fatalf("rotated after line %d, it gives\n%s", cut, got)
		}
	}
}

func TestOtherLogsAreNotRecognized(t *testing.T) {
	for _, text := range []string{
		"", "JobID|State\n7|FAILED\n", logOf("09:00:00 slurmd version 22.05.8 started\n09:00:01 [7.0] done with job"),
		logOf("09:00:00 slurmdbd version 22.05.8 started\n09:00:01 Terminate signal (SIGINT or SIGTERM) received"),
		logOf("09:00:00 error: *** JOB 7 ON n1 CANCELLED AT 2026-03-02T09:00:00 ***"),
		"Mar  2 09:00:00 head slurmctld[8]: Requeuing JobId=7\n" + strings.Repeat("Mar  2 09:00:00 n1 kernel: usb 1-1: new device\n", 9),
	} {
		if _, ok := new(Format).Recognize(exportOf(text, nil)); ok {
			t.Errorf("%q is taken for the controller's log", text)
		}
	}
}

func FuzzRead(f *testing.F) {
	lines := slices.Collect(strings.Lines(recorded(f, "22.05.log")))
	for part := range slices.Chunk(lines, 12) {
		f.Add(strings.Join(part, ""))
	}
	f.Fuzz(func(t *testing.T, text string) {
		var facts model.Facts
		format := &Format{Now: now}
		format.Recognize(exportOf(text, nil))
		_, _ = format.Read(t.Context(), exportOf(text, &facts))
		for _, a := range facts.Attempts {
			if a.End.IsZero() || a.End.After(now.Add(time.Hour)) || a.ID.Raw == 0 {
				t.Errorf("emitted %+v", a)
			}
		}
	})
}

func BenchmarkRead(b *testing.B) {
	text := strings.Repeat(recorded(b, "22.05.log"), 100)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		imported(b, text)
	}
}
