package verdict_test

import (
	"strings"
	"testing"
	"time"

	"inquest/correlate/verdict"
	"inquest/internal/model"
)

const (
	segfault  = "srun: error: n02: task 1: Segmentation fault"
	traceback = "ValueError: bad mesh"
	timeIsUp  = "CANCELLED DUE TO TIME LIMIT"
)

func TestExitStatus(t *testing.T) {
	expect(t, []expectation{
		{"a bare exit code", failed("n01", code(1)), "unknown unknown low", says("code 1", "without its output", "!resubmit")},
		{"and silent output", failed("n01", code(1)).prints(work), "unknown unknown low", says("output does not say why")},
		{"and a traceback", failed("n01", code(1)).prints(traceback), "app-error user high", says("bad mesh", "fail the same way")},
		{"a folded 11 may be no signal", failed("n01", folded(11)), "unknown unknown low", says("code 11 or got SIGSEGV")},
		{"unless the output shows one", failed("n02", folded(11)).prints(segfault), "app-crash user high", nil},
		{"or a step does", failed("n01", folded(11)).step("14:00", "14:40", model.EndingFailed, signal(11)), "app-crash user medium", says("77.0 (solver) died of SIGSEGV")},
		{"139 unfolded", failed("n01", code(139)), "app-crash user medium", says("ulimit -c")},
		{"a survivor's SIGTERM hides the crash", failed("n[01-02]", folded(15)).step("14:00", "14:40", model.EndingFailed, signal(11)), "app-crash user medium", nil},
		{"libraries abort for any reason", failed("n[01-02]", code(134)), "app-crash user low", nil},
		{"137 proves no memory kill", failed("n01", code(137)).peak(gib), "unknown unknown low", says("nothing here shows it")},
		{"127", failed("n01", code(127)), "environment user medium", nil},
		{"a folded 127 at once", failed("n01", folded(127)).ended("14:00:02"), "environment user low", nil},
		{"a late one is as likely 255", failed("n01", folded(127)), "unknown unknown low", nil},
		{"124", failed("n01", folded(124)), "time-limit user low", says("timeout command", "!--time")},
		{"126", failed("n01", folded(126)), "environment user low", says("not executable")},
		{"141", failed("n01", code(141)), "app-error user low", says("closed pipe", "pipefail")},
		{"143 names no sender", failed("n01", code(143)), "unknown unknown low", says("SIGTERM", "do not say which")},
		{"a step that its launcher killed", failed("n01", code(137)).step("14:00", "14:40", model.EndingCancelled, signal(9)).by(alice), "unknown unknown low", says("!from alice")},
		{"empty output", failed("n01", code(1)).and(func(c *verdict.Case) { c.Output = &model.Output{Files: []model.OutputFile{{Path: "/out"}}} }), "unknown unknown low", says("output is empty", "inquest why 77 --output FILE")},
		{
			"comments", failed("n01", code(1)).with(func(a *model.Attempt) { a.AdminComment, a.Comment = "filled /tmp\x1b", "run 7 password=hunter2" }),
			"unknown unknown low", says("filled /tmp", "run 7", "!hunter2", "!\x1b"),
		},
		{"SIGXFSZ", failed("n01", signal(25)), "resource-limit user medium", nil},
		{"SIGXCPU", failed("n01", code(152)), "time-limit user medium", says("CPU time")},
		{"an error that it got past", failed("n01", code(139)).prints("command not found", work), "app-crash user medium", nil},
		{"no output file", job(model.EndingSetupFailed, "n01"), "environment user high", says("Create the directory")},
		{"too many threads", job(model.EndingResourceLimit, "n01"), "resource-limit user high", nil},
		{"an export with few columns", &timeline{verdict.Case{Attempt: model.Attempt{Job: "1", Ending: model.EndingFailed, Exit: code(1)}}}, "unknown unknown low", nil},
	})
}

func TestSteps(t *testing.T) {
	completed := func() *timeline { return job(model.EndingCompleted, "n01") }
	worst := func(exit model.Exit) func(*model.Attempt) { return func(a *model.Attempt) { a.WorstStep = exit } }
	otherPart := failed("n06", code(9)).step("14:00", "14:40", model.EndingFailed, code(9)).Attempt
	otherPart.Steps[0].ID = "77+1.0"
	expect(t, []expectation{
		{"a clean job", completed(), "none none high", nil},
		{"an exit code that the site calls success", completed().with(func(a *model.Attempt) { a.Exit = code(3) }), "none none high", nil},
		{"a crash under exit 0", completed().prints(work, segfault, "Done"), "app-crash user medium", says(segfault, "still exited 0", "set -e")},
		{"an error as its last word", completed().prints(work, traceback), "app-error user medium", says("still exited 0")},
		{"an error with some work after it", completed().prints("module: command not found", strings.Repeat("step 1\n", 2)), "none none medium", says("Check its results")},
		{"an error that it got past", completed().prints(segfault, work), "none none high", nil},
		{"a drain fails no completed job", completed().drained("14:40", "n01", model.ReasonHealthCheck, "link down"), "none none high", says("!drained")},
		{"a failed step under exit 0", completed().step("14:00", "14:10", model.EndingFailed, code(3)), "unknown unknown low", says("code 3", "still exited 0", "set -e")},
		{"known only by the worst status", completed().with(worst(signal(11))), "app-crash user medium", nil},
		{"which a later attempt inherits", completed().with(worst(signal(11))).and(func(c *verdict.Case) { c.Number = 2 }), "none none high", nil},
		{"a step killed for memory", completed().step("14:00", "14:10", model.EndingMemoryLimit, model.Exit{}), "memory-limit user high", nil},
		{"a background step", completed().step("14:00", "14:40", model.EndingCancelled, signal(15)), "none none high", nil},
		{"one that its owner stopped", completed().step("14:00", "14:10", model.EndingCancelled, signal(9)).by(alice), "none none high", nil},
		{"a step's own time limit", failed("n01", code(143)).step("14:00", "14:40", model.EndingTimeLimit, signal(15)), "time-limit user high", says("step's own")},
		{
			"a crash that the job got past",
			failed("n01", code(1)).step("14:00", "14:10", model.EndingFailed, signal(11)).step("14:11", "14:39", model.EndingCompleted, code(0)),
			"unknown unknown low", says("!SIGSEGV"),
		},
		{
			"a crash whose status the script passed on",
			failed("n01", folded(11)).step("14:00", "14:10", model.EndingFailed, signal(11)).step("14:11", "14:39", model.EndingCompleted, code(0)),
			"app-crash user medium", nil,
		},
		{
			"the other part of a heterogeneous job",
			failed("n03", folded(9)).step("14:00", "14:40", model.EndingCompleted, code(0)).and(func(c *verdict.Case) { c.Components = []model.Attempt{otherPart} }),
			"unknown unknown low", says("77+1.0 (solver) exited with code 9"),
		},
	})
}

func TestMemory(t *testing.T) {
	killed := func() *timeline { return job(model.EndingMemoryLimit, "n01") }
	polled := func() *timeline {
		return failed("n01", folded(9)).step("14:00", "14:40", model.EndingCancelled, signal(9)).by(root)
	}
	good := func(peak, request int64) *timeline {
		return job(model.EndingCompleted, "n01").with(func(a *model.Attempt) { a.Memory = model.Memory{Peak: peak, Request: request} })
	}
	wholeJob := func(a *model.Attempt) {
		a.Memory = model.Memory{Request: 16 * gib, Peak: 20103 * mib, PeakIsTotal: true}
	}
	expect(t, []expectation{
		{"a low peak rules nothing out", killed().peak(gib), "memory-limit user high", says("request of 16 GiB", "samples miss", "--mem=32768M")},
		{"a peak of the whole job", job(model.EndingMemoryLimit, "h[02-03]").with(wholeJob), "memory-limit user high", says("19.6 GiB, with a limit of 16 GiB", "15 GiB a node")},
		{
			"that one node passed", job(model.EndingMemoryLimit, "h[02-03]").with(wholeJob).with(func(a *model.Attempt) { a.Memory.Request = 32 * gib }),
			"memory-limit user high", says("request of 16 GiB a node", "2 nodes together peaked at 19.6 GiB", "32 GiB a node"),
		},
		{
			"that is no one node's", job(model.EndingMemoryLimit, "h[01-64]").with(func(a *model.Attempt) { a.Memory.Peak, a.Memory.PeakIsTotal = 1000*gib, true }),
			"memory-limit user high", says("--mem=32768M", "!TiB"),
		},
		{
			"against a limit for the whole job", job(model.EndingMemoryLimit, "h[02-03]").with(wholeJob).with(func(a *model.Attempt) { a.Memory.LimitScope = model.LimitPerJob }),
			"memory-limit user high", says("limit of 16 GiB for the whole job", "30 GiB for the whole job"),
		},
		{"nothing is known", killed().with(func(a *model.Attempt) { a.Memory = model.Memory{} }), "memory-limit user high", says("twice as much")},
		{"earlier runs show the need", killed().after(good(40*gib, 64*gib)), "memory-limit user high", says("peak of 40 GiB", "--mem=51200M")},
		{"or what sufficed", killed().after(good(0, 64*gib), good(0, 24*gib)), "memory-limit user high", says("--mem=24576M")},
		{"or that it has grown", killed().after(good(2*gib, 16*gib)), "memory-limit user high", says("what changed")},
		{"a polled kill, by its peak", polled().peak(17 * gib), "memory-limit user high", says("17 GiB")},
		{"by its message", polled().prints("exceeded memory limit (108806144 > 52428800)", "JOB CANCELLED"), "memory-limit user high", says("104 MiB, with a limit of 50 MiB", "--mem=160M")},
		{"by neither", polled(), "memory-limit user medium", says("killed by root")},
		{"root's own kill of a step", polled().prints("JOB CANCELLED"), "unknown unknown low", says("from root")},
		{"a polled kill of the whole job", cancelled("n01", root).prints("exceeded memory limit (108806144 > 52428800)", "JOB CANCELLED"), "memory-limit user high", says("!hung")},
		{"SIGKILL near the limit", failed("n01", code(137)).peak(16*gib - mib), "memory-limit user low", nil},
		{"an error near the limit", failed("n01", code(1)).peak(16*gib - mib), "unknown unknown low", nil},
	})
}

func TestTimeLimit(t *testing.T) {
	took := func(end string) *timeline { return job(model.EndingCompleted, "n01").ended(end) }
	limit := func(d time.Duration) func(*model.Attempt) { return func(a *model.Attempt) { a.TimeLimit = d } }
	expect(t, []expectation{
		{"no earlier run", timedOut("n01").prints(work, timeIsUp), "time-limit user high", says("limit of 40m", "--time=90")},
		{"a longer one", timedOut("n01").after(took("16:00"), timedOut("n01")), "time-limit user high", says("at most 2h", "--time=150", "ran out of time too")},
		{"a close one", timedOut("n01").after(took("14:38")), "time-limit user high", says("--time=60")},
		{"a far shorter one", timedOut("n01").after(took("14:05")), "time-limit user high", says("whether it hung")},
		{"one of another size", timedOut("n[01-02]").after(took("16:00")), "time-limit user high", says("!earlier run")},
		{"a deadline", job(model.EndingTimeLimit, "n01"), "time-limit user high", says("after 40m of its 12h", "!--time")},
		{
			"a limit on CPU time", job(model.EndingTimeLimit, "n01").with(func(a *model.Attempt) { a.TimeLimit, a.Remark = 0, "TERM_CPULIMIT" }),
			"time-limit user high", says("(TERM_CPULIMIT)", "!--time"),
		},
		{"the warning signal", failed("n01", code(138)).with(limit(41 * time.Minute)), "time-limit user medium", says("SIGUSR1")},
		{"the same, long before", failed("n01", code(138)), "unknown unknown low", nil},
	})
}

func TestBrokenAndThenStopped(t *testing.T) {
	crashed := func() *timeline { return timedOut("n[01-02]").step("14:00", "14:40", model.EndingFailed, signal(11)) }
	expect(t, []expectation{
		{"a crash hangs until the limit", crashed().prints(segfault, timeIsUp), "app-crash user high", says("hung until its time ran out", "More time will not help", "!--time")},
		{"without output", crashed(), "app-crash user medium", nil},
		{"in no step, known to a catch-all", timedOut("n[01-02]").prints("Signal: Floating point exception", timeIsUp), "app-crash user medium", says("hung")},
		{"a mere word of error", timedOut("n[01-02]").prints("error: retrying", timeIsUp), "time-limit user high", nil},
		{"a crash while being stopped", crashed().prints(work, timeIsUp, segfault), "time-limit user high", nil},
		{"a dead link hangs until a cancel", cancelled("n[01-02]", alice).prints("n01: UNDELIVERABLE", "JOB CANCELLED"), "fabric system medium", says("hung until its owner, alice, cancelled it")},
		{"an error that it worked past", timedOut("n[01-02]").prints(segfault, work, timeIsUp), "time-limit user high", nil},
		{"a missing command hangs nothing", timedOut("n01").prints("module: command not found", timeIsUp), "time-limit user high", says("command not found")},
		{"a rank killed for memory", timedOut("n[01-02]").step("14:00", "14:40", model.EndingMemoryLimit, model.Exit{}), "memory-limit user medium", says("hung")},
		{"an early step that crashed", timedOut("n01").step("14:00", "14:05", model.EndingFailed, signal(11)), "time-limit user high", nil},
		{"a node that was long dead", cancelled("h[01-02]", alice).silent("14:10", "h02"), "node-failure system medium h02", nil},
		{"one that came back", timedOut("h[01-02]").silent("14:10", "h02").until("14:12"), "time-limit user high", nil},
	})
}

func TestCancelled(t *testing.T) {
	queued := func(a *model.Attempt) { a.Start = time.Time{} }
	expect(t, []expectation{
		{"by its owner", cancelled("n01", model.Actor{UID: 1001, HasUID: true}), "cancelled none high", says("its owner, alice,", "!admins", "nothing to do")},
		{"by root", cancelled("n01", root).script("n01", signal(15)), "cancelled none high", says("root cancelled it", "admins")},
		{"by an admin", cancelled("n01", model.Actor{Admin: true}), "cancelled none high", says("an administrator cancelled it")},
		{"by a stranger", cancelled("n01", model.Actor{UID: 7, HasUID: true}), "cancelled none high", says("uid 7 cancelled it")},
		{
			"by a uid that may be the owner's", cancelled("n01", model.Actor{UID: 7, HasUID: true}).with(func(a *model.Attempt) { a.User.HasUID = false }),
			"cancelled none high", says("may be its owner", "!admins"),
		},
		{"by nobody known", cancelled("n01", model.Actor{}), "cancelled none high", says("!root")},
		{"in the queue", cancelled("", root).with(queued), "cancelled none high", says("had not started")},
		{"a deadline in the queue", job(model.EndingTimeLimit, "").with(queued), "time-limit user high", says("deadline")},
		{"refused in the queue", failed("", code(1)).with(queued), "launch unknown medium", nil},
		{"preempted", job(model.EndingPreempted, "n01"), "preempted none high", says("Resubmit as it is")},
		{"requeued", job(model.EndingRequeued, "n01"), "cancelled none medium", nil},
		{"by hand", job(model.EndingRequeued, "n01").prints("JOB CANCELLED"), "cancelled none medium", says("back in the queue", "!esubmit")},
		{"by an admin", job(model.EndingRequeued, "n01").with(func(a *model.Attempt) { a.CancelledBy = root }), "cancelled none high", says("root requeued it", "!esubmit")},
		{"after its own error", job(model.EndingRequeued, "n01").with(func(a *model.Attempt) { a.Exit = code(1) }).prints(traceback), "app-error user high", says("next run", "!esubmit")},
		{"preempted and requeued", job(model.EndingPreempted, "n01").with(func(a *model.Attempt) { a.Requeued = true }), "preempted none high", says("back in the queue", "!esubmit")},
		{"resized", job(model.EndingResized, "n[01-02]"), "none none high", nil},
	})
}
