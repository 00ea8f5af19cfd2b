package nodelog

import (
	"regexp"
	"strconv"
	"strings"
	"time"

	"inquest/internal/logline"
	"inquest/internal/model"
)

// setJob records the job that a rule captured: a number, or a SLUID.
func setJob(line *model.NodeLog, job string) {
	if raw, err := strconv.ParseInt(job, 10, 64); err == nil {
		line.RawJob = raw
	} else if submit, ok := sluidTime(job); ok && submit.Before(line.Time.Add(logline.MaxAhead)) && line.Time.Sub(submit) < maxJobAge {
		line.JobSubmit = submit
	}
}

// maxJobAge is longer than any job waits and runs.
const maxJobAge = 366 * 24 * time.Hour

// sluidTime returns when Slurm made a SLUID, which is when the job was
// submitted or requeued. A SLUID is "s" and 64 bits in Crockford's base 32: 12
// for the cluster, 42 for Unix milliseconds and 10 for a sequence number.
func sluidTime(sluid string) (time.Time, bool) {
	const alphabet, length, sequenceBits, timeBits = "0123456789ABCDEFGHJKMNPQRSTVWXYZ", 13, 10, 42
	text, ok := strings.CutPrefix(sluid, "s")
	if !ok || len(text) != length {
		return time.Time{}, false
	}
	var bits uint64
	for _, c := range text {
		digit := strings.IndexRune(alphabet, c)
		if digit < 0 {
			return time.Time{}, false
		}
		bits = bits<<5 | uint64(digit)
	}
	return time.UnixMilli(int64(bits >> sequenceBits & (1<<timeBits - 1))).UTC().Truncate(time.Second), true
}

// The kernel reports an OOM kill in two lines. Only the first says whose limit
// was reached, so the second alone would accuse every job on the node.
var (
	oomScope  = regexp.MustCompile(`^kernel: (?:oom-kill:.*,pid=(\d+)|Task in \S+ killed as a result of limit)`)
	oomVictim = regexp.MustCompile(`^kernel: [\w ]*ut of memory[^:]*: Kill(?:ed)? process (\d+)`)
)

// oomReportSpan is how far apart those two lines may be stamped.
const oomReportSpan = 2 * time.Second

type oomReport struct {
	pid      string // empty on kernels before 4.19
	at       time.Time
	rawJob   int64
	submit   time.Time
	harmless bool
}

// oomReports holds each node's last one.
type oomReports map[string]oomReport

// complete gives a victim's line the job of the line before it. It reports
// false for the victim of a limit that was no job's.
func (reports oomReports) complete(line *model.NodeLog, rule *model.Rule) bool {
	if fields := oomScope.FindStringSubmatch(line.Text); fields != nil {
		reports[line.Node] = oomReport{fields[1], line.Time, line.RawJob, line.JobSubmit, rule.Role == model.RoleHarmless}
		return true
	}
	fields, report := oomVictim.FindStringSubmatch(line.Text), reports[line.Node]
	if fields == nil || line.Time.Sub(report.at).Abs() > oomReportSpan || report.pid != "" && report.pid != fields[1] {
		return true
	}
	line.RawJob, line.JobSubmit = report.rawJob, report.submit
	return !report.harmless
}
