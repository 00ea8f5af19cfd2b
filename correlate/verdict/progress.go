package verdict

import (
	"fmt"
	"time"

	"inquest/internal/human"
	"inquest/internal/model"
)

// activity is what two samples of a silent job's usage show.
type activity int

const (
	notSampled activity = iota
	idle                // no CPU time and no I/O
	computing           // CPU time alone. A rank that waits for another spins, so this proves no progress
	working             // I/O, or a step that began or ended
)

const (
	// Below these a job is idle: CPU time is counted in whole seconds, and launchers exchange a few bytes.
	idleCPUShare     = 50
	idleCPU          = time.Second
	idleBytesASecond = 100
	// Unless it is idle, a job must have kept its rhythm for longRhythm, and then be silent for as long
	// and for longPauses times its longest pause. Many programs print as they start, and then work in silence.
	longRhythm = 10 * time.Minute
	longPauses = 10
)

func activityOf(r *model.Rhythm) activity {
	if len(r.Samples) < 2 {
		return notSampled
	}
	before, after := r.Samples[0], r.Samples[1]
	span := after.At.Sub(before.At)
	switch bytes := after.IO - before.IO; {
	case before.Steps != after.Steps || bytes < 0 || float64(bytes) > idleBytesASecond*span.Seconds():
		return working
	case after.CPU-before.CPU > max(idleCPU, span/idleCPUShare):
		return computing
	default:
		return idle
	}
}

func (a *analysis) rhythm() *model.Rhythm {
	if a.Output == nil || a.Output.Rhythm == nil {
		return &model.Rhythm{}
	}
	return a.Output.Rhythm
}

// outputStopped reports whether the job broke its own rhythm, with nothing to say that it works on.
func outputStopped(r *model.Rhythm) bool {
	switch activityOf(r) {
	case working:
		return false
	case idle:
		return r.Overdue()
	default:
		return r.Overdue() && r.Last.Sub(r.First) >= longRhythm && r.Silence() >= max(longRhythm, longPauses*r.LongestPause)
	}
}

// stoppedAfter weighs an error that a running job has printed against what it has done since.
func (a *analysis) stoppedAfter(d *diagnosis) *diagnosis {
	r := a.rhythm()
	switch seen := activityOf(r); {
	case seen == working:
		return diagnose(model.CauseNone, model.ConfidenceLow, "it is running; despite an error, it still reads or writes")
	case outputStopped(r), r.Silent() && !d.weak && (seen == idle || a.errorCanHang() && r.Silence() >= longRhythm):
		d.summary += fmt.Sprintf("; the job has printed nothing for %s since, and has stopped", human.Duration(r.Silence()))
		d.confidence, d.stopped = atMostMedium(d.confidence), model.DelayAfterError
		return d
	default:
		return stillRunning(d)
	}
}

// progress says what a running job's rhythm shows. Silence alone is no evidence: many jobs print little.
func (a *analysis) progress() *diagnosis {
	r := a.rhythm()
	silence, pause := human.Duration(r.Silence()), human.Duration(max(r.LongestPause, time.Second))
	cannotTell := func(why string) *diagnosis {
		d := diagnose(model.CauseNone, model.ConfidenceMedium, "it is running, and shows no failure; inquest cannot tell whether it makes progress: "+why)
		if !a.outputRead || r.Overdue() {
			d.confidence = model.ConfidenceLow
		}
		return d
	}
	switch seen := activityOf(r); {
	case outputStopped(r):
		d := diagnose(model.CauseHang, model.ConfidenceMedium, fmt.Sprintf("it has stopped: it printed at least every %s, and has now been silent for %s", pause, silence))
		if d.stopped = model.DelayOutputStopped; seen == idle {
			d.summary += ", with no CPU use and no I/O"
		}
		return d
	case !a.outputRead:
		return cannotTell("its output was not read")
	case seen == working:
		return diagnose(model.CauseNone, model.ConfidenceMedium, fmt.Sprintf("it is running; it has printed nothing for %s, but still reads or writes", silence))
	case r.Overdue() && seen == computing:
		return cannotTell(fmt.Sprintf("it has been silent for %s and still uses its CPUs, as both a long computation and a deadlock do", silence))
	case r.Overdue():
		return cannotTell(fmt.Sprintf("it has been silent for %s, after pauses of at most %s, but may be computing", silence, pause))
	case r.Steady() && r.Silence() <= 2*r.LongestPause:
		return diagnose(model.CauseNone, model.ConfidenceMedium, "it is running, and its output keeps growing: it prints at least every "+pause)
	case r.Steady():
		return cannotTell(fmt.Sprintf("it has paused for %s, and its longest pause before was %s", silence, pause))
	case r.Checked.IsZero():
		return cannotTell("no daemon has followed its output")
	default:
		return cannotTell("it has printed too seldom for silence to mean anything")
	}
}

// progressEvidence gives the figures that progress rests on.
func (a *analysis) progressEvidence() (list []model.Evidence) {
	r := a.rhythm()
	if r.Steady() {
		list = append(list, model.Evidence{Time: r.First, Source: model.SourceOutput, Text: fmt.Sprintf(
			"from here on its output was seen to grow %d times, with no pause above %s", r.Writes, human.Duration(max(r.LongestPause, time.Second)))})
	}
	if len(r.Samples) == 2 {
		before, after := r.Samples[0], r.Samples[1]
		list = append(list, model.Evidence{Time: after.At, Source: model.SourceUsage, Text: fmt.Sprintf("in the last %s it used %s of CPU time, and read or wrote %s",
			human.Duration(after.At.Sub(before.At)), human.Duration(after.CPU-before.CPU), human.Bytes(max(after.IO-before.IO, 0)))})
	}
	return list
}

// Stopped returns the part of the verdict that a running job has if it has stopped, and otherwise nil.
func (j Judge) Stopped(c *Case) *model.Delay {
	if c.Attempt.Finished() || c.Output == nil || c.Output.Rhythm == nil {
		return nil
	}
	a := j.analyze(c)
	d := a.unfinished()
	if d.stopped == "" {
		return nil
	}
	job := model.DelayedJob{Attempt: *a.attempt, Wait: model.Wait{Reason: d.stopped}, Tasks: 1, Since: a.rhythm().SilentSince()}
	return &model.Delay{Reason: d.stopped, Since: job.Since.UTC().Truncate(time.Second), Holding: job.Holding(a.rhythm().Checked)}
}

// errorCanHang reports whether the error in the output can leave the job waiting. One process that
// fails just ends, and its script goes on; it takes a peer or a device to wait for ever.
func (a *analysis) errorCanHang() bool {
	switch a.reading.Cause {
	case model.CauseAppError, model.CauseAppCrash, model.CauseMemoryLimit, model.CauseMemoryExhausted, model.CauseGPUMemory,
		model.CauseDiskQuota, model.CauseResourceLimit, model.CauseLicense:
		return a.attempt.NodeCount > 1 || a.attempt.Component || a.attempt.GPUs > 1 || a.reading.Decisive.Rank != "" || a.step != nil
	default:
		return canHang(a.reading.Cause)
	}
}
