package model

import (
	"strconv"
	"strings"
)

// TasksOf counts the tasks in a job's id as its user types it: 1, unless it ends
// in a list of ranges such as "_[2-100:2,200%5]".
func TasksOf(job string) (tasks int) {
	_, list, ranged := strings.Cut(job, "[")
	if !ranged {
		return 1
	}
	list, _, _ = strings.Cut(strings.TrimSuffix(list, "]"), "%")
	for item := range strings.SplitSeq(list, ",") {
		item, stepText, _ := strings.Cut(item, ":")
		lowText, highText, _ := strings.Cut(item, "-")
		// What is absent or cut short reads as 0.
		low, _ := strconv.ParseInt(lowText, 10, 32)
		high, _ := strconv.ParseInt(highText, 10, 32)
		step, _ := strconv.ParseInt(stepText, 10, 32)
		tasks += int(max(high-low, 0)/max(step, 1)) + 1
	}
	return tasks
}
