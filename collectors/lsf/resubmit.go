package lsf

import (
	"fmt"
	"strings"

	"inquest/internal/model"
	"inquest/internal/safetext"
)

var _ model.Resubmitter = Dialect{}

// Resubmit implements model.Resubmitter. LSF records no submit line, so it can only requeue.
func (Dialect) Resubmit(jobs []*model.Rerun) string {
	var script strings.Builder
	for _, job := range jobs {
		job.How = model.RerunRequeue // bjobs is asked only for what runs, so mbatchd may have any of them
		fmt.Fprintf(&script, "brequeue -e %s || failed=1 # of %s: %s\n", safetext.ShellWord(job.Job), safetext.Printable(job.User), safetext.Printable(job.Attempt.Name))
	}
	if len(jobs) == 0 {
		return ""
	}
	return "# LSF forgets a job CLEAN_PERIOD after its end, an hour by default. After that, only its owner can submit it again.\n" + script.String()
}
