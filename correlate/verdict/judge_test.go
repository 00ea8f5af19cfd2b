package verdict_test

import (
	"flag"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"inquest/correlate/verdict"
	"inquest/internal/hostlist"
	"inquest/internal/model"
)

func onLeaf(l *timeline) *timeline {
	return l.victimOf(model.IncidentSwitch, "leaf17", "n[02,04,06]", model.CauseFabric)
}

func onLemon(l *timeline) *timeline {
	return l.victimOf(model.IncidentNode, "n02", "n02", model.CauseHardware)
}

func TestIncidents(t *testing.T) {
	bare := func() *timeline { return failed("n[01-04]", code(1)) }
	status := func(s model.IncidentStatus) func(*verdict.Case) {
		return func(c *verdict.Case) { c.Incident.Status = s }
	}
	expect(t, []expectation{
		{
			"a switch", onLeaf(bare().prints(undeliverable)).stillOut("n[02,04,06]"), "fabric system high n[02,04]",
			says("switch leaf17 stopped delivering messages", "incident 12: 9 jobs", "!--exclude"),
		},
		{"whose nodes still take jobs", onLeaf(bare()).stillOut("n02"), "fabric system medium n[02,04]", says("--exclude=n[04,06]")},
		{"that is mended", onLeaf(bare()).and(status(model.IncidentResolved)), "fabric system medium n[02,04]", says("The fault is over", "!--exclude")},
		{"that was dismissed", onLeaf(bare()).and(status(model.IncidentDismissed)), "unknown unknown low", says("!incident")},
		{"that hung the job", onLeaf(timedOut("n[01-04]")), "fabric system medium n[02,04]", says("hung until its time ran out", "!--time")},
		{"against the job's own error", onLeaf(bare().prints(traceback)), "fabric system medium n[02,04]", says(traceback)},
		{"that took its nodes down", onLeaf(job(model.EndingNodeLost, "n[01-02]").silent("14:40", "n02")), "node-failure system high n02", says("switch leaf17")},
		{"a segfault on a lemon", onLemon(bare().prints(segfault)), "app-crash system high n02", says("segmentation fault", "node n02 is faulty", "!ulimit", "!same way")},
		{"a bare exit code on one", onLemon(bare()), "hardware system medium n02", nil},
		{"a service", bare().victimOf(model.IncidentService, "filesystem", "n[01-99]", model.CauseFilesystem), "filesystem system medium", says("!--exclude")},
		{"a completed job is no victim", onLeaf(job(model.EndingCompleted, "n[01-04]")), "none none high", nil},
	})
}

func TestOverruling(t *testing.T) {
	rules := func(cause model.Cause, blame model.Blame) func(*verdict.Case) {
		return func(c *verdict.Case) {
			c.Overruling = &model.Overruling{Cause: cause, Blame: blame, Note: "seen in the core file", By: "ops", At: at("17:00")}
		}
	}
	expect(t, []expectation{
		{
			"outranks an incident", onLeaf(failed("n[01-04]", code(1))).and(rules(model.CauseAppCrash, model.BlameUser)), "app-crash user high",
			says("seen in the core file", "ops overruled the verdict, which was fabric", "!--exclude"),
		},
		{"of the blame alone", failed("n02", code(139)).and(rules("", model.BlameSystem)), "app-crash system high", says("Resubmit as it is", "!ulimit")},
	})
}

func TestRunning(t *testing.T) {
	lastGrew := func(clock string) func(*verdict.Case) { return func(c *verdict.Case) { c.LastOutput = at(clock) } }
	expect(t, []expectation{
		{"waiting", running("").with(func(a *model.Attempt) { a.Start = time.Time{} }), "none none high", says("not started")},
		{"unread", running("n01"), "none none low", nil},
		{"quiet is not hung", running("n[01-02]").prints(work).and(lastGrew("14:01")), "none none medium", says("last grew", "!stuck", "!cancel")},
		{"a fabric error", running("n[01-02]").prints(work, undeliverable), "fabric system medium", says("may be stuck", "cancel it")},
		{"that it got past", running("n[01-02]").prints(undeliverable, work), "none none medium", nil},
		{"in an incident", onLeaf(running("n[01-02]").prints(undeliverable)), "fabric system high n02", says("leaf17", "has not ended")},
		{"quiet in one", onLeaf(running("n[01-02]").prints(work)).and(lastGrew("14:37")), "none none low", says("printed nothing since", "incident 12")},
		{"its own error in one", onLeaf(running("n[01-02]").prints(traceback)), "app-error user medium", nil},
		{"errors in a node's log", running("n[01-02]").logs("14:10", "n02", "Link down", 0), "none none low", says("logged errors", "Link down")},
		{"a dead node", running("h[01-02]").silent("14:10", "h02"), "node-failure system medium h02", nil},
	})
}

func TestSymptom(t *testing.T) {
	for name, test := range map[string]struct {
		timeline *timeline
		want     model.Symptom
	}{
		"a crash on a lemon": {
			onLemon(failed("n[01-02]", code(1)).prints(segfault)),
			model.Symptom{Cause: model.CauseAppCrash, Blame: model.BlameUser, OutputRead: true, Rule: "segfault", Signature: "error: *: task *: Segmentation fault", Exit: 1, Reporter: "n02"},
		},
		"a bare exit code": {onLeaf(failed("n[01-02]", code(1))), model.Symptom{Cause: model.CauseUnknown, Blame: model.BlameUnknown, Weak: true, Exit: 1}},
		"a link that broke before the end": {
			failed("n[01-02]", code(1)).prints(undeliverable).logs("14:39", "n02", "Link down", 0),
			model.Symptom{
				Cause: model.CauseFabric, Blame: model.BlameSystem, OutputRead: true, Rule: "undeliverable", Signature: "UNDELIVERABLE", Exit: 1,
				Onset: at("14:39"), Reporter: "n01", Suspects: "n02",
			},
		},
	} {
		if _, got := judge().Verdict(&test.timeline.Case); got != test.want {
			t.Errorf("%s: %s", name, cmp.Diff(test.want, got))
		}
	}
}

func TestHeader(t *testing.T) {
	v, _ := judge().Verdict(&onLeaf(failed("n[01-02]", signal(11))).Case)
	if v.ExitCode != nil || *v.Signal != 11 || *v.Incident != 12 || v.User != "alice" || !v.End.Equal(at("14:40")) {
		t.Errorf("got %+v", v)
	}
	if v, _ = judge().Verdict(&job(model.EndingNodeLost, "n01").Case); v.ExitCode != nil || v.Signal != nil || v.Incident != nil {
		t.Errorf("an unknown status is not null: %+v", v)
	}
}

func TestUnchecked(t *testing.T) {
	denied := model.Unchecked{Source: model.SourceOutput, Reason: "job.err: permission denied"}
	l := failed("n01", code(1)).prints(work)
	l.Unchecked, l.Output.Unchecked, l.Output.Files[0].Skipped = []model.Unchecked{denied}, []model.Unchecked{denied}, gib
	if v, _ := judge().Verdict(&l.Case); len(v.Unchecked) != 2 || v.Unchecked[0] != denied {
		t.Errorf("got %v, want the denied file once, and the skipped part", v.Unchecked)
	}
}

func anyTimeline(t *rapid.T) *timeline {
	endings := rapid.SampledFrom([]model.Ending{
		model.EndingUnfinished, model.EndingCompleted, model.EndingFailed, model.EndingFailed, model.EndingCancelled,
		model.EndingTimeLimit, model.EndingMemoryLimit, model.EndingNodeLost, model.EndingRequeued, model.EndingLaunchFailed,
	})
	exits := rapid.SampledFrom([]model.Exit{{}, code(0), code(1), folded(11), code(137), signal(6), signal(9), signal(11)})
	clocks := rapid.SampledFrom([]string{"14:00", "14:20", "14:39:30", "14:40", "14:44"})
	nodes := rapid.SampledFrom([]string{"n01", "n02", "n03"})
	lines := rapid.SampledFrom([]string{segfault, traceback, undeliverable + " to n02", timeIsUp, "collective operation timeout", "Node failure on n09", work})
	logged := rapid.SampledFrom([]string{"global_oom", "CONSTRAINT_MEMCG", "Link down", "Xid 79", "parked n02", "client was evicted"})

	l := job(endings.Draw(t, "ending"), "n[01-03]").with(func(a *model.Attempt) { a.Exit = exits.Draw(t, "exit") })
	for range rapid.IntRange(0, 6).Draw(t, "facts") {
		clock := clocks.Draw(t, "clock")
		switch rapid.IntRange(0, 3).Draw(t, "kind") {
		case 0:
			l.step("14:00", clock, endings.Draw(t, "step"), exits.Draw(t, "status"))
		case 1:
			l.prints(rapid.SliceOfN(lines, 1, 3).Draw(t, "lines")...)
		case 2:
			class := rapid.SampledFrom(model.ReasonClasses()).Draw(t, "class")
			l.drained(clock, nodes.Draw(t, "node"), class, string(class)+" link")
		case 3:
			l.logs(clock, nodes.Draw(t, "node"), logged.Draw(t, "line"), 0)
		}
	}
	return l
}

func TestAnyCase(t *testing.T) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "2000"} {
		if err := flag.Set(name, value); err != nil {
			t.Fatal(err)
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		l := anyTimeline(t)
		verdict, symptom := judge().Verdict(&l.Case)
		checkShape(t, verdict)
		if l.Attempt.Clean() && l.Output == nil && verdict.Cause != model.CauseNone {
			t.Errorf("a clean job failed of %s", verdict.Cause)
		}
		if outside := slices.DeleteFunc(hostlist.Names(verdict.Suspects), hostlist.SetOf(verdict.Nodes).Has); len(outside) > 0 {
			t.Errorf("suspects %v are not the job's", outside)
		}

		slices.Reverse(l.Events)
		slices.Reverse(l.NodeLogs)
		if again, _ := judge().Verdict(&l.Case); !cmp.Equal(verdict, again) {
			t.Errorf("the order of facts matters: %s", cmp.Diff(verdict, again))
		}
		revised, again := judge().Verdict(&onLeaf(l).Case)
		checkShape(t, revised)
		if again != symptom {
			t.Errorf("an incident changed the symptom: %s", cmp.Diff(symptom, again))
		}
	})
}

func BenchmarkVerdict(b *testing.B) {
	for _, bench := range []struct {
		name     string
		timeline *timeline
	}{
		{"clean", job(model.EndingCompleted, "n[01-64]")},
		{"bare", failed("n[01-64]", code(1))},
		{"victim", onLeaf(failed("n[01-64]", code(1)).prints(undeliverable).drained("14:43", "n[02,04]", model.ReasonHealthCheck, linkIsDown))},
	} {
		b.Run(bench.name, func(b *testing.B) {
			b.ReportAllocs()
			for j := judge(); b.Loop(); {
				j.Verdict(&bench.timeline.Case)
			}
		})
	}
}
