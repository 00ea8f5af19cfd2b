package scan

import (
	"errors"
	"strings"
	"testing"
	"time"
)

const (
	linkDown = "link to n07 is down\n"
	noMemory = "cannot allocate 5 bytes\n"
	sigterm  = "process killed (SIGTERM)\n"
	refused  = "refused"
)

func endedAt(job, clock, reason string) string {
	return "slurmstepd: error: *** JOB " + job + " ON n01 CANCELLED AT 2026-09-03T" + clock + reason + " ***\n"
}

func requeuedAt(clock string) string { return endedAt("7", clock, " DUE TO JOB REQUEUE") }

func stepOf(job string) string { return "srun: Terminating StepId=" + job + ".0\n" }

func jobReport(job, clock string) string {
	ruler := strings.Repeat("-", reportRulerLength) + "\n"
	return "Sender: LSF System <lsfadmin@h1>\nSubject: Job " + job + ": <echo error: x> in cluster <c> Exited\n\n" +
		"Job <echo error: x> was submitted from host <l1> by user <u> in cluster <c>.\n" +
		"Started at Thu Sep  3 " + clock + " 2026\n\nYour job looked like:\n\n" +
		ruler + "# LSBATCH: User input\nrun || echo login refused for a=b\n" + ruler +
		"\nTERM_OWNER: job killed by owner.\nExited with exit code 130.\n\n"
}

func spooledReport(job, clock string) string {
	return jobReport(job, clock) + "The output (if any) follows:\n\n"
}

func directReport(job, clock string) string {
	return jobReport(job, clock) + "The output (if any) is above this job summary.\n\nPS:\n\nRead file <e> for stderr output of this job.\n"
}

func at(clock string) time.Time {
	t, _ := time.Parse(time.DateTime, "2026-09-03 "+clock)
	return t
}

func TestTheRightRunIsPicked(t *testing.T) {
	seven := []string{"7"}
	twoAttempts := linkDown + requeuedAt("10:05:00") + sigterm + steps(1) + noMemory
	first := &Run{Jobs: seven, Named: true, Start: at("10:00:00"), NextStart: at("10:08:00"), Doubtful: true}
	second := &Run{Jobs: seven, Named: true, Start: at("10:08:00"), Requeued: true}
	for name, test := range map[string]struct {
		text   string
		run    *Run
		want   string
		others int
	}{
		"the last attempt":             {twoAttempts, nil, "oom", 1},
		"the first attempt":            {twoAttempts, first, "link ended killed", 1},
		"the second attempt":           {twoAttempts, second, "oom", 1},
		"the first, truncated":         {steps(1) + noMemory + stepOf("7"), first, refused, 1},
		"the first, the second killed": {noMemory + endedAt("7", "10:20:00", " DUE TO JOB REQUEUE"), first, refused, 1},
		"the second wrote nothing":     {linkDown + requeuedAt("10:05:00") + sigterm, second, refused, 1},
		"two requeues in a row":        {linkDown + requeuedAt("10:05:00") + requeuedAt("10:20:00"), second, "ended", 1},
		"a clock in another zone": {
			linkDown + requeuedAt("03:05:00") + steps(1) + noMemory + endedAt("7", "03:30:00", " DUE TO TIME LIMIT"), second, "oom ended", 1,
		},
		"last words after a time limit": {linkDown + endedAt("7", "10:05:00", " DUE TO TIME LIMIT") + steps(5) + noMemory, nil, "link ended oom", 0},
		"a checkpoint on preemption":    {linkDown + endedAt("7", "10:05:00", " DUE TO PREEMPTION") + steps(3), nil, "link ended", 0},
		"a rerun after preemption":      {linkDown + endedAt("7", "10:05:00", " DUE TO PREEMPTION") + steps(30), nil, "", 1},
		"two steps of one job":          {linkDown + stepOf("7") + steps(2) + noMemory + stepOf("7"), nil, "link killed oom", 0},
		"the last job":                  {linkDown + stepOf("7") + steps(2) + noMemory + stepOf("8"), nil, "oom killed", 1},
		"an earlier job":                {linkDown + stepOf("7") + steps(2) + noMemory + stepOf("8"), &Run{Jobs: seven}, "link killed", 1},
		"after another job":             {linkDown + stepOf("6") + noMemory, &Run{Jobs: seven}, "oom", 1},
		"overwritten by another job":    {noMemory + stepOf("8"), &Run{Jobs: seven, Doubtful: true}, refused, 1},
		"overwritten, unsigned":         {noMemory, &Run{Jobs: seven, Doubtful: true}, refused, 1},
		"a workflow quotes its tasks":   {linkDown + endedAt("9", "10:05:00", "") + steps(30) + noMemory, &Run{Jobs: seven, Named: true}, "link ended oom", 0},

		"one spooled report":   {spooledReport("7", "10:00:00") + linkDown, nil, "ended link", 0},
		"one direct report":    {linkDown + directReport("7", "10:00:00"), nil, "link ended", 0},
		"the last spooled":     {spooledReport("7", "10:00:00") + linkDown + spooledReport("8", "11:00:00") + noMemory, nil, "ended oom", 1},
		"the first spooled":    {spooledReport("7", "10:00:00") + linkDown + spooledReport("8", "11:00:00") + noMemory, &Run{Jobs: seven}, "ended link", 1},
		"the last direct":      {linkDown + directReport("7", "10:00:00") + noMemory + directReport("8", "11:00:00"), nil, "oom ended", 1},
		"the first direct":     {linkDown + directReport("7", "10:00:00") + noMemory + directReport("8", "11:00:00"), &Run{Jobs: seven}, "link ended", 1},
		"a direct one, silent": {linkDown + directReport("6", "10:00:00") + directReport("7", "11:00:00"), &Run{Jobs: seven}, "ended", 1},
		"no report of ours":    {spooledReport("8", "11:00:00") + noMemory, &Run{Jobs: seven}, refused, 1},
		"another element":      {spooledReport("7[1]", "10:00:00") + linkDown + spooledReport("7[2]", "10:00:00") + noMemory, &Run{Jobs: []string{"7[1]"}, Named: true}, "ended link", 1},
		"a report per attempt": {spooledReport("7", "10:00:00") + linkDown + spooledReport("7", "10:08:00") + noMemory, first, "ended link", 1},
	} {
		file, err := must(t, loadFixtures).Scan(strings.NewReader(test.text), Options{Run: test.run, Zone: time.UTC})
		var got []string
		for _, finding := range file.Findings {
			got = append(got, string(finding.Rule))
		}
		if errors.Is(err, ErrNotTheirs) {
			got = append(got, refused)
		}
		if strings.Join(got, " ") != test.want || file.OtherRuns != test.others || len(file.Notable) > 0 {
			t.Errorf("%s: got %v and %d other runs, notable %v; want %q and %d", name, got, file.OtherRuns, file.Notable, test.want, test.others)
		}
	}
}

func TestAnotherRunsOutputIsNoProgress(t *testing.T) {
	text := linkDown + stepOf("7") + steps(50) + stepOf("8")
	file, err := must(t, loadFixtures).Scan(strings.NewReader(text), Options{Run: &Run{Jobs: []string{"7"}}})
	if err != nil || file.Findings[0].First.Progress != 0 {
		t.Errorf("got %+v, %v", file, err)
	}
}
