package lsf

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"inquest/internal/command"
	"inquest/internal/model"
)

// jobColumns leaves out job_name, which for an unnamed job is its script.
const jobColumns = "jobid jobindex stat user queue proj_name exec_host submit_time start_time finish_time " +
	"exit_code exit_reason max_mem sub_cwd exec_cwd output_file error_file effective_resreq"

var (
	errOldBjobs = errors.New("this bjobs has no -json, which came with LSF 10.1 Fix Pack 2")
	noJobs      = regexp.MustCompile(`No \w* ?job found|is not found`)
	badOption   = regexp.MustCompile(`(?i)(illegal|invalid|unknown) option|usage:`)
)

// jobRow is one record of bjobs -json.
type jobRow struct {
	ID         string `json:"JOBID"`
	Index      string `json:"JOBINDEX"`
	Status     string `json:"STAT"`
	User       string `json:"USER"`
	Queue      string `json:"QUEUE"`
	Project    string `json:"PROJ_NAME"`
	Hosts      string `json:"EXEC_HOST"`
	Submit     string `json:"SUBMIT_TIME"`
	Start      string `json:"START_TIME"`
	Finish     string `json:"FINISH_TIME"`
	ExitCode   string `json:"EXIT_CODE"`
	ExitReason string `json:"EXIT_REASON"`
	Peak       string `json:"MAX_MEM"`
	SubmitDir  string `json:"SUB_CWD"`
	ExecDir    string `json:"EXEC_CWD"`
	Out        string `json:"OUTPUT_FILE"`
	Errors     string `json:"ERROR_FILE"`
	Resources  string `json:"EFFECTIVE_RESREQ"`
	Error      string `json:"ERROR"` // such as "Job <7> is not found"
}

// askJobs runs bjobs with the given selection.
func (c *Collector) askJobs(ctx context.Context, cluster string, now time.Time, selection ...string) (model.Facts, error) {
	text, err := c.run(ctx, "bjobs", append([]string{"-X", "-json", "-o", jobColumns}, selection...)...)
	var exit *command.ExitError
	switch {
	case errors.As(err, &exit) && badOption.MatchString(exit.Stderr):
		return model.Facts{}, errOldBjobs
	case errors.As(err, &exit) && noJobs.MatchString(exit.Stderr+text):
	case err != nil:
		return model.Facts{}, err
	}
	return parseJobs(text, cluster, c.site.policy, now.In(c.zone))
}

// parseJobs takes its zone and its year from now.
func parseJobs(text, cluster string, policy limitPolicy, now time.Time) (model.Facts, error) {
	var facts model.Facts
	var answer struct{ Records []jobRow }
	if start := strings.IndexByte(text, '{'); start >= 0 {
		if err := json.Unmarshal([]byte(text[start:]), &answer); err != nil {
			return facts, fmt.Errorf("the JSON of bjobs is damaged: %w", err)
		}
	} else if strings.TrimSpace(text) != "" && !noJobs.MatchString(text) {
		return facts, fmt.Errorf("bjobs printed %.60q, which is not JSON", text)
	}
	for _, row := range answer.Records {
		if row.Error != "" {
			continue
		}
		attempt, err := row.attempt(cluster, policy, now)
		if err != nil {
			facts.Skipped = append(facts.Skipped, model.Skipped{File: "bjobs", Reason: fmt.Sprintf("job %.20q: %v", row.ID, err)})
			continue
		}
		facts.Attempts = append(facts.Attempts, attempt)
	}
	return facts, nil
}

func (row jobRow) attempt(cluster string, policy limitPolicy, now time.Time) (model.Attempt, error) {
	r := finishRecord{
		uid: -1, waitStatus: -1, status: statusDone, reason: reasonNumber(row.ExitReason),
		user: row.User, queue: row.Queue, project: row.Project, resources: row.Resources,
		cwd: under(under("~", row.SubmitDir), row.ExecDir), out: row.Out, errors: row.Errors,
	}
	var idErr, submitErr, startErr, endErr error
	r.job, idErr = strconv.ParseInt(row.ID, 10, 64)
	r.index, _ = strconv.ParseInt(row.Index, 10, 32)
	r.submit, submitErr = parseClock(row.Submit, now)
	r.start, startErr = parseClock(row.Start, now)
	peak := parseQuantity(row.Peak)
	r.peakKB = int64(peak.number * float64(peak.unit/kilobyte))

	finished := row.Status == "DONE" || row.Status == "EXIT"
	if finished {
		r.end, endErr = parseClock(row.Finish, now)
	}
	if code, err := strconv.ParseUint(row.ExitCode, 10, 8); err == nil {
		r.waitStatus = int64(code) << 8
	} else if row.Status == "DONE" {
		r.waitStatus = 0
	}
	if row.Status == "EXIT" {
		r.status = statusExit
	}
	problems := []error{idErr, submitErr, startErr, endErr}
	for entry := range strings.SplitSeq(row.Hosts, ":") {
		if entry != "" && entry != "-" {
			problems = append(problems, r.hosts.add([]byte(entry)))
		}
	}
	attempt := r.attempt(cluster, policy)
	if !finished {
		attempt.State, attempt.Ending, attempt.Remark = row.Status, model.EndingUnfinished, ""
	}
	return attempt, errors.Join(problems...)
}

// parseClock reads "Dec 28 19:56 L", which has seconds and a year only under
// LSB_DISPLAY_YEAR. A time without a year is the latest that is not yet to come.
func parseClock(text string, now time.Time) (time.Time, error) {
	words := strings.Fields(text)
	if len(words) > 0 && len(words[len(words)-1]) == 1 {
		words = words[:len(words)-1] // "-", or a letter that says how the time was found
	}
	if len(words) == 0 {
		return time.Time{}, nil
	}
	clock := strings.Join(words, " ")
	for _, suffix := range []string{"", " " + strconv.Itoa(now.Year()), " " + strconv.Itoa(now.Year()-1)} {
		for _, layout := range []string{"Jan 2 15:04:05 2006", "Jan 2 15:04 2006"} {
			moment, err := time.ParseInLocation(layout, clock+suffix, now.Location())
			if err == nil && (suffix == "" || moment.Before(now.Add(24*time.Hour))) {
				return moment.UTC(), nil
			}
		}
	}
	return time.Time{}, fmt.Errorf("%.40q is not a time", text)
}
