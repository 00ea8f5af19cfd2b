//go:build bench

package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"inquest/e2e/rig"
)

// queueRow is a pending job in the fields that the daemon asks squeue for, with | for its delimiter.
func queueRow(job int) string {
	reason, dependency, qos := "Priority", "(null)", "normal"
	switch job % 20 {
	case 0, 1, 2, 3:
		reason, qos = "QOSMaxJobsPerUserLimit", "capped"
	case 4, 5, 6:
		reason, dependency = "Dependency", fmt.Sprintf("afterok:%d(unfulfilled)", job-1)
	case 7:
		reason, dependency = "DependencyNeverSatisfied", fmt.Sprintf("afterok:%d(failed)", job-1)
	}
	user := job % 500
	folder := fmt.Sprintf("/scratch/user%d/project/run-%d", user, job)
	return fmt.Sprintf("%d|%[1]d|PENDING|0:0|1790000000|N/A|N/A|12:00:00|user%d|%d|physics|batch||cpu=64,mem=256000M,node=2,billing=64|1|n/a|0|run-%[1]d|%[4]s|%[4]s/out|%[4]s/out|%s|%s|%s||(null)|N/A|4000M|32|\n",
		job, user, 60000+user, folder, reason, dependency, qos)
}

// fakeSqueue prints the rows with the delimiter of the call, and counts the calls that want pending jobs.
const fakeSqueue = `#!/bin/sh
case "$*" in *,PD,*) ;; *) exit ;; esac
for word; do case $word in --Format=*) delimiter=${word##*:} ;; esac; done
sed "s/|/$delimiter/g" "$0.txt" && echo >>"$0.calls"
`

// queueCost returns the processor time and the peak memory of a daemon up to the end of its second listing of a queue.
func queueCost(b *testing.B, pending int) (seconds, megabytes float64) {
	bin := rig.Dir(b)
	var rows, limits strings.Builder
	for job := range pending {
		rows.WriteString(queueRow(1_000_000 + job))
	}
	limits.WriteString("QOS=capped(2) GrpJobs=N(0) Account Limits= User Limits=")
	for user := range 500 {
		fmt.Fprintf(&limits, " %d={MaxJobsPU=10(10) MaxTRESPU=cpu=N(640)}", 60000+user)
	}
	for name, text := range map[string]string{
		"squeue": fakeSqueue, "squeue.txt": rows.String(), "sacctmgr": "#!/bin/sh\n", "limits.txt": limits.String() + "\n",
		"sacct":    "#!/bin/sh\ncase $1 in --version) echo slurm 22.05.8 ;; --helpformat) echo JobID JobIDRaw State ExitCode Submit Start End User NodeList ;; esac\n",
		"scontrol": "#!/bin/sh\ncase \"$*\" in *assoc_mgr*) cat " + bin + "/limits.txt ;; *'show node'*) echo NodeName=n1 CPUTot=64 RealMemory=256000 State=IDLE Partitions=batch ;; esac\n",
	} {
		if err := os.WriteFile(filepath.Join(bin, name), []byte(text), 0o755); err != nil {
			b.Fatal(err)
		}
	}
	daemon := rig.Host(b).Serve("--cluster", "large", "--poll", "10s", "--config", rig.WriteFile(b, "inquest.yaml", "slurm: {bin_dir: "+bin+"}\n"))
	defer daemon.Kill()
	rig.Eventually(b, "two listings", func() error {
		if calls, _ := os.ReadFile(filepath.Join(bin, "squeue.calls")); len(calls) < 2 {
			return fmt.Errorf("there were %d", len(calls))
		}
		return nil
	})
	time.Sleep(3 * time.Second) // for the second to be stored
	if blocked := sum(b, daemon, "inquest_blocked_jobs"); int(blocked) != pending/20 {
		b.Fatalf("%.0f of %d jobs are blocked", blocked, pending)
	}
	return sum(b, daemon, "process_cpu_seconds_total"), daemon.PeakMegabytes()
}

// BenchmarkQueue sets a queue of 200,000 pending jobs, of which one in twenty is blocked, against an empty one.
func BenchmarkQueue(b *testing.B) {
	emptySeconds, emptyMegabytes := queueCost(b, 0)
	seconds, megabytes := queueCost(b, scaled(10_000)*20)
	b.ReportMetric((seconds-emptySeconds)/2, "added-cpu-s/poll")
	b.ReportMetric(megabytes-emptyMegabytes, "added-MB")
}
