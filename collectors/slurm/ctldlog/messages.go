package ctldlog

import (
	"bytes"
	"regexp"
	"strings"

	"inquest/collectors/slurm/record"
)

// message is one kind of line. Its pattern is matched from the start of the
// text, so that a job's name or comment further along cannot pose as one.
type message struct {
	pattern *regexp.Regexp
	// function, unless empty, must be part of the prefixes before the text.
	function string
	handle   func(r *reader, fields []string)
}

// jobPattern matches JobId=7, JobId=7_2(9) and JobId=7+1(8), and the spellings of releases before 18.08.
const jobPattern = `(?:job )?(?:JobI[dD][= ]|job_id )?(\d+(?:[_+]\d+\(\d+\))?)(?:_\*)?(?: SLUID=\w+| State=\w+ NodeCnt=\d+)?`

// on makes a message. <job> in its pattern captures a job.
func on(pattern string, handle func(*reader, []string)) message {
	return message{pattern: regexp.MustCompile("^" + strings.ReplaceAll(pattern, "<job>", jobPattern)), handle: handle}
}

func (m message) from(function string) message {
	m.function = function
	return m
}

// messages lists the lines that are read, the commonest first. They are those of
// src/slurmctld and the backfill plugin in Slurm 17.11 to 25.11, at the default level.
var messages = []message{
	on(`<job> WEXITSTATUS (\d+)`, (*reader).exited),
	on(`<job> done`, (*reader).done).from("job_complete"),
	on(`<job> InitPrio=`, (*reader).submitted),
	on(`Allocate <job> NodeList=(\S+) #CPUs=(\d+)(?: Partition=(\S+))?`, (*reader).allocated),
	on(`Started <job>(?: in (\S+))? on (\S+)`, (*reader).backfilled),
	on(`_slurm_rpc_allocate_\w+:? <job> NodeList=(\S+)`, (*reader).allocationRequested),
	on(`<job> usec=`, (*reader).submitted).from("_slurm_rpc_submit_batch"),
	on(`_slurm_rpc_submit_batch_job <job> usec=`, (*reader).submitted),
	on(`<job> WTERMSIG (\d+)`, (*reader).signalled),
	on(`<job> OOM failure`, endsAs(record.OutOfMemory)),
	on(`<job> cancelled (?:by|from) interactive user`, endsAs(record.Cancelled)),
	on(`<job> cancelled by node failure`, endsAs(record.NodeFail)),
	on(`requeue <job> due to node failure`, endsAs(record.NodeFail)),
	on(`requeue <job> per user/system request`, endsAs(record.Requeued)),
	on(`Time limit exhausted for <job>`, endedAs(record.Timeout)),
	on(`inactivity time limit reached for <job>`, endedAs(record.Timeout)),
	on(`<job> with time_\w+ \d+ exceeded deadline`, endedAs(record.Deadline)),
	on(`Job dependency can't be satisfied, cancelling <job>`, endedAs(record.Cancelled)),
	on(`Requeuing <job>`, (*reader).requeued),
	on(`REQUEST_KILL_JOB (?:JobId=|job )(\S+) uid (\d+)\s*$`, (*reader).killRequested),
	on(`job_str_signal\(\) (?:uid=\d+ )?(?:JobId=|job )(\S+) sig[= ](?:\d+) returned`, (*reader).killRefused),
	on(`Security violation, (?:REQUEST_KILL_JOB|JOB_CANCEL) RPC for (?:JobId=|jobID )([^\s(]+)`, (*reader).killRefused),

	on(`(?:Killing|requeue) <job> (?:on failed node|due to failure of node) (\S+)`, (*reader).killedByNode),
	on(`Batch <job> missing from (?:batch node (\S+)|node 0)`, (*reader).missingFromNode),
	on(`Removing failed node (\S+) from <job>`, (*reader).shrunk),
	on(`preempted <job> has been \w+ to reclaim resources for <job>`, (*reader).preempted),
	on(`preempted <job> had to be killed()`, (*reader).preempted),
	on(`Prolog launch failure, <job>`, (*reader).prologFailed),
	on(`prolog_slurmctld <job> (?:prolog exit status|failed)`, (*reader).prologFailed),
	on(`<job> epilog error on ([^\s,]+)`, (*reader).epilogFailed),
	on(`[Ss]lurmd error running <job> (?:on|from) node(?:\(s\))?=(\S+): (.*)`, (*reader).slurmdError),

	on(`Nodes (\S+) not responding, setting DOWN`, (*reader).notResponding),
	on(`Node (\S+) unexpectedly rebooted`, (*reader).rebooted),
	on(`node (\S+) not resumed by ResumeTimeout`, (*reader).notResumed),
	on(`node (\S+) returned to service`, (*reader).returned),
	on(`node (\S+) reason set to: (.*)`, (*reader).reasonSet),
	on(`node (\S+) state set to DRAIN`, (*reader).drainedByController).from("drain_nodes"),
	on(`node (\S+) state set to (\S+)`, (*reader).stateSet),
	on(`Prolog or job env setup failure on node ([^\s,]+)`, (*reader).prologFailedOnNode),
	on(`Setting node (\S+) state to (?:DRAIN|INVAL)(?: with reason: ?(.*))?`, (*reader).badRegistration),
	on(`reboot request queued for nodes (\S+)`, (*reader).rebootRequested),

	on(`(?:Created|Updated) reservation=(\S+)(.*?) nodes=(\S+) .*?\bstart=(\S+) end=(\S+)(.*)`, (*reader).reserved),
	on(`_slurm_rpc_delete_reservation complete for (\S+)`, (*reader).reservationDeleted),
	on(`setting state_up to (\d+) for partition (\S+)`, (*reader).partitionSet),
	on(`Terminate signal .*received`, (*reader).stopped),
	on(startedPattern, (*reader).started),
}

const startedPattern = `slurmctld version (\S+) started on cluster ([^\s(]+)`

// match returns the kind of a line and its captures, or nil.
func match(line []byte) (*message, []string) {
	text := withoutPrefixes(line)
	for i := range messages {
		m := &messages[i]
		if !m.pattern.Match(text) || !bytes.Contains(line[:len(line)-len(text)], []byte(m.function)) {
			continue
		}
		return m, m.pattern.FindStringSubmatch(string(text))[1:]
	}
	return nil, nil
}

// withoutPrefixes removes "error: ", "sched/backfill: " and the names of functions, which change between releases.
func withoutPrefixes(text []byte) []byte {
	for {
		word, rest, _ := bytes.Cut(text, []byte(" "))
		if !bytes.HasSuffix(word, []byte(":")) || bytes.HasPrefix(word, []byte("_slurm_rpc_allocate")) {
			return text
		}
		text = bytes.TrimLeft(rest, " ")
	}
}
