//go:build bench

package bench

import (
	"bufio"
	"fmt"
	"io"
	"iter"
	"math/rand/v2"
	"time"

	"inquest/collectors/lsf/lsftest"
	"inquest/internal/model"
)

// The largest site that inquest aims at.
const (
	siteNodes = 20_000
	siteUsers = 2000
	jobEvery  = 24 * time.Hour / 1_000_000
	firstJob  = 10_000_000
	rareJobs  = 5
)

// job is one of a busy site's, where a fifth fail, for reasons of their own.
type job struct {
	id, user, name   int
	firstNode, nodes int
	start, end       time.Time
	peakKB           int64
	ending           model.Ending
	// rare marks the few jobs, evenly spread, whose name, account and partition are "rare".
	rare bool
	// crashed says that it failed with a segmentation fault.
	crashed bool
}

func nodeName(number int) string { return fmt.Sprintf("nid%06d", number) }

// history yields jobs in the order of their ends, the last at a given moment.
func history(jobs int, last time.Time) iter.Seq[job] {
	return func(yield func(job) bool) {
		random := rand.New(rand.NewPCG(1, 2))
		for i := range jobs {
			j := job{
				id: firstJob + i, user: random.IntN(siteUsers), name: random.IntN(8), nodes: []int{1, 1, 1, 1, 2, 4, 8}[random.IntN(7)],
				end: last.Add(time.Duration(i+1-jobs) * jobEvery).Truncate(time.Second), peakKB: random.Int64N(1 << 27), ending: endingAt(random.IntN(1000)),
			}
			j.firstNode, j.start = random.IntN(siteNodes-j.nodes), j.end.Add(-time.Duration(60+random.IntN(1140))*time.Second)
			j.rare = i%(jobs/rareJobs+1) == 0
			if j.ending == model.EndingTimeLimit {
				j.start = j.end.Add(-time.Hour)
			}
			if !yield(j) {
				return
			}
		}
	}
}

func endingAt(perMille int) model.Ending {
	switch {
	case perMille < 800:
		return model.EndingCompleted
	case perMille < 910:
		return model.EndingFailed
	case perMille < 950:
		return model.EndingCancelled
	case perMille < 980:
		return model.EndingTimeLimit
	default:
		return model.EndingMemoryLimit
	}
}

// writeSacct writes what `sacct -P` would, with two steps for each job.
func writeSacct(to io.Writer, jobs iter.Seq[job]) error {
	const layout = "2006-01-02T15:04:05"
	states := map[model.Ending][2]string{
		model.EndingCompleted: {"COMPLETED|0:0", "COMPLETED|0:0"}, model.EndingFailed: {"FAILED|1:0", "FAILED|1:0"},
		model.EndingCancelled: {"CANCELLED by 1000|0:0", "CANCELLED|0:15"}, model.EndingTimeLimit: {"TIMEOUT|0:0", "CANCELLED|0:15"},
		model.EndingMemoryLimit: {"OUT_OF_MEMORY|0:125", "OUT_OF_MEMORY|0:125"},
	}
	out := bufio.NewWriter(to)
	fmt.Fprintln(out, "JobID|JobIDRaw|JobName|User|Account|Partition|State|ExitCode|Submit|Start|End|Timelimit|NNodes|NodeList|ReqMem|MaxRSS|WorkDir")
	for j := range jobs {
		times, nodes := fmt.Sprintf("%[1]s|%[1]s|%s", j.start.UTC().Format(layout), j.end.UTC().Format(layout)), nodeName(j.firstNode)
		if j.nodes > 1 {
			nodes = fmt.Sprintf("nid[%06d-%06d]", j.firstNode, j.firstNode+j.nodes-1)
		}
		fmt.Fprintf(out, "%[1]d|%[1]d|train-%d|user%d|proj%d|standard|%s|%s|01:00:00|%d|%s|%dG||/scratch/user%[3]d\n",
			j.id, j.name, j.user, j.user/10, states[j.ending][0], times, j.nodes, nodes, 224*j.nodes)
		for _, step := range []string{"batch", "0"} {
			fmt.Fprintf(out, "%[1]d.%[2]s|%[1]d.%[2]s|%[2]s||proj%d||%s|%s||%d|%s||%dK|\n", j.id, step, j.user/10, states[j.ending][1], times, j.nodes, nodes, j.peakKB)
		}
	}
	return out.Flush()
}

func (j job) inLSF() lsftest.Job {
	const byOwner = 14
	record := lsftest.Job{
		ID: int64(j.id), User: fmt.Sprint("user", j.user), UID: 70_000 + j.user, Name: fmt.Sprint("train-", j.name),
		Start: j.start, End: j.end, RunLimit: time.Hour, PeakKB: j.peakKB,
	}
	for i := range j.nodes {
		record.Hosts = append(record.Hosts, "16*"+nodeName(j.firstNode+i))
	}
	switch j.ending {
	case model.EndingFailed:
		if record.Exit = 1; j.crashed {
			record.Exit = 139
		}
	case model.EndingCancelled:
		record.Exit, record.Reason = 130, byOwner
	case model.EndingTimeLimit:
		record.Exit, record.Reason = 140, lsftest.RunLimit
	case model.EndingMemoryLimit:
		record.Exit, record.Reason = 130, lsftest.MemLimit
	}
	return record
}
