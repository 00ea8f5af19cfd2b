package lsf

import (
	"context"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"inquest/internal/model"
)

// waitPhrases are parts of LSF's pending and suspending reasons. The first that matches decides.
// A site can reword them in lsb.reasons, and then gets DelayOther with its own words.
var waitPhrases = []struct {
	phrase string
	reason model.DelayReason
}{
	{"invalid or never satisfied", model.DelayDependencyFailed},
	{"dependency condition not satisfied", model.DelayDependency},
	{"suspended by LSF admin", model.DelayAdminHold},
	{"suspended by the user", model.DelayUserHold},
	{"suspended by user", model.DelayUserHold},
	{"inactivated by the administrator", model.DelayPartitionClosed},
	{"no longer satisfies", model.DelayOverLimit},
	{"specified start time", model.DelayBeginTime},
	{"inactivated by its time windows", model.DelayTurn},
	{"is waiting for", model.DelayTurn},
	{"Waiting for", model.DelayTurn},
	{"advance reservation", model.DelayReservation},
	{"has reached", model.DelayLimit},
	{"Resource limit defined", model.DelayLimit},
	{"Not enough", model.DelayTurn},
	{"slot limit reached", model.DelayTurn},
	{"requirements for reserving resource", model.DelayTurn},
	{"Just started a job", model.DelayTurn},
}

// These are said of hosts that are out of service, and of hosts that the job could not use anyway.
var (
	hostDownPhrases  = []string{"Closed by LSF administrator", "locked by LSF administrator", "LIM is unreachable", "Load information unavailable", "Unable to reach slave batch server"}
	hostOtherPhrases = []string{"Not specified in job submission", "Not usable to the queue"}
)

func (r *waitingRecord) reason() model.DelayReason {
	if r.state() == "SSUSP" {
		return model.DelaySuspended
	}
	down, other := 0, 0
	for _, text := range r.reasons {
		has := func(phrase string) bool { return strings.Contains(text, phrase) }
		for _, known := range waitPhrases {
			if has(known.phrase) {
				return known.reason
			}
		}
		if slices.ContainsFunc(hostDownPhrases, has) {
			down++
		} else if !slices.ContainsFunc(hostOtherPhrases, has) {
			other++
		}
	}
	if down > 0 && other == 0 {
		return model.DelayNodesDown
	}
	return model.DelayOther
}

// jobsPerCall is how many jobs' dependencies one listing asks for.
const jobsPerCall = 500

// dependencyTerm matches done(12), exit(12[3], >1) and the like, or a job's number alone.
var dependencyTerm = regexp.MustCompile(`\w+\((\d+(?:\[\d+\])?)?[^()]*\)|\b(\d+)\b`)

// addDependencies asks for the conditions of the jobs that wait for one. LSF does not say which term has
// failed, so none names its job if there are several. Where bjobs has no -json, they stay unknown.
func (c *Collector) addDependencies(ctx context.Context, jobs []model.DelayedJob) {
	byNumber := map[string][]*model.DelayedJob{}
	for i := range jobs {
		job, number := &jobs[i], strconv.FormatInt(jobs[i].Attempt.Family, 10)
		if (job.Reason == model.DelayDependency || job.Reason == model.DelayDependencyFailed) && (len(byNumber) < jobsPerCall || byNumber[number] != nil) {
			byNumber[number] = append(byNumber[number], job)
		}
	}
	if len(byNumber) == 0 {
		return
	}
	text, _ := c.run(ctx, "bjobs", append([]string{"-json", "-o", "jobid dependency"}, slices.Sorted(maps.Keys(byNumber))...)...)
	var answer struct {
		Records []struct{ JobID, Dependency string }
	}
	_ = json.Unmarshal([]byte(text[max(strings.IndexByte(text, '{'), 0):]), &answer) // leaves no record
	for _, record := range answer.Records {
		dependency := model.Dependency{Condition: strings.ToValidUTF8(record.Dependency[:min(len(record.Dependency), 256)], "")}
		if terms := dependencyTerm.FindAllStringSubmatch(record.Dependency, 2); len(terms) == 1 {
			dependency.Job = terms[0][1] + terms[0][2]
		}
		for _, job := range byNumber[record.JobID] {
			if record.Dependency != "" {
				job.Dependencies = []model.Dependency{dependency}
			}
		}
		delete(byNumber, record.JobID) // an array has a record for each element
	}
}
