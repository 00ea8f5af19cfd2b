package nodelog

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"inquest/internal/model"
)

// logged returns a kernel line of a node, some seconds after noon on 9 March 2026.
func logged(node string, seconds int, message string) string {
	return fmt.Sprintf("%s %s kernel: %s", noon(seconds).Format(time.RFC3339), node, message)
}

func noon(seconds int) time.Time {
	return utc("2026-03-09 12:00:00").Add(time.Duration(seconds) * time.Second)
}

func oomKill(cgroup string, pid int) string {
	return fmt.Sprintf("oom-kill:constraint=CONSTRAINT_MEMCG,nodemask=(null),oom_memcg=%s,task_memcg=%[1]s,task=a.out,pid=%d,uid=500", cgroup, pid)
}

func TestAFloodIsFolded(t *testing.T) {
	var lines []string
	for i := range 1200 {
		lines = append(lines, logged("n01", i/2, xid))
	}
	logs := importLines(t, lines...).NodeLogs
	if len(logs) != 2 || logs[0].Count != 600 || !logs[0].Last.Equal(noon(299)) || logs[1].Count != 600 || logs[1].Line != 601 {
		t.Errorf("ten minutes of one line gave %+v", logs)
	}
}

func TestAFloodThatDoesNotFoldIsCappedAndHidesNothingElse(t *testing.T) {
	var lines []string
	for job := 1; job <= MaxPerHour+50; job++ {
		lines = append(lines, logged("n01", job, oomKill(fmt.Sprint("/slurm/uid_500/job_", job), job)))
	}
	facts := importLines(t, append(lines, logged("n01", 900, xid), logged("n02", 900, oomKill("/slurm/uid_500/job_7", 7)))...)
	if len(facts.NodeLogs) != MaxPerHour+2 || len(facts.Skipped) != 1 || !strings.HasSuffix(facts.Skipped[0].Reason, "50 lines in all") {
		t.Errorf("%d records; skipped %v", len(facts.NodeLogs), facts.Skipped)
	}
}

func TestLinesOutOfOrderKeepTheirOwnTimes(t *testing.T) {
	logs := importLines(t, logged("n01", 200, xid), logged("n01", -7200, xid), logged("n01", 100, xid), logged("n01", 150, xid)).NodeLogs
	if len(logs) != 3 || !logs[1].Time.Equal(noon(-7200)) || !logs[2].Time.Equal(noon(100)) || !logs[2].Last.Equal(noon(150)) {
		t.Errorf("got %+v", logs)
	}
}

func TestTheVictimOfAnOOMKillBelongsToItsReport(t *testing.T) {
	const killed = "Memory cgroup out of memory: Killed process 77 (a.out) total-vm:900kB"
	logs := importLines(t,
		logged("n01", 0, oomKill("/slurm/uid_500/job_81", 77)), logged("n02", 0, oomKill("/system.slice/agent.service", 77)),
		logged("n01", 0, killed), logged("n02", 1, killed), logged("n03", 1, killed),
	).NodeLogs
	var got []string
	for _, line := range logs {
		got = append(got, fmt.Sprint(line.Node, " ", line.Rule, " ", line.RawJob))
	}
	const want = "n01 node-oom-job-limit 81, n02 node-oom-service-limit 0, n01 node-oom-some-limit 81, n03 node-oom-some-limit 0"
	if strings.Join(got, ", ") != want {
		t.Errorf("got %q", got)
	}
}

func TestASLUIDNamesTheJobThatWasSubmittedThen(t *testing.T) {
	// Cluster 0xabc, 2026-03-09 11:00:00.250 UTC, sequence 5.
	const scope = "/system.slice/slurmstepd.scope/"
	line := importLines(t, logged("n01", 0, oomKill(scope+"sAQHKK941Z3T05", 77))).NodeLogs[0]
	if !line.Names(&model.Attempt{Submit: noon(-3600)}) || line.Names(&model.Attempt{Submit: noon(-3590)}) {
		t.Errorf("submit = %v", line.JobSubmit)
	}
	if line := importLines(t, logged("n01", 0, oomKill(scope+"s0000000000001", 77))).NodeLogs[0]; line.NamesJob() {
		t.Errorf("a SLUID of 1970 names a job: %+v", line)
	}
}

func TestBursts(t *testing.T) {
	down := func(seconds, uptime, device int) string {
		return logged("n01", seconds, fmt.Sprintf("[%d.000000] cxi_ss1 0000:01:00.0: cxi%d[hsn0] CXI_EVENT_LINK_DOWN", uptime, device))
	}
	for name, test := range map[string]struct {
		lines []string
		want  int
	}{
		"three drops in an hour":    {[]string{down(0, 9000, 0), down(900, 9900, 0), down(3000, 12000, 0)}, 3},
		"three drops in two hours":  {[]string{down(0, 9000, 0), down(3000, 12000, 0), down(7000, 16000, 0)}, 1},
		"one drop, told thrice":     {[]string{down(0, 9000, 0), down(0, 9000, 0), down(0, 9000, 0)}, 1},
		"three links, once each":    {[]string{down(0, 9000, 0), down(5, 9005, 1), down(9, 9009, 2)}, 1},
		"three boots and shutdowns": {[]string{down(0, 20, 0), down(600, 620, 0), down(900, 20, 0), down(1500, 620, 0)}, 1},
	} {
		if logs := importLines(t, test.lines...).NodeLogs; logs[len(logs)-1].Bursts != test.want {
			t.Errorf("%s: got %+v, want %d bursts", name, logs, test.want)
		}
	}
}
