package lsf

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"time"

	"inquest/internal/command"
	"inquest/internal/model"
)

// waitingRecord is one job in `bjobs -w -p` or `bjobs -w -s`: a line, and then an indented line for each reason.
type waitingRecord struct {
	line    string
	reasons []string
	// execHost says that the header has that column, which some releases leave out under -p.
	execHost bool
}

// eachWaiting streams the pending jobs, and then the suspended ones.
func (c *Collector) eachWaiting(ctx context.Context, selection []string, visit func(*waitingRecord)) error {
	for _, option := range []string{"-p", "-s"} {
		call := c.call("bjobs", append([]string{option, "-w"}, selection...)...)
		_, err := c.runner.Run(ctx, call, func(text io.Reader) error {
			return readWaiting(text, func(r *waitingRecord) {
				// Both list PSUSP, and some releases list a job that is named whatever its state.
				if state := r.state(); option == "-p" && (state == "PEND" || state == "PSUSP") || option == "-s" && (state == "SSUSP" || state == "USUSP") {
					visit(r)
				}
			})
		})
		if exit, refused := errors.AsType[*command.ExitError](err); err != nil && (!refused || !noJobs.MatchString(exit.Stderr)) {
			return err
		}
	}
	return nil
}

// maxReasons is how many of a job's reasons are kept.
const maxReasons = 20

func readWaiting(text io.Reader, visit func(*waitingRecord)) error {
	lines := bufio.NewScanner(text)
	lines.Buffer(nil, 8<<20)
	var r waitingRecord
	flush := func() {
		if r.line != "" {
			visit(&r)
		}
		r.line, r.reasons = "", r.reasons[:0]
	}
	for lines.Scan() {
		switch line := lines.Text(); {
		case strings.TrimSpace(line) == "":
		case strings.HasPrefix(line, "JOBID"):
			r.execHost = strings.Contains(line, "EXEC_HOST")
		case line[0] >= '0' && line[0] <= '9':
			flush()
			r.line = line
		case line[0] == ' ' && len(r.reasons) < maxReasons:
			r.reasons = append(r.reasons, strings.Trim(line, " ;"))
		case r.line == "" && !noJobs.MatchString(line):
			return fmt.Errorf("bjobs printed %.60q, which is no job", line)
		}
	}
	flush()
	return lines.Err()
}

func (r *waitingRecord) number() int64 {
	digits, _, _ := strings.Cut(r.line, " ")
	number, _ := strconv.ParseInt(digits, 10, 64) // 0 is no job's
	return number
}

func (r *waitingRecord) state() string {
	column := 0
	for word := range strings.FieldsSeq(r.line) {
		if column++; column == 3 {
			return word
		}
	}
	return ""
}

var elementName = regexp.MustCompile(`\[(\d{1,9})\]$`)

// job reads JOBID USER STAT QUEUE FROM_HOST [EXEC_HOST] JOB_NAME SUBMIT_TIME. It takes its zone and its year from now.
func (r *waitingRecord) job(cluster string, reason model.DelayReason, now time.Time) (model.DelayedJob, error) {
	words, nameAt := strings.Fields(strings.ToValidUTF8(r.line, "\uFFFD")), 5
	if r.execHost {
		nameAt++
	}
	timeAt := len(words) - 3
	if timeAt > 0 && !strings.Contains(words[len(words)-1], ":") {
		timeAt-- // it ends in a year
	}
	if timeAt < nameAt || r.number() == 0 {
		return model.DelayedJob{}, fmt.Errorf("%.60q is not a job", r.line)
	}
	submit, err := parseClock(strings.Join(words[timeAt:], " "), now)
	// The name is left out: that of an unnamed job is its script.
	key := finishRecord{job: r.number()}
	if element := elementName.FindStringSubmatch(words[timeAt-1]); element != nil && timeAt > nameAt {
		key.index, _ = strconv.ParseInt(element[1], 10, 32) // the pattern admits only numbers
	}
	return model.DelayedJob{
		Tasks: 1, Since: submit, Wait: model.Wait{Reason: reason, Text: strings.ToValidUTF8(strings.Join(r.reasons, "; "), "\uFFFD")},
		Attempt: model.Attempt{
			ID: model.NewAttemptID(cluster, key.job, submit).WithPart(key.index, time.Time{}), Cluster: cluster, Scheduler: model.LSF,
			Job: key.typedID(), Family: key.job, Submit: submit, Ending: model.EndingUnfinished,
			User: model.Actor{Name: strings.Clone(words[1])}, State: strings.Clone(words[2]), Partition: strings.Clone(words[3]),
		},
	}, err
}

// listQueue lists the blocked jobs. If bjobs fails, the listing says so.
func (c *Collector) listQueue(ctx context.Context, cluster string, now time.Time) (facts model.Facts) {
	queue := &model.Queue{At: now.UTC().Truncate(time.Second)}
	var families []int64
	err := c.eachWaiting(ctx, []string{"-u", "all"}, func(r *waitingRecord) {
		families = append(families, r.number())
		switch reason := r.reason(); {
		case !reason.Blocks():
		case queue.Full(reason):
			queue.Add(&model.DelayedJob{Tasks: 1, Wait: model.Wait{Reason: reason}})
		default:
			if job, err := r.job(cluster, reason, now.In(c.zone)); err != nil {
				facts.Skipped = append(facts.Skipped, model.Skipped{File: "bjobs -p", Reason: err.Error()})
			} else {
				queue.Add(&job)
			}
		}
	})
	if err != nil {
		return model.Facts{Queue: &model.Queue{At: queue.At, Failure: err.Error()}}
	}
	c.waiting.Replace(families)
	c.addDependencies(ctx, queue.Blocked)
	facts.Queue = queue
	return facts
}

var _ model.QueueFinder = finder{}

func (f finder) MayWait(family int64) bool {
	return f.collector.waiting.MayWait(family) && f.collector.has("bjobs")
}

// maxElements is how many waiting elements of an array are explained.
const maxElements = 10_000

func (f finder) FindWaiting(ctx context.Context, job string) (found []model.DelayedJob, err error) {
	c := f.collector
	if !typedJob.MatchString(job) || !c.has("bjobs") {
		return nil, nil
	}
	var damaged error
	err = c.eachWaiting(ctx, []string{job}, func(r *waitingRecord) {
		switch waits, err := r.job(f.cluster, r.reason(), c.now().In(c.zone)); {
		case err != nil:
			damaged = err
		case len(found) < maxElements && (waits.Attempt.Job == job || strconv.FormatInt(waits.Attempt.Family, 10) == job):
			found = append(found, waits)
		}
	})
	c.addDependencies(ctx, found)
	return found, cmp.Or(err, damaged)
}
