package slurmdb

import (
	"fmt"
	"math/big"
	"strconv"
	"strings"

	"inquest/internal/hostlist"
)

// formatTasks turns the bitmap of an array's tasks that have no row of their own,
// such as "0x3E", into sacct's "1-5", so that the job has one name by either way.
func formatTasks(stored string, maxRunning int64) (string, error) {
	digits, isBitmap := strings.CutPrefix(stored, "0x")
	if !isBitmap {
		return stored, nil
	}
	bitmap, ok := new(big.Int).SetString(digits, 16)
	if !ok || bitmap.Sign() <= 0 {
		return "", fmt.Errorf("%.40q is not a bitmap of array tasks", stored)
	}
	var tasks []int
	for task := range bitmap.BitLen() {
		if bitmap.Bit(task) == 1 {
			tasks = append(tasks, task)
		}
	}
	spelled, strided := formatStride(tasks)
	if !strided {
		spelled = hostlist.Ranges(tasks)
	}
	if maxRunning > 0 {
		spelled += "%" + strconv.FormatInt(maxRunning, 10)
	}
	return spelled, nil
}

// formatStride gives "1-21:4" where Slurm does: for six or more evenly spaced tasks that span more than ten.
func formatStride(tasks []int) (string, bool) {
	first, last := tasks[0], tasks[len(tasks)-1]
	if len(tasks) <= 5 || last-first <= 10 {
		return "", false
	}
	stride := tasks[1] - first
	for i, task := range tasks {
		if task != first+i*stride {
			return "", false
		}
	}
	return fmt.Sprintf("%d-%d:%d", first, last, stride), stride > 1
}
