package lsf

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"inquest/internal/hostlist"
	"inquest/internal/model"
	"inquest/internal/safetext"
)

// Dialect spells advice for bsub and badmin. The zero value does not know the
// site's unit of memory, and so writes one out, which needs LSF 10.1.
type Dialect struct{ policy limitPolicy }

var _ model.Dialect = Dialect{}

// AskMemory sets both the limit and the reservation: a limit alone lets LSF place
// the job where that much is not free.
func (d Dialect) AskMemory(attempt *model.Attempt, bytesPerNode int64) string {
	reserved := bytesPerNode
	if d.policy.perTask {
		reserved = sizeFor(model.LimitPerTask, attempt, bytesPerNode)
	}
	limit := reserved
	if scope := cmp.Or(attempt.Memory.LimitScope, d.policy.limitScope); scope != "" {
		limit = sizeFor(scope, attempt, bytesPerNode)
	}
	reservation := "rusage[mem=" + formatSize(reserved, d.policy.reservationUnit) + "]"
	return "-M " + formatSize(limit, d.policy.limitUnit) + " -R " + safetext.ShellWord(reservation)
}

func sizeFor(scope model.LimitScope, attempt *model.Attempt, bytesPerNode int64) int64 {
	total := bytesPerNode * int64(max(attempt.NodeCount, 1))
	switch {
	case scope == model.LimitPerJob:
		return total
	case scope == model.LimitPerTask && attempt.CPUs > 0:
		return divideUp(total, int64(attempt.CPUs))
	default:
		return bytesPerNode
	}
}

// Task implements model.ArrayDialect.
func (Dialect) Task(attempt *model.Attempt, index string) string {
	name, _, _ := strings.Cut(attempt.Name, "[")
	return "-J " + safetext.ShellWord(cmp.Or(name, "rerun")+"["+index+"]")
}

func formatSize(size, unit int64) string {
	switch {
	case unit > 0:
		return strconv.FormatInt(divideUp(size, unit), 10)
	case size%gigabyte == 0:
		return fmt.Sprintf("%dGB", size/gigabyte)
	default:
		return fmt.Sprintf("%dMB", divideUp(size, megabyte))
	}
}

func divideUp(size, unit int64) int64 { return (size + unit - 1) / unit }

// AskTime rounds up to whole minutes.
func (Dialect) AskTime(limit time.Duration) string {
	minutes := max(divideUp(int64(limit), int64(time.Minute)), 1)
	return fmt.Sprintf("-W %d:%02d", minutes/60, minutes%60)
}

// Exclude implements model.Dialect.
func (Dialect) Exclude(nodes string) string {
	conditions := hostlist.Names(nodes)
	for i, name := range conditions {
		conditions[i] = `hname!="` + name + `"`
	}
	return "-R " + safetext.ShellWord("select["+strings.Join(conditions, " && ")+"]")
}

// ShowNodes implements model.Dialect.
func (Dialect) ShowNodes(nodes string) string { return "bhosts -l " + hostWords(nodes) }

// Drain implements model.Dialect.
func (Dialect) Drain(nodes, reason string) string {
	return "badmin hclose -C " + safetext.ShellWord(reason) + " " + hostWords(nodes)
}

// Resume implements model.Dialect.
func (Dialect) Resume(nodes string) string { return "badmin hopen " + hostWords(nodes) }

// hostWords names each host, since LSF's commands know no brackets.
func hostWords(nodes string) string {
	words := hostlist.Names(nodes)
	for i, name := range words {
		words[i] = safetext.ShellWord(name)
	}
	return strings.Join(words, " ")
}
