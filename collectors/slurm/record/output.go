package record

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"inquest/internal/hostlist"
	"inquest/internal/model"
)

// Launch is what a record says about how a job was started, and where it wrote.
type Launch struct {
	WorkDir    string
	SubmitLine string
	// StdOut and StdErr are patterns, and may be relative to WorkDir.
	StdOut, StdErr string
	// Interactive says that the job is known to have no batch script.
	Interactive bool
	BatchHost   string
	Restarts    int
	SLUID       string
}

// Output says where the job wrote. Where the record has no path, it guesses
// from the submit line, which lacks the script's #SBATCH lines, or the default.
func (j *Job) Output() model.OutputPaths {
	if !j.Ran() {
		return model.OutputPaths{None: "the job never started"}
	}
	stdout, stderr := j.Launch.StdOut, j.Launch.StdErr
	submitted := parseSubmitLine(j.Launch.SubmitLine)
	// Only the first component of a heterogeneous job runs the script.
	output := model.OutputPaths{Guessed: stdout == "" || j.followsLeader()}
	if stdout == "" {
		stdout, stderr = submitted.stdout, cmp.Or(stderr, submitted.stderr)
	}
	if stdout == "" && stderr == "" && (j.Launch.Interactive || submitted.interactive || j.hasStep(InteractiveStep)) {
		return model.OutputPaths{None: "an interactive job writes to its terminal"}
	}
	discarded := 0
	for _, pattern := range [...]string{cmp.Or(stdout, j.DefaultOutput()), stderr} {
		switch file := j.ExpandPath(pattern); {
		case file == "/dev/null":
			discarded++
		case file != "" && !slices.Contains(output.Files, file):
			output.Files = append(output.Files, file)
		}
	}
	if len(output.Files) > 0 {
		return output
	}
	if discarded > 0 {
		return model.OutputPaths{None: "the job sent its output to /dev/null"}
	}
	return model.OutputPaths{}
}

// DefaultOutput is the pattern that applies without --output.
func (j *Job) DefaultOutput() string {
	if j.ID.Kind == Task {
		return "slurm-%A_%a.out"
	}
	return "slurm-%j.out"
}

// maxPadding is the most digits that Slurm pads a number to.
const maxPadding = 10

var placeholder = regexp.MustCompile(`%(%|\d*[A-Za-z])`)

// ExpandPath turns a pattern of sbatch's --output into the absolute path that
// the batch script wrote. It returns "" if the record lacks a part of it.
func (j *Job) ExpandPath(pattern string) string {
	var file string
	complete := true
	switch {
	case pattern == "slurm-%j.out" && j.scriptJob() != 0: // most jobs: spare them the regexp
		file = "slurm-" + strconv.FormatInt(j.scriptJob(), 10) + ".out"
	case strings.Contains(pattern, `\`):
		file = strings.ReplaceAll(pattern, `\`, "")
	default:
		file = placeholder.ReplaceAllStringFunc(pattern, func(found string) string {
			value := j.expand(found)
			complete = complete && value != ""
			return value
		})
	}
	if !path.IsAbs(pattern) {
		file = j.Launch.WorkDir + "/" + file
		complete = complete && pattern != "" && path.IsAbs(j.Launch.WorkDir)
	}
	if !complete {
		return ""
	}
	// Not path.Clean: ".." after a symbolic link leads elsewhere than it seems to.
	return strings.ReplaceAll(strings.ReplaceAll(file, "/./", "/"), "//", "/")
}

func (j *Job) expand(found string) string {
	const notInArray = 0xfffffffe
	width, _ := strconv.Atoi(found[1 : len(found)-1]) // no digits: no padding
	number := func(n int64) string { return fmt.Sprintf("%0*d", min(width, maxPadding), n) }
	task := int64(notInArray)
	if j.ID.Kind == Task {
		task = j.ID.Index
	}
	switch found[len(found)-1] {
	case '%':
		return "%"
	case 'A':
		return number(j.ID.Family)
	case 'a':
		return number(task)
	case 'b':
		return number(task % 10)
	case 'j', 'J':
		if j.scriptJob() == 0 {
			return ""
		}
		return number(j.scriptJob())
	case 'n', 't':
		return number(0)
	case 'r':
		return number(int64(j.Launch.Restarts))
	case 'N':
		host, _, _ := strings.Cut(j.batchHost(), ".")
		return host
	case 'S':
		return j.Launch.SLUID
	case 's':
		return BatchStep
	case 'u':
		return j.User.Name
	case 'x':
		return j.Name
	default:
		return found
	}
}

// scriptJob is the raw id of the job whose script ran, or 0 if it is not known.
func (j *Job) scriptJob() int64 {
	if j.ID.Kind == Task {
		return j.Raw
	}
	return j.ID.Family
}

func (j *Job) followsLeader() bool { return j.ID.Kind == Component && j.ID.Index > 0 }

func (j *Job) hasStep(id string) bool {
	return slices.ContainsFunc(j.steps, func(step Step) bool { return step.ID == id })
}

func (j *Job) batchHost() string {
	if j.Launch.BatchHost != "" {
		return j.Launch.BatchHost
	}
	nodes := j.Nodes
	for _, step := range j.steps {
		if step.ID == BatchStep {
			nodes = cmp.Or(step.Nodes, nodes)
		}
	}
	if names := hostlist.Names(nodes); len(names) > 0 {
		return names[0]
	}
	return ""
}
