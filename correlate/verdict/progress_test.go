package verdict_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"inquest/correlate/verdict"
	"inquest/internal/model"
)

// followed gives a job the rhythm of one that printed at every pause from 14:00 until last, and was looked at until checked.
func (l *timeline) followed(pause time.Duration, last, checked string) *timeline {
	rhythm := &model.Rhythm{}
	for t := at("14:00"); !t.After(at(last)); t = t.Add(pause) {
		rhythm.Observe(t, t)
	}
	rhythm.Observe(at(checked), rhythm.Last)
	rhythm.Patience, l.Output.Rhythm = time.Minute, rhythm
	return l
}

// uses gives it two samples, a minute apart.
func (l *timeline) uses(cpu time.Duration, bytes int64) *timeline {
	r := l.Output.Rhythm
	r.Samples = []model.Usage{{At: r.Checked.Add(-time.Minute), IO: 1000}, {At: r.Checked, CPU: cpu, IO: 1000 + bytes}}
	return l
}

func TestProgress(t *testing.T) {
	const often = 10 * time.Second
	job := func() *timeline { return running("n01").prints(work) }
	expect(t, []expectation{
		{"it prints on", job().followed(often, "14:20", "14:20:05"), "none none medium", says("keeps growing", "every 10s")},
		{"silent and idle", job().followed(often, "14:02", "14:04").uses(0, 0), "hang unknown medium", says("has stopped", "silent for 2m", "no CPU", "cancel it")},
		{"silent, and writing other files", job().followed(often, "14:20", "18:00").uses(0, gib), "none none medium", says("still reads or writes")},
		{"it printed as it started, and computes", job().followed(often, "14:02", "18:00").uses(time.Minute, 0), "none none low", says("cannot tell", "!has stopped")},
		{"the same with no figures", job().followed(often, "14:02", "18:00"), "none none low", says("cannot tell", "!has stopped")},
		{"a long rhythm breaks while it spins", job().followed(often, "14:20", "14:40").uses(time.Minute, 0), "hang unknown medium", says("has stopped", "!no CPU")},
		{"a pause within its rhythm", job().followed(10*time.Minute, "15:00", "15:30").uses(0, 0), "none none medium", says("cannot tell", "longest pause")},
		{"quiet from the start", job().followed(often, "14:00", "18:00").uses(0, 0), "none none medium", says("cannot tell", "too seldom")},
		{"suspended", job().followed(often, "14:20", "15:00").uses(0, 0).with(func(a *model.Attempt) { a.Suspended = true }), "none none high", says("suspended")},
		{"idle after an error", running("n01").prints(traceback).followed(often, "14:00", "14:05").uses(0, 0), "app-error user medium", says("has stopped")},
		{"at work after an error", running("n01").prints(traceback).followed(often, "14:00", "14:05").uses(0, gib), "none none low", says("!stuck")},

		{"a lone process's error leaves nothing to hang", timedOut("n01").prints(traceback, timeIsUp), "time-limit user medium", says("!hung until", "also holds an error")},
		{"it stopped, and then timed out", timedOut("n01").prints(work).followed(often, "14:02", "14:35").uses(0, 0), "hang unknown medium", says("38m before its end", "More time will not help")},
		{"it may have gone on unseen", timedOut("n01").prints(work).followed(often, "14:02", "14:05").uses(0, 0), "time-limit user high", says("!hung until")},
	})
}

func TestWaiting(t *testing.T) {
	dependency := model.Wait{Reason: model.DelayDependencyFailed, Dependencies: []model.Dependency{{Job: "76", Condition: "afterok:76"}}}
	open := model.Wait{Reason: model.DelayDependency, Dependencies: dependency.Dependencies}
	failedBy := func(cause model.Cause) map[string]*model.Verdict {
		return map[string]*model.Verdict{"76": {Job: "76", State: "FAILED", Judgement: model.Judgement{Cause: cause, Blame: cause.Blame()}}}
	}
	limit := &model.Limit{Name: "MaxTRESPerUser", Owner: "QOS gpu", Resource: model.ResourceGPUs, Value: 8, Request: 16}
	for _, c := range []struct {
		wait model.Wait
		verdict.WaitCase
		want, says string
	}{
		{model.Wait{Reason: model.DelayTurn}, verdict.WaitCase{}, "none none true", "its turn"},
		{model.Wait{Reason: model.DelayUserHold}, verdict.WaitCase{}, "none none false", "its owner holds"},
		{model.Wait{Reason: model.DelayOther, Text: "FedJobLock"}, verdict.WaitCase{}, "none none null", "FedJobLock"},
		{model.Wait{Reason: model.DelayAdminHold}, verdict.WaitCase{}, "blocked none false", "an admin"},
		{model.Wait{Reason: model.DelayOverLimit, Limit: limit}, verdict.WaitCase{}, "blocked user false", "it asks for 16 GPUs, but MaxTRESPerUser of QOS gpu is 8 GPUs"},
		{model.Wait{Reason: model.DelayNodesDown, Down: "n07", Named: true}, verdict.WaitCase{}, "blocked system false", "it asks for n07, which is out of service"},
		{dependency, verdict.WaitCase{Dependencies: failedBy(model.CauseNodeFailure)}, "blocked system false", "job 76 is FAILED (node-failure"},
		{dependency, verdict.WaitCase{Dependencies: failedBy(model.CauseAppError)}, "blocked user false", "app-error"},
		{open, verdict.WaitCase{}, "none none null", "afterok:76"},
		{open, verdict.WaitCase{Dependencies: failedBy(model.CauseBlocked)}, "none none false", "afterok:76"},
		{dependency, verdict.WaitCase{}, "blocked unknown false", "afterok:76"},
		{dependency, verdict.WaitCase{Doubt: "squeue fails"}, "unknown unknown null", "not known whether"},
	} {
		c.Job.Wait = c.wait
		v := judge().Waiting(&c.WaitCase)
		clears, _ := json.Marshal(v.Delay.ClearsByItself)
		if got := fmt.Sprintf("%s %s %s", v.Cause, v.Blame, clears); got != c.want || !strings.Contains(v.Summary, c.says) {
			t.Errorf("%s gave %q: %s\nwant %q: %s", c.wait.Reason, got, v.Summary, c.want, c.says)
		}
	}
}

func TestAHoldMakesARequeueAFailedLaunch(t *testing.T) {
	held := job(model.EndingRequeued, "n01").ended("14:03").with(func(a *model.Attempt) { a.HeldAfterLaunch = true })
	if v, symptom := judge().Verdict(&held.Case); symptom.Cause != model.CauseLaunch || symptom.Weak || symptom.Suspects != "n01" || !v.Corroborated {
		t.Errorf("got %+v", symptom)
	}
}
