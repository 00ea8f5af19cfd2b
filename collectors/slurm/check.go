package slurm

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"inquest/collectors/slurm/record"
	"inquest/internal/model"
)

// Check implements model.Checker.
func (c *Collector) Check(ctx context.Context) []model.CheckResult {
	log := []model.CheckResult{hint("slurm controller log", "it is not read, so a verdict may not name the node that killed a job or the job that preempted it",
		"set slurm.controller_log to the SlurmctldLogFile of `scontrol show config`")}
	if c.settings.ControllerLog != "" {
		log = c.logSource("").Check(ctx)
	}
	if !c.hasCommands() && c.tables == nil {
		return log
	}
	return append(c.checkCommands(ctx), log...)
}

func (c *Collector) checkCommands(ctx context.Context) []model.CheckResult {
	features, err := c.probe(ctx)
	if err != nil {
		return []model.CheckResult{failed("slurm commands", err, "put sacct, sacctmgr, scontrol and squeue on PATH, or set slurm.bin_dir")}
	}
	results := []model.CheckResult{passed("slurm commands", "Slurm %s", cmp.Or(features.version, "of an unknown version"))}
	if c.hasAccounting() {
		results = append(results, c.checkAccounting(ctx, time.Now())...)
	}
	return append(results, c.checkController(ctx, features)...)
}

func passed(name, format string, args ...any) model.CheckResult {
	return model.CheckResult{Name: name, Status: model.CheckOK, Detail: fmt.Sprintf(format, args...)}
}

func failed(name string, err error, fix string) model.CheckResult {
	return model.CheckResult{Name: name, Status: model.CheckFailed, Detail: err.Error(), Fix: fix}
}

func (c *Collector) checkAccounting(ctx context.Context, now time.Time) []model.CheckResult {
	const span = 10 * time.Minute
	jobs := 0
	err := commands{c}.EndedJobs(ctx, now.Add(-span), now, ignore, func(*record.Job) { jobs++ })
	if err != nil {
		return []model.CheckResult{failed("slurm jobs", err,
			"check that slurmdbd and its database run, and that slurm.conf has AccountingStorageType=accounting_storage/slurmdbd; "+
				"a cluster without slurmdbd needs slurm.accounting: false and slurm.controller_log")}
	}
	results := []model.CheckResult{passed("slurm jobs", "sacct answers: %d ended in the last 10 minutes", jobs)}
	hidden, err := c.hiddenInAccounting(ctx)
	results = append(results, c.privacyResult(ctx, "slurm job visibility", hidden, err))
	events, err := commands{c}.Events(ctx, now.Add(-24*time.Hour), now, ignore)
	if err != nil {
		return append(results, failed("slurm node events", err, "if PrivateData in slurmdbd.conf lists events, "+c.becomeOperator(ctx)))
	}
	return append(results, passed("slurm node events", "sacctmgr answers: %d in the last day", len(events)))
}

func (c *Collector) privacyResult(ctx context.Context, name, hidden string, err error) model.CheckResult {
	switch {
	case err != nil:
		return model.CheckResult{Name: name, Status: model.CheckWarning, Detail: "could not tell whether PrivateData hides jobs: " + err.Error()}
	case hidden != "":
		return model.CheckResult{Name: name, Status: model.CheckFailed, Detail: hidden, Fix: c.becomeOperator(ctx)}
	default:
		return passed(name, "every user's jobs can be seen")
	}
}

func (c *Collector) checkController(ctx context.Context, features *sacctFeatures) []model.CheckResult {
	const name = "slurm controller"
	values, err := c.controllerSettings(ctx)
	if err != nil {
		return []model.CheckResult{failed(name, err, "check that slurmctld runs: scontrol ping")}
	}
	nodes, nodesErr := c.nodes(ctx, "", &skipList{})
	jobs, jobsErr := c.queue(ctx, []string{"--states=R"}, &skipList{})
	results := []model.CheckResult{passed(name, "scontrol and squeue answer: %d nodes, %d running jobs", len(nodes), len(jobs))}
	if err := cmp.Or(nodesErr, jobsErr); err != nil {
		results[0] = failed(name, err, "if PrivateData in slurm.conf lists nodes, "+c.becomeOperator(ctx))
	}
	hidden, err := c.hidden(ctx, "jobs", "slurm.conf", values)
	results = append(results, c.privacyResult(ctx, "slurm queue visibility", hidden, err))
	if hidden, _ := c.hidden(ctx, "reservations", "slurm.conf", values); hidden != "" {
		results = append(results, model.CheckResult{
			Name: "slurm reservations", Status: model.CheckWarning, Detail: hidden + ", so maintenance looks like a fault", Fix: c.becomeOperator(ctx),
		})
	}
	results = append(results, evidenceHints(values, slices.Contains(features.fields, "StdOut"))...)
	if topology, _ := c.topology(ctx, &skipList{}); len(topology.Switches) == 0 {
		results = append(results, hint("slurm topology", "Slurm knows no switches, so a broken one is known only by its nodes",
			"set topology_file to a file in topology.conf's format; Slurm need not use it"))
	}
	return results
}

func hint(name, detail, fix string) model.CheckResult {
	return model.CheckResult{Name: name, Status: model.CheckHint, Detail: detail, Fix: fix}
}

// evidenceHints lists the settings of slurm.conf that would keep more evidence.
func evidenceHints(values settings, storesPaths bool) (hints []model.CheckResult) {
	if gather := values["JobAcctGatherType"]; gather == "(null)" || strings.HasSuffix(gather, "/none") {
		hints = append(hints, hint("slurm memory use", "Slurm records no job's memory use, so there is no advice on how much to ask for",
			"set JobAcctGatherType=jobacct_gather/cgroup in slurm.conf"))
	}
	if values["JobFileAppend"] == "0" || strings.EqualFold(values["JobFileAppend"], "no") {
		hints = append(hints, hint("slurm requeued output", "a requeued job overwrites its failed attempt's output, which is lost unless the daemon is running",
			"set JobFileAppend=1 in slurm.conf"))
	}
	const safeAge = 2 * longestPause
	ageText, _, _ := strings.Cut(values["MinJobAge"], " ")
	age, _ := strconv.Atoi(ageText) // 0 keeps jobs for ever
	switch {
	case storesPaths && values.lists("AccountingStoreFlags", "no_stdio"):
		hints = append(hints, hint("slurm output paths", "accounting keeps no output paths, so those of jobs that ended unwatched are guessed",
			"remove no_stdio from AccountingStoreFlags in slurm.conf"))
	case !storesPaths && age > 0 && time.Duration(age)*time.Second < safeAge:
		hints = append(hints, model.CheckResult{
			Name: "slurm output paths", Status: model.CheckWarning, Fix: "set MinJobAge=300 in slurm.conf",
			Detail: fmt.Sprintf("the controller forgets a job %d seconds after its end, so a short job's output path can be missed", age),
		})
	case !storesPaths:
		hints = append(hints, hint("slurm output paths", "this Slurm's accounting has no output paths, so those of jobs that ended unwatched are guessed",
			"keep the daemon running, or upgrade to Slurm 24.05 or later"))
	}
	return hints
}
