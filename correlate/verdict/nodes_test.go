package verdict_test

import (
	"testing"

	"inquest/correlate/verdict"
	"inquest/internal/model"
)

const (
	undeliverable = "n01: UNDELIVERABLE"
	linkIsDown    = "NHC: check_hw_link: interface is down"
)

func TestLaunch(t *testing.T) {
	stillborn := func(l *timeline) *timeline { return l.ended("14:00").script("n07", model.Exit{}) }
	prologError := func(l *timeline, clock string) *timeline {
		return l.drained(clock, "n07", model.ReasonLaunch, "Prolog error")
	}
	ranAgain := func(c *verdict.Case) { c.Next = &job(model.EndingCompleted, "n01").Attempt }
	expect(t, []expectation{
		{"a prolog fails", prologError(stillborn(cancelled("n[07-08]", root)), "14:00"), "launch system high n07", says("Prolog error", "!root cancelled")},
		{"and the job is requeued", prologError(stillborn(job(model.EndingRequeued, "n07")), "14:00"), "launch system high n07", says("held")},
		{"and completes", prologError(stillborn(job(model.EndingRequeued, "n07")), "14:00").and(ranAgain), "launch system high n07", says("Nothing: the job ran again")},
		{"only the output says so", stillborn(cancelled("n07", root)).prints("Error running slurm prolog: 1"), "launch system high n07", nil},
		{"only accounting suggests it", stillborn(cancelled("n07", root)), "launch system medium n07", nil},
		{"another job's prolog", prologError(cancelled("n07", root).script("n07", signal(15)), "14:40"), "cancelled none high", nil},
		{"its owner was quick", prologError(stillborn(cancelled("n07", alice)), "14:00"), "cancelled none high", nil},
		{"a node does not boot", job(model.EndingLaunchFailed, "n[07-08]").silent("14:40", "n08"), "launch system high n08", nil},
	})
}

func TestNodeLoss(t *testing.T) {
	lost := func() *timeline { return job(model.EndingNodeLost, "n[03-04]") }
	announced := "ON n03 CANCELLED DUE TO NODE FAILURE"
	expect(t, []expectation{
		{"by its event", lost().silent("14:40", "n04").stillOut("n04"), "node-failure system high n04", says("n04 stopped responding", "no need to avoid", "!--exclude")},
		{"back in service", lost().silent("14:40", "n04").until("14:50"), "node-failure system high n04", says("back into service", "--exclude=n04")},
		{"by the output", lost().prints("Node failure on n04", announced), "node-failure system high n04", nil},
		{"never the node that announces it", lost().prints(announced), "node-failure system high", says("do not say which")},
		{"by the record", lost().with(func(a *model.Attempt) { a.FailedNode = "n04" }), "node-failure system high n04", nil},
		{"a drain beside it", lost().drained("14:40", "n03", model.ReasonOther, "fan").silent("14:40", "n04"), "node-failure system high n04", nil},
		{"a drain that hides it", lost().drained("14:40", "n03", model.ReasonOther, "fan"), "node-failure system high n03", nil},
		{"the only node", job(model.EndingNodeLost, "n05"), "node-failure system high n05", nil},
		{"not so in a heterogeneous job", job(model.EndingNodeLost, "n05").with(func(a *model.Attempt) { a.Component = true }), "node-failure system high", nil},
		{"a requeue", job(model.EndingRequeued, "n[03-04]").silent("14:40", "n04"), "node-failure system high n04", nil},
		{"a resize", job(model.EndingResized, "n[03-04]").silent("14:40", "n04"), "node-failure system high n04", says("went on")},
		{"peers notice first", failed("n[01-02]", code(1)).prints(undeliverable).silent("14:44", "n02"), "node-failure system medium n02", says("network errors followed")},
		{"and name it", failed("n[01-02]", code(1)).prints(undeliverable+" to n02").silent("14:44", "n02"), "node-failure system high n02", nil},
		{"a node that reported the exit was alive", failed("n01", code(1)).silent("14:44", "n01"), "unknown unknown low", says("nothing ties this")},
		{"timing alone is a hint", failed("n[01-02]", code(1)).silent("14:44", "n02"), "node-failure system low n02", nil},
		{"and none for a job that had just started there", failed("n[01-02]", code(1)).ended("14:00:01").silent("14:01", "n02"), "unknown unknown low", nil},
		{"a death much later", failed("n[01-02]", code(1)).silent("14:52", "n02"), "unknown unknown low", nil},
		{"the job's own error stands", failed("n[01-02]", code(1)).prints(traceback).silent("14:44", "n02"), "app-error user high", nil},
	})
}

func TestFabric(t *testing.T) {
	job := func() *timeline { return failed("n[01-04]", code(1)) }
	addresses := func(c *verdict.Case) { c.Addresses = map[string]string{"10.1.0.3": "n03"} }
	expect(t, []expectation{
		{"the reporter is no suspect", job().prints(undeliverable), "fabric system medium", says("Resubmit as it is.", "code is not at fault", "!Resubmit the job")},
		{"the peer is", job().prints(undeliverable + " to n03.cluster"), "fabric system medium n03", says("--exclude=n03", "Tell the admins")},
		{"by its address too", job().prints(undeliverable + " to 10.1.0.3").and(addresses), "fabric system medium n03", nil},
		{"but no host outside the job", job().prints(undeliverable + " to oss7"), "fabric system medium", nil},
		{"a peer crashed first", job().prints(undeliverable).step("14:00", "14:40", model.EndingFailed, signal(11)), "app-crash user medium", nil},
		{"an abort is the library's answer", job().prints(undeliverable).step("14:00", "14:40", model.EndingFailed, signal(6)), "fabric system medium", nil},
		{
			"a health check agrees", job().prints(undeliverable).drained("14:43", "n[02,04]", model.ReasonHealthCheck, linkIsDown).stillOut("n02"),
			"fabric system high n[02,04]", says("--exclude=n04"),
		},
		{"and explains a hang", job().prints("collective operation timeout").drained("14:43", "n02", model.ReasonHealthCheck, linkIsDown), "fabric system medium n02", nil},
		{"one about something else", job().prints(undeliverable).drained("14:40", "n02", model.ReasonHealthCheck, "NHC: /tmp is full"), "fabric system medium", nil},
	})
}

func TestOverlapIsNotCause(t *testing.T) {
	expect(t, []expectation{
		{"a planned drain", failed("n06", code(1)).drained("14:40", "n06", model.ReasonMaintenance, "planned: BIOS update"), "unknown unknown low", says("lets running jobs finish")},
		{"a health check", failed("n[01-02]", code(1)).drained("14:40", "n02", model.ReasonHealthCheck, linkIsDown), "unknown unknown low", says(linkIsDown)},
		{"a drain that the job caused", timedOut("n01").drained("14:41", "n01", model.ReasonCleanup, "Kill task failed"), "time-limit user high", says("not its cause")},
		{"an outage before it started", failed("n01", code(1)).silent("13:50", "n01").until("13:59:30"), "unknown unknown low", says("!Not responding")},
		{"but bad memory where it crashed", failed("n[01-02]", code(139)).prints(segfault).drained("14:45", "n02", model.ReasonOther, "DIMM B2"), "app-crash system medium n02", nil},
		{"and not elsewhere", failed("n[01-02]", code(139)).prints(segfault).drained("14:45", "n01", model.ReasonOther, "DIMM B2"), "app-crash user high", nil},
	})
}

func TestMaintenance(t *testing.T) {
	lost := func() *timeline { return job(model.EndingNodeLost, "n[03-04]").silent("14:40", "n04") }
	window := func(nodes, from, to string) func(*verdict.Case) {
		return func(c *verdict.Case) {
			c.Maintenance = []model.Maintenance{{Name: "firmware", Nodes: nodes, Start: at(from), End: at(to)}}
		}
	}
	expect(t, []expectation{
		{"a window", lost().and(window("n[04-08]", "14:30", "18:00")), "node-failure none high", says("during maintenance", `"firmware"`, "!--exclude")},
		{"of every node", failed("n[01-02]", code(1)).prints(undeliverable).and(window("", "14:30", "18:00")), "fabric none medium", nil},
		{"of other nodes", lost().and(window("n03", "14:30", "18:00")), "node-failure system high n04", nil},
		{"at another time", lost().and(window("", "15:00", "18:00")), "node-failure system high n04", nil},
		{"excuses no user", failed("n01", code(1)).prints(traceback).and(window("", "14:30", "18:00")), "app-error user high", nil},
		{"a reason", job(model.EndingNodeLost, "n[03-04]").event("14:40", "n04", model.NodeDown, model.ReasonMaintenance, "maint"), "node-failure none high", nil},
		{"given for the repair", lost().drained("14:40:30", "n04", model.ReasonMaintenance, "maint"), "node-failure system high n04", nil},
	})
}

func TestNodeLogs(t *testing.T) {
	bare := func() *timeline { return failed("n[01-02]", code(1)) }
	killed := func() *timeline { return failed("n01", code(137)) }
	bySubmit := func(c *verdict.Case) { c.NodeLogs[0].JobSubmit = c.Attempt.Submit }
	const limit, nodeWide, uncorrected = "CONSTRAINT_MEMCG", "global_oom", "UE memory read error"
	expect(t, []expectation{
		{"a kill that names the job", killed().sharing().logs("14:39:59", "n01", limit, rawID), "memory-limit user high", says("--mem=", limit)},
		{"one that names another", killed().logs("14:39:59", "n01", limit, 78), "unknown unknown low", says("!" + limit)},
		{"and the rest of its report", killed().logs("14:39:59", "n01", limit, 78).logs("14:39:59", "n01", limit, 0), "unknown unknown low", nil},
		{"one that names none, on a shared node", killed().sharing().logs("14:39:59", "n01", limit, 0), "unknown unknown low", says("!" + limit)},
		{"or beside another user's job", killed().and(func(c *verdict.Case) { c.OtherUsers = true }).logs("14:39:59", "n01", limit, 0), "unknown unknown low", says("!" + limit)},
		{"unless it has the owner's uid", killed().sharing().logs("14:39:59", "n01", limit+" uid=1001", 0), "memory-limit user medium", says(limit)},
		{"another uid on a node of its own", killed().logs("14:39:59", "n01", limit+" UID:1002", 0), "unknown unknown low", says("!" + limit)},
		{"alone, as far as is known", killed().logs("14:39:59", "n01", limit, 0), "memory-limit user high", says(limit)},
		{"but with a status that does not fit", failed("n01", code(1)).logs("14:39:59", "n01", limit, 0), "unknown unknown low", says("!" + limit)},
		{"one that names it by its submit time", killed().sharing().logs("14:20", "n01", limit, 0).and(bySubmit), "memory-limit user high", nil},
		{"or a sibling elsewhere", killed().logs("14:20", "n02", limit, 0).and(bySubmit), "unknown unknown low", nil},
		{"one after the job had gone", killed().logs("14:42", "n01", limit, 0), "unknown unknown low", nil},
		{"one from an earlier attempt", killed().logs("13:30", "n01", limit, rawID), "unknown unknown low", nil},
		{"a node-wide kill is no limit", job(model.EndingMemoryLimit, "n01").logs("14:40", "n01", limit, rawID).logs("14:39:58", "n01", nodeWide, rawID), "memory-exhausted user high", says("!--mem")},
		{"and may be a neighbour's doing", killed().sharing().logs("14:39:59", "n01", nodeWide+" uid=1001", 0), "memory-exhausted unknown medium", nil},
		{"a kill that left it hanging", timedOut("n[01-02]").logs("14:05", "n02", limit, rawID), "memory-limit user medium", says("hung")},
		{"bad memory", bare().logs("14:39:50", "n02", uncorrected, 0), "hardware system high n02", says("memory tested", "--exclude=n02")},
		{"behind a segfault", bare().prints(segfault).logs("14:39:50", "n02", uncorrected, 0), "hardware system medium n02", says("Segmentation fault")},
		{"behind a lost node", job(model.EndingNodeLost, "n[01-02]").silent("14:40", "n02").logs("14:35", "n02", uncorrected, 0), "hardware system high n02", nil},
		{"some minutes before", bare().logs("14:33", "n02", uncorrected, 0), "hardware system medium n02", nil},
		{"too long before", bare().logs("14:20", "n02", uncorrected, 0), "unknown unknown low", nil},
		{"on another node", bare().logs("14:39:50", "n09", uncorrected, 0), "unknown unknown low", nil},
		{"corrected errors kill nothing", bare().logs("14:39:50", "n02", "CE memory read error", 0), "unknown unknown low", nil},
		{"a neighbour's GPU", bare().sharing().logs("14:39:50", "n02", "Xid 79", 0), "unknown unknown low", nil},
		{"where accounting has no GPUs", bare().sharing().and(func(c *verdict.Case) { c.GPUsUntracked = true }).logs("14:39:50", "n02", "Xid 79", 0), "gpu-fault system medium n02", nil},
		{
			"a fault names no neighbour's program", bare().sharing().with(func(a *model.Attempt) { a.GPUs = 2 }).logs("14:39:50", "n02", "Xid 79, pid=9, name=bens_model, GPU", 0),
			"gpu-fault system high n02", says("pid=9, name=…, GPU", "!bens"),
		},
		{"nor does a kill for bad memory", bare().sharing().logs("14:39:50", "n02", uncorrected+" Killing bens_model:44 due", 0), "hardware system high n02", says("!bens")},
		{"its own GPU", bare().sharing().with(func(a *model.Attempt) { a.GPUs = 2 }).logs("14:39:50", "n02", "Xid 79", 0), "gpu-fault system high n02", nil},
		{"a link names the end at fault", bare().prints(undeliverable).logs("14:39", "n02", "Link down", 0), "fabric system high n02", nil},
		{"a witness is no suspect", bare().logs("14:39", "n01", "parked 6275", 0), "fabric system medium", nil},
		{"storage has no suspect node", bare().logs("14:39", "n01", "client was evicted", 0), "filesystem system high", says("once the service works")},
		{"nor does it explain a traceback", bare().prints(traceback).logs("14:39", "n01", "client was evicted", 0), "app-error user high", nil},
		{"or a time limit", timedOut("n[01-02]").logs("14:39", "n02", "Link down", 0), "time-limit user high", nil},
		{"one node may need its link", failed("n01", code(1)).logs("14:39", "n01", "Link down", 0), "fabric unknown low", nil},
		{"but not for an error of its own", failed("n01", code(1)).prints(traceback).logs("14:39", "n01", "Link down", 0), "app-error user high", nil},
		{"or fail a completed job", job(model.EndingCompleted, "n01").logs("14:39", "n01", uncorrected, 0), "none none high", nil},
	})
}
