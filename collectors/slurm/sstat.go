package slurm

import (
	"context"
	"maps"
	"strconv"
	"strings"
	"time"

	"inquest/internal/model"
)

var _ model.UsageSampler = (*finder)(nil)

// Usage implements model.UsageSampler. Each step's nodes are asked, and they answer only root, SlurmUser and the job's owner.
func (f *finder) Usage(ctx context.Context, attempts []*model.Attempt) (map[model.AttemptID]model.Usage, error) {
	ids, byName := make([]string, len(attempts)), map[string]model.AttemptID{}
	for i, a := range attempts {
		ids[i] = strconv.FormatInt(a.ID.Raw, 10)
		byName[ids[i]], byName[a.Job] = a.ID, a.ID
	}
	ctx, cancel := context.WithTimeout(ctx, 2*briefTimeout)
	defer cancel()
	text, err := f.collector.output(ctx, "sstat", "--allsteps", "--noheader", "--parsable2", "--noconvert",
		"--format=JobID,TRESUsageInTot,TRESUsageOutTot", "--jobs="+strings.Join(ids, ","))
	usages := map[model.AttemptID]model.Usage{}
	for line := range strings.Lines(text) {
		step, amounts, _ := strings.Cut(strings.TrimSpace(line), "|")
		job, _, _ := strings.Cut(step, ".")
		if id, asked := byName[job]; asked {
			usages[id] = addUsage(usages[id], step, amounts)
		}
	}
	// Every program has read something. If none has, nothing is being measured.
	maps.DeleteFunc(usages, func(_ model.AttemptID, usage model.Usage) bool { return usage.IO == 0 })
	return usages, err
}

// addUsage reads "cpu=1-02:03:04,fs/disk=28765,mem=1024|fs/disk=1079".
func addUsage(usage model.Usage, step, amounts string) model.Usage {
	usage.Steps += step + " "
	for item := range strings.FieldsFuncSeq(amounts, func(c rune) bool { return c == ',' || c == '|' }) {
		switch name, value, _ := strings.Cut(item, "="); name {
		case "fs/disk":
			bytes, _ := strconv.ParseInt(value, 10, 64) // 0 is "not measured"
			usage.IO += bytes
		case "cpu":
			days, clock, hasDays := strings.Cut(value, "-")
			if !hasDays {
				days, clock = "0", value
			}
			wholeDays, _ := strconv.Atoi(days)
			var seconds float64
			for part := range strings.SplitSeq(clock, ":") {
				n, _ := strconv.ParseFloat(part, 64)
				seconds = seconds*60 + n
			}
			usage.CPU += time.Duration(wholeDays)*24*time.Hour + time.Duration(seconds)*time.Second
		}
	}
	return usage
}
