package record

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"inquest/internal/jobscript"
	"inquest/internal/model"
)

// logs says where else the job wrote, as far as its submit lines and its steps' records show.
func (j *Job) logs(attempt *model.Attempt) (logs model.LogPaths) {
	dir := j.Launch.WorkDir
	if !j.Ran() {
		return logs
	}
	submitted := parseSubmitLine(j.Launch.SubmitLine)
	if path.IsAbs(submitted.script) {
		logs.Script = submitted.script
	} else if submitted.script != "" && dir != "" {
		logs.Script = dir + "/" + strings.TrimPrefix(submitted.script, "./")
	}
	logs.Add(jobscript.Logs(submitted.command, attempt, dir)...)
	for _, step := range j.tellingSteps() {
		launched := parseSubmitLine(step.Launch.SubmitLine)
		logs.Add(jobscript.Logs(launched.command, attempt, cmp.Or(step.Launch.WorkDir, dir))...)
		for _, pattern := range [...]string{cmp.Or(step.Launch.StdOut, launched.stdout), cmp.Or(step.Launch.StdErr, launched.stderr)} {
			if file := j.stepPath(step, pattern); file != "" && !slices.Contains(attempt.Output.Files, file) {
				logs.Add(model.LogPath{Path: file, Kind: model.LogStep})
			}
		}
	}
	return logs
}

// tellingSteps returns the first few steps that did not complete or, if all did, the last.
func (j *Job) tellingSteps() (steps []*Step) {
	const maxSteps = 4
	var last *Step
	for i := range j.steps {
		if step := &j.steps[i]; step.kind() == model.StepLaunched {
			if last = step; step.State != Completed && len(steps) < maxSteps {
				steps = append(steps, step)
			}
		}
	}
	if len(steps) == 0 && last != nil {
		return []*Step{last}
	}
	return steps
}

// stepPath expands a pattern of srun's --output, with a * where each task or node has
// its own file. It returns "" for the values that name no file, such as "none" or a task's number.
func (j *Job) stepPath(step *Step, pattern string) string {
	if strings.Trim(pattern, "0123456789") == "" || slices.Contains([]string{"none", "all", "/dev/null"}, strings.ToLower(pattern)) {
		return ""
	}
	number, _, _ := strings.Cut(step.ID, "+")
	index, _ := strconv.Atoi(number) // a step that was launched has a number
	pattern = placeholder.ReplaceAllStringFunc(pattern, func(found string) string {
		width, _ := strconv.Atoi(found[1 : len(found)-1]) // no digits: no padding
		switch found[len(found)-1] {
		case 't', 'n', 'N':
			return "*"
		case 's':
			return fmt.Sprintf("%0*d", min(width, maxPadding), index)
		case 'J':
			return found + "." + number
		default:
			return found
		}
	})
	launcher := *j
	launcher.Launch.WorkDir = cmp.Or(step.Launch.WorkDir, j.Launch.WorkDir)
	return launcher.ExpandPath(pattern)
}
