package scan

import "inquest/internal/model"

const (
	// After a preemption or a kill a job may still print this many ordinary lines,
	// as it saves its state or flushes its buffers.
	linesAfterPreemption = 10
	linesAfterKill       = 20
	// linesAfterReport covers the postscript of LSF's report.
	linesAfterReport = 3
)

// splitter cuts a file into the parts that different runs wrote, and keeps the
// wanted one. Schedulers mark only where a run ends, and its aftermath follows
// the mark. So the first line that is no aftermath begins a tentative part,
// and the next mark, or the end of the file, shows whether it is another run's.
type splitter struct {
	run *Run

	current *part
	// closing says that current has been signed, and only aftermath has followed.
	closing bool
	// before is the part that current may yet prove to continue.
	before *part

	chosen *part
	runs   int
}

// ordinaryLine notes a line that is no aftermath.
func (d *splitter) ordinaryLine(at place) {
	if d.closing {
		d.cut(at)
	}
}

func (d *splitter) cut(at place) {
	d.current.end = at
	d.before, d.current, d.closing = d.current, newPart(at, d.current.names), false
}

// join undoes the last cut.
func (d *splitter) join() {
	if d.before != nil {
		d.before.absorb(d.current)
		d.before, d.current = nil, d.before
	}
}

// separate confirms the last cut.
func (d *splitter) separate() {
	if d.before != nil {
		d.offer(d.before, false)
		d.before = nil
	}
}

func (d *splitter) offer(p *part, last bool) {
	if p.signature.job == "" && !last && len(p.matches) == 0 && p.progress() == 0 {
		return
	}
	d.runs++
	switch owner := d.run.owns(p.signature); {
	case owner == own:
		d.chosen = p
	case owner == unsigned && last && d.chosen == nil && (d.run == nil || !d.run.Doubtful):
		d.chosen = p
	}
}

// sign notes one of Slurm's marks.
func (d *splitter) sign(s signature, at place) {
	if d.run.quotes(s) || d.current.signature.report {
		return
	}
	if d.closing && s.ending != notEnded && d.current.signature.precedes(s) {
		d.cut(at)
	}
	if d.before != nil && d.before.signature.precedes(s) {
		d.separate()
	}
	d.join()
	if old := d.current.signature; old.job == "" || old.ending == notEnded && d.run.owns(old) != own || s.ending != notEnded {
		d.current.signature = s
	}
	d.closing = true
}

// precedes reports whether a later signature is another run's.
func (s signature) precedes(later signature) bool {
	switch {
	case s.job != later.job:
		return true
	case s.ending != notEnded && later.ending != notEnded:
		return !s.time.Equal(later.time)
	default:
		return s.ending == requeued
	}
}

// beginReport notes the start of LSF's report. Only its end says on which side
// of it the job's output is.
func (d *splitter) beginReport(s signature, at place) {
	if d.before != nil && d.before.signature.report {
		d.separate()
	}
	d.join()
	d.cut(at)
	d.current.signature = s
}

func (d *splitter) endReport(outputAbove bool) {
	if outputAbove && d.before != nil && !d.before.signature.report {
		d.join()
	}
	d.separate()
	d.closing = outputAbove
}

// finish returns the wanted part, or nil, and how many other runs there were.
func (d *splitter) finish(end place) (*part, int) {
	d.current.end = end
	if d.before != nil && d.lastIsAnotherRun() {
		d.separate()
	}
	d.join()
	d.offer(d.current, true)
	if d.chosen == nil {
		return nil, d.runs
	}
	return d.chosen, d.runs - 1
}

// lastIsAnotherRun judges the last cut, which no later mark has settled.
func (d *splitter) lastIsAnotherRun() bool {
	before, last := d.before.signature, d.current
	if last.signature.report {
		return before.report
	}
	hasOutcome := last.has(model.RoleCause, model.RoleRecovery)
	switch owner := d.run.owns(before); {
	case owner == own:
		return d.run.Doubtful
	case owner == foreign && !before.report:
		return true
	case before.report:
		return hasOutcome || last.progress() > linesAfterReport
	case before.ending == requeued:
		return hasOutcome || last.progress() > 1
	case before.ending == preempted:
		return hasOutcome && last.progress() > 0 || last.progress() > linesAfterPreemption
	default:
		return before.ending == finished && hasOutcome && last.progress() > linesAfterKill
	}
}
