package lsf

import (
	"fmt"
	"strings"
	"testing"

	"inquest/collectors/lsf/lsftest"
	"inquest/internal/model"
)

// These are composed from the phrases in OpenLava's source.
const (
	pendingJobs = `JOBID   USER    STAT  QUEUE      FROM_HOST   JOB_NAME   SUBMIT_TIME
21      user7   PEND  normal     login1      post process Sep  3 11:00:05 2026
 Dependency condition invalid or never satisfied;
22      user7   PEND  normal     login1      sweep[4]   Sep  3 11:01
 Not enough job slot(s): 3 hosts;
 Closed by LSF administrator: 1 host;
23      user7   PSUSP normal     login1      mine       Sep  3 11:02
 The job was suspended by the user while pending;
24      user7   PEND  old        login1      x          Sep  3 11:03
 The queue is inactivated by the administrator;
25      user7   PEND  normal     login1      x          Sep  3 11:03
 Not specified in job submission: 7 hosts;
 Closed by LSF administrator: 1 host;
26      user7   PEND  normal     login1      x          Sep  3 11:03
 Words of the site's own;
`
	suspendedJobs = `JOBID   USER    STAT  QUEUE      FROM_HOST   EXEC_HOST   JOB_NAME   SUBMIT_TIME
23      user7   PSUSP normal     login1      -           mine       Sep  3 11:02
 The job was suspended by the user while pending;
27      user7   SSUSP normal     login1      4*h1        solve      Sep  3 10:00
 Host load exceeded threshold: Available memory (mem)
28      user7   USUSP normal     login1      h2          solve      Sep  3 10:00
 The job was suspended by LSF admin or root;
`
)

func TestWaitingJobs(t *testing.T) {
	site := newSite(t)
	site.Answer("bhosts", "-w", lsftest.Hosts("h1", "ok"))
	site.Answer("bjobs", "-p", pendingJobs)
	site.Answer("bjobs", "-s", suspendedJobs)
	site.Answer("bjobs", "-json", `{"RECORDS":[{"JOBID":"21","DEPENDENCY":"done(20)"}]}`)
	c := newCollector()
	outline := func(jobs []model.DelayedJob) (lines []string) {
		for _, job := range jobs {
			lines = append(lines, fmt.Sprint(job.Attempt.Job, " ", job.Reason, " ", job.Dependencies))
		}
		return lines
	}
	same(t, "blocked", outline(c.listQueue(t.Context(), "c", noon).Queue.Blocked),
		[]string{"21 dependency-failed [{20 done(20)}]", "24 partition-closed []", "25 nodes-down []", "28 admin-hold []"})

	finder := finder{collector: c, cluster: "c"}
	same(t, "may wait", []bool{finder.MayWait(22), finder.MayWait(8)}, []bool{true, false})
	for job, want := range map[string]string{"22": "22[4] turn []", "23": "23 user-hold []", "26": "26 other []", "27": "27 suspended []"} {
		found, err := finder.FindWaiting(t.Context(), job)
		if err != nil {
			t.Error(err)
		}
		same(t, job, outline(found), []string{want})
	}

	site.Answer("bjobs", "-p", "LSF is down. Please wait ...\n")
	if queue := c.listQueue(t.Context(), "c", noon).Queue; !strings.Contains(queue.Failure, "LSF is down") || len(queue.Blocked) > 0 {
		t.Errorf("an LSF that is down gave %+v", queue)
	}
}

func FuzzWaiting(f *testing.F) {
	f.Add(pendingJobs + suspendedJobs)
	f.Fuzz(func(_ *testing.T, text string) {
		_ = readWaiting(strings.NewReader(text), func(r *waitingRecord) { _, _ = r.job("c", r.reason(), noon) })
	})
}
