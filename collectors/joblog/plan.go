package joblog

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"inquest/internal/model"
	"inquest/internal/scan"
)

// How far a file's time may lie outside an attempt's run.
const (
	// sharedSlack is for a name that any job may use, seconds later.
	sharedSlack = 5 * time.Second
	// requeueSlack is shorter than a scheduler waits before the next attempt.
	requeueSlack = 90 * time.Second
	// namedSlack is for a name that only a wrap of job ids repeats. It allows for
	// epilogues, and for a file server's wrong clock.
	namedSlack = time.Hour
	// appearsWithin is how long a missing file may still be on its way.
	appearsWithin = 2 * time.Minute
)

// nothingToRead reports whether no file at all is known of an attempt.
func nothingToRead(attempt *model.Attempt) bool {
	return attempt.Start.IsZero() || len(attempt.Output.Files)+len(attempt.Logs.Files) == 0 && attempt.Logs.Script == ""
}

// noFiles says why the scheduler has no file of an attempt.
func noFiles(attempt *model.Attempt) model.Output {
	switch {
	case attempt.Output.None != "":
		return unread("%s", attempt.Output.None)
	case attempt.Start.IsZero():
		return unread("the job never started, so it wrote none")
	default:
		return unread("the scheduler does not say where the job wrote it")
	}
}

// newTask plans the reading of the files where the scheduler says they are.
func newTask(request model.OutputRequest, owner owner, budget int64, now time.Time) task {
	attempt := &request.Attempt
	t := task{
		Owner: owner.UID, Owned: true, Budget: budget, Request: &request, Home: owner.Home,
		Guessed: attempt.Output.Guessed, JustEnded: !attempt.Finished() || now.Sub(attempt.End) < appearsWithin,
	}
	if request.Full {
		t.Budget = 0
	}
	for _, path := range attempt.Output.Files {
		path = inHome(path, owner.Home)
		if len(t.Files) < maxFiles && !slices.ContainsFunc(t.Files, func(t target) bool { return t.Path == path }) {
			t.Files = append(t.Files, timedTarget(path, request))
		}
	}
	return t
}

func newTarget(path string, request model.OutputRequest) target {
	attempt := &request.Attempt
	return target{Path: path, Run: scan.Run{
		Jobs: jobIDs(attempt), Start: attempt.Start, NextStart: request.NextStart,
		Requeued: request.Number > 1 || !request.PreviousEnd.IsZero(),
		Named:    namedFor(attempt, path),
	}}
}

// timedTarget is for a file whose time of change can be trusted.
func timedTarget(path string, request model.OutputRequest) target {
	attempt, t := &request.Attempt, newTarget(path, request)
	// An array's tasks run at once, so time does not tell theirs apart.
	t.Run.Doubtful = sharedInArray(attempt, path)

	t.Earliest = attempt.Start.Add(-sharedSlack)
	if t.Run.Named && !t.Run.Requeued {
		t.Earliest = attempt.Start.Add(-namedSlack)
	}
	if !attempt.Finished() {
		return t
	}
	if t.Run.NextStart.IsZero() && mayRunAgain(attempt) {
		t.Run.NextStart = attempt.End.Add(requeueSlack)
	}
	t.Latest = attempt.End.Add(sharedSlack)
	if t.Run.Named {
		t.Latest = attempt.End.Add(namedSlack)
	}
	if next := t.Run.NextStart; !next.IsZero() && next.Before(t.Latest) {
		t.Latest = next.Add(-time.Nanosecond)
	}
	return t
}

func mayRunAgain(attempt *model.Attempt) bool {
	return slices.Contains([]model.Ending{
		model.EndingRequeued, model.EndingNodeLost, model.EndingPreempted, model.EndingLaunchFailed,
	}, attempt.Ending)
}

// jobIDs lists the ids by which a scheduler's messages name an attempt.
func jobIDs(attempt *model.Attempt) []string {
	if _, inArray := arrayIndex(attempt); inArray && attempt.Scheduler == model.LSF {
		return []string{attempt.Job}
	}
	ids := []string{attempt.Job, strconv.FormatInt(attempt.ID.Raw, 10)}
	if attempt.Component {
		ids = append(ids, strconv.FormatInt(attempt.Family, 10))
	}
	return ids
}

// arrayIndex returns the 4 of "123_4" and of "123[4]".
func arrayIndex(attempt *model.Attempt) (int64, bool) {
	_, text, inArray := attempt.ArrayTask()
	index, err := strconv.ParseInt(text, 10, 64)
	return index, inArray && err == nil
}

// namedFor reports whether a path holds the ids that set a job apart from all others.
func namedFor(attempt *model.Attempt, path string) bool {
	numbers := numbersIn(path)
	family := slices.Index(numbers, attempt.Family)
	if index, inArray := arrayIndex(attempt); inArray {
		return family >= 0 && slices.Contains(slices.Delete(numbers, family, family+1), index) ||
			attempt.ID.Raw != attempt.Family && slices.Contains(numbers, attempt.ID.Raw) ||
			attempt.Scheduler == model.Slurm && attempt.ID.Raw == attempt.Family && family >= 0
	}
	return family >= 0 || slices.Contains(numbers, attempt.ID.Raw)
}

func sharedInArray(attempt *model.Attempt, path string) bool {
	index, inArray := arrayIndex(attempt)
	return inArray && !namedFor(attempt, path) && !slices.Contains(numbersIn(path), index)
}

func numbersIn(text string) []int64 {
	var numbers []int64
	for digits := range strings.FieldsFuncSeq(text, func(r rune) bool { return r < '0' || r > '9' }) {
		if number, err := strconv.ParseInt(digits, 10, 64); err == nil {
			numbers = append(numbers, number)
		}
	}
	return numbers
}
