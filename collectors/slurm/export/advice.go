package export

import (
	"regexp"

	"inquest/internal/model"
)

// These are the short forms of Commands.
const (
	jobsCommand = "sacct -a -D -P -S now-30days -E now -o JobID,JobIDRaw,State,ExitCode,DerivedExitCode,Submit,Start,End," +
		"Timelimit,User,UID,Account,Partition,NodeList,AllocTRES,MaxRSS,JobName >jobs.txt"
	eventsCommand = "sacctmgr -P list event event=node start=now-31days format=NodeName,TimeStart,TimeEnd,StateRaw,User,Reason >events.txt"
	nodesCommand  = "scontrol -a show node >nodes.txt"
)

func (sacctFormat) Command() string        { return jobsCommand }
func (jsonFormat) Command() string         { return jobsCommand }
func (eventsFormat) Command() string       { return eventsCommand }
func (nodesFormat) Command() string        { return nodesCommand }
func (reservationsFormat) Command() string { return "scontrol show reservation >reservations.txt" }
func (topologyFormat) Command() string     { return "scontrol show topology >topology.txt" }

// lookalikes are the outputs that people bring in place of one that can be imported.
var lookalikes = []struct {
	pattern        *regexp.Regexp
	cause, command string
}{
	{regexp.MustCompile(`(?m)^sacct(?:mgr)?: (?:error|fatal)|^Slurm accounting storage is disabled`),
		"it holds only an error message of Slurm's; where there is no accounting, import slurmctld.log", jobsCommand},
	{regexp.MustCompile(`(?m)^\W*JOBID\W.*\bNODELIST\(REASON\)|^JobId=\d+ .*JobName=|"job_state"\s*:`),
		"it is from squeue or scontrol, which know only the jobs of the last few minutes", jobsCommand},
	{regexp.MustCompile(`(?m)^\W*(?:PARTITION\W+AVAIL|NODELIST\W+NODES)\W`), "it is from sinfo, which sums nodes up", nodesCommand},
	{regexp.MustCompile(`(?m)^\W*REASON\W+USER\W+TIMESTAMP`), "it is from sinfo -R, which has no history", eventsCommand},
	{regexp.MustCompile(`(?m)^(?:Cluster/\w+.* |Cluster |Top \d+ Users |Job Sizes )\S*.*\d{4}-\d\d-\d\dT|^Job ID: \d+\s*\n(?:.*\n)?Cluster: `),
		"it is a summary from sreport or seff, and does not list jobs", jobsCommand},
	{regexp.MustCompile(`(?m)^\[[^]]+\] slurmdbd version `), "it is slurmdbd.log, which says nothing of jobs; import slurmctld.log, or accounting's export", jobsCommand},
}

// Advise says what a file of no known format is, if it can tell, and which command exports a better one.
func Advise(export *model.Export) (cause, command string) {
	const enough = 16 << 10
	for _, other := range lookalikes {
		if other.pattern.Match(export.Head[:min(len(export.Head), enough)]) {
			return other.cause, other.command
		}
	}
	return "", jobsCommand
}
