package verdict

import (
	"maps"
	"regexp"
	"slices"
	"strconv"

	"inquest/internal/hostlist"
	"inquest/internal/model"
)

const (
	rerunTask  = "When you submit the array again, this option runs only this task."
	rerunTasks = "When you submit the array again, this option runs only the tasks that failed."
	// maxListedBytes bounds the lists in one array's verdicts together. The newest get them.
	maxListedBytes = 1 << 20
)

// taskAdvice says how to run an array's failed task again, unless the scheduler does.
func (a *analysis) taskAdvice(d *diagnosis) []model.Advice {
	_, index, inArray := a.attempt.ArrayTask()
	dialect, hasArrays := a.Dialect.(model.ArrayDialect)
	if !inArray || !hasArrays || !a.attempt.Finished() || a.requeued() || d.cause == model.CauseNone || d.cause == model.CauseCancelled {
		return nil
	}
	return []model.Advice{{Text: rerunTask, Command: dialect.Task(a.attempt, index)}}
}

// RerunAdvice returns the advice on running an array's failed tasks again, or nil.
func RerunAdvice(v *model.Verdict) *model.Advice {
	if at := slices.IndexFunc(v.Advice, func(item model.Advice) bool { return item.Text == rerunTask || item.Text == rerunTasks }); at >= 0 {
		return &v.Advice[at]
	}
	return nil
}

var lastIndexes = regexp.MustCompile(`\d[\d,-]*(\D*)$`)

// ListFailedTasks widens each task's advice to all the failed tasks of its array.
// The verdicts must be all those of a job id.
func ListFailedTasks(verdicts []model.Verdict) {
	type array struct{ cluster, user, id string }
	advice, failed := map[array][]*model.Advice{}, map[array]map[int]bool{}
	for i := range slices.Backward(verdicts) {
		v := &verdicts[i]
		item := RerunAdvice(v)
		id, text, _ := (&model.Attempt{Job: v.Job}).ArrayTask()
		if index, err := strconv.Atoi(text); item != nil && err == nil {
			key := array{v.Cluster, v.User, id}
			if failed[key] == nil {
				failed[key] = map[int]bool{}
			}
			advice[key], failed[key][index] = append(advice[key], item), true
		}
	}
	for key, items := range advice {
		if len(failed[key]) == 1 {
			continue
		}
		list := hostlist.Ranges(slices.Sorted(maps.Keys(failed[key])))
		for _, item := range items[:min(len(items), 1+maxListedBytes/len(list))] {
			*item = model.Advice{Text: rerunTasks, Command: lastIndexes.ReplaceAllString(item.Command, list+"${1}")}
		}
	}
}
