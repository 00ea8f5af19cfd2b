package lsf

import (
	"bytes"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"inquest/internal/model"
	"inquest/internal/safetext"
)

// attempt maps the record into the shared model.
func (r *finishRecord) attempt(cluster string, policy limitPolicy) model.Attempt {
	attempt := model.Attempt{
		ID: r.id(cluster), Cluster: cluster, Scheduler: model.LSF, Job: r.typedID(), Family: r.job,
		Name: safetext.Printable(r.ownName()), User: model.Actor{Name: safetext.Printable(r.user)},
		Account: safetext.Printable(r.project), Partition: safetext.Printable(r.queue),
		Submit: r.submit, Start: r.start, End: r.end, TimeLimit: r.timeLimit(),
		Exit: r.exit(), Output: r.outputPaths(),
	}
	if r.uid >= 0 && r.uid <= math.MaxUint32 {
		attempt.User.UID, attempt.User.HasUID = uint32(r.uid), true
	}
	r.hosts.overSlurm(r.additionalInfo).describe(&attempt)
	if attempt.CPUs == 0 {
		attempt.CPUs = int(max(r.processors, 0))
	}
	if r.options&optionExclusive != 0 {
		attempt.Share = 1
	}
	attempt.GPUs = r.gpus(&attempt)
	if r.peakKB > 0 && r.peakKB < math.MaxInt64/kilobyte {
		attempt.Memory.Peak, attempt.Memory.PeakIsTotal = r.peakKB*kilobyte, true
	}
	attempt.Memory.Request, attempt.Memory.LimitScope = r.memoryRequest(&attempt, policy)
	r.describeEnding(&attempt)
	attempt.WorkDir = under("~", r.expand(r.cwd))
	attempt.Logs.Files = r.scriptLogs(&attempt)
	return attempt
}

// id tells apart the elements of an array, and the attempts of a requeued job,
// which all share a number and a submit time.
func (r *finishRecord) id(cluster string) model.AttemptID {
	index, moment := max(r.index, 0), r.start
	if r.index < 0 && len(r.ranges) > 0 {
		index = r.ranges[0].first
	}
	if moment.IsZero() {
		moment = r.end
	}
	return model.NewAttemptID(cluster, r.job, r.submit).WithPart(index, moment)
}

// typedID is the job as its user types it: 123, 123[4] or 123[1-9:2,20].
func (r *finishRecord) typedID() string {
	switch {
	case r.index > 0:
		return fmt.Sprintf("%d[%d]", r.job, r.index)
	case r.index < 0 && len(r.ranges) > 0:
		items := make([]string, len(r.ranges))
		for i, elements := range r.ranges {
			items[i] = elements.String()
		}
		return fmt.Sprintf("%d[%s]", r.job, strings.Join(items, ","))
	default:
		return strconv.FormatInt(r.job, 10)
	}
}

func (r indexRange) String() string {
	switch {
	case r.last <= r.first:
		return strconv.FormatInt(r.first, 10)
	case r.step <= 1:
		return fmt.Sprintf("%d-%d", r.first, r.last)
	default:
		return fmt.Sprintf("%d-%d:%d", r.first, r.last, r.step)
	}
}

func (r indexRange) has(index int64) bool {
	return index >= r.first && index <= r.last && (index-r.first)%max(r.step, 1) == 0
}

// ownName is empty where LSF named the job after its script.
func (r *finishRecord) ownName() string {
	if r.options&optionNamed == 0 && bytes.HasPrefix(r.script, []byte(strings.ReplaceAll(r.name, `"`, `""`))) {
		return ""
	}
	return r.name
}

// exit decodes a status of wait(2). A job that never ran has none.
func (r *finishRecord) exit() model.Exit {
	switch signal := int(r.waitStatus & 0x7f); {
	case r.waitStatus < 0, r.waitStatus == 0 && r.start.IsZero():
		return model.Exit{}
	case signal != 0:
		return model.Exit{Known: true, Signal: signal}
	default:
		return model.Exit{Known: true, Code: int(r.waitStatus >> 8 & 0xff)}
	}
}

// timeLimit falls back on the script's "-W [HOURS:]MINUTES", since LSF 7 logs none.
func (r *finishRecord) timeLimit() time.Duration {
	if r.runLimit > 0 && r.runLimit < math.MaxInt32 {
		return time.Duration(r.runLimit) * time.Second
	}
	var limit time.Duration
	for part := range strings.SplitSeq(directive(r.script, "-W"), ":") {
		number, err := strconv.ParseUint(part, 10, 20)
		if err != nil {
			return 0
		}
		limit = 60*limit + time.Duration(number)*time.Minute
	}
	return max(limit, 0)
}

// directive returns the value that a script's #BSUB lines give an option.
func directive(script []byte, option string) string {
	if !bytes.Contains(script, []byte(option)) {
		return ""
	}
	for line := range bytes.FieldsFuncSeq(script, func(c rune) bool { return c == ';' || c == '\n' }) {
		comment, isComment := bytes.CutPrefix(bytes.TrimSpace(line), []byte("#"))
		options, isDirective := bytes.CutPrefix(bytes.TrimSpace(comment), []byte("BSUB"))
		if !isComment || !isDirective {
			continue
		}
		options, _, _ = bytes.Cut(options, []byte("#"))
		words := strings.Fields(string(options))
		for i, word := range words {
			if word == option && i+1 < len(words) {
				return strings.Trim(words[i+1], `"'`)
			}
		}
	}
	return ""
}
