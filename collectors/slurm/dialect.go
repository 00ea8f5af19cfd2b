package slurm

import (
	"fmt"
	"time"

	"inquest/internal/model"
	"inquest/internal/safetext"
)

// Dialect spells advice in Slurm's words.
type Dialect struct{}

var _ model.Dialect = Dialect{}

// AskMemory implements model.Dialect. It rounds up.
func (Dialect) AskMemory(_ *model.Attempt, bytesPerNode int64) string {
	const perGibibyte, mostInMebibytes = 1 << 10, 10 << 10
	mebibytes := max((bytesPerNode+1<<20-1)>>20, 1) // --mem=0 would ask for all of a node
	if mebibytes%perGibibyte != 0 && mebibytes < mostInMebibytes {
		return fmt.Sprintf("--mem=%dM", mebibytes)
	}
	return fmt.Sprintf("--mem=%dG", (mebibytes+perGibibyte-1)/perGibibyte)
}

// AskTime implements model.Dialect. It rounds up to a minute, as Slurm does.
func (Dialect) AskTime(limit time.Duration) string {
	minutes := max(int64((limit+time.Minute-1)/time.Minute), 1)
	clock := fmt.Sprintf("%02d:%02d:00", minutes/60%24, minutes%60)
	if days := minutes / (24 * 60); days > 0 {
		return fmt.Sprintf("--time=%d-%s", days, clock)
	}
	return "--time=" + clock
}

// Task implements model.ArrayDialect.
func (Dialect) Task(_ *model.Attempt, index string) string { return "--array=" + index }

// Exclude implements model.Dialect.
func (Dialect) Exclude(nodes string) string { return "--exclude=" + safetext.ShellWord(nodes) }

// ShowNodes implements model.Dialect.
func (Dialect) ShowNodes(nodes string) string {
	return "scontrol show node " + safetext.ShellWord(nodes)
}

// Drain implements model.Dialect.
func (Dialect) Drain(nodes, reason string) string {
	return "scontrol update NodeName=" + safetext.ShellWord(nodes) + " State=DRAIN Reason=" + safetext.ShellWord(reason)
}

// Resume implements model.Dialect.
func (Dialect) Resume(nodes string) string {
	return "scontrol update NodeName=" + safetext.ShellWord(nodes) + " State=RESUME"
}
