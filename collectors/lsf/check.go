package lsf

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"inquest/internal/follow"
	"inquest/internal/model"
)

// checkedTail is how much of a log's end is tried.
const checkedTail = 1 << 20

// Check implements model.Checker.
func (c *Collector) Check(ctx context.Context) []model.CheckResult {
	results := []model.CheckResult{
		c.checkSite(ctx),
		c.checkLog(ctx, accountingFile, model.CheckFailed, func(f *fields, head header) {
			if head.kind == "JOB_FINISH" {
				readFinish(f, head)
			}
		}),
		c.checkLog(ctx, eventsFile, model.CheckWarning, new(hostHistory).read),
		c.checkCommand("bhosts", "hosts that are down while idle are not seen", func() (string, error) {
			facts, err := c.snapshot(ctx, c.now())
			if err != nil {
				return "", err
			}
			return fmt.Sprintf("%d hosts", len(facts.Nodes.Nodes)), nil
		}),
		c.checkCommand("bjobs", "running jobs are not seen", func() (string, error) {
			facts, err := c.askJobs(ctx, "", c.now(), "-u", "all", "-r")
			return fmt.Sprintf("%d running jobs", len(facts.Attempts)), err
		}),
	}
	if c.site.confErr == nil && !c.site.conf.isOn("LSB_STDOUT_DIRECT") {
		results = append(results, model.CheckResult{
			Name: "lsf output", Status: model.CheckHint,
			Detail: "output is spooled until a job ends, so a job whose host dies may leave none",
			Fix:    "set LSB_STDOUT_DIRECT=Y in lsf.conf",
		})
	}
	return results
}

func (c *Collector) checkSite(ctx context.Context) model.CheckResult {
	result := model.CheckResult{Name: "lsf", Status: model.CheckOK}
	switch name, err := c.ClusterName(ctx); {
	case err != nil:
		result.Status, result.Detail = model.CheckFailed, err.Error()
		result.Fix = "source profile.lsf before starting inquest, or fill in the config's lsf section"
	case c.site.policy == limitPolicy{}:
		result.Status, result.Detail = model.CheckHint, "cluster "+name+"; without lsf.conf, its unit of memory is not known"
		result.Fix = "set lsf.env_dir, or lsf.unit_for_limits"
	default:
		result.Detail = fmt.Sprintf("cluster %s, from %s", name, filepath.Join(c.site.envDir, "lsf.conf"))
	}
	return result
}

// checkLog reads a log's last records. unreadable is how bad it is not to be able to.
func (c *Collector) checkLog(ctx context.Context, file string, unreadable model.CheckStatus, use func(*fields, header)) model.CheckResult {
	result := model.CheckResult{Name: "lsf " + file, Status: model.CheckOK}
	var damaged skipList
	var newest time.Time
	path, err := c.logPath(ctx, file)
	if err == nil {
		err = readEnd(path, func(record follow.Record) {
			damaged.read(record, func(f *fields, head header) {
				if use(f, head); f.err == nil {
					newest = head.time
				}
			})
		})
	}
	switch {
	case errors.Is(err, fs.ErrPermission):
		result.Status, result.Detail = unreadable, err.Error()
		result.Fix = "run inquest as a user who may read it, such as LSF's administrator (a file server may squash root)"
	case err != nil:
		result.Status, result.Detail = unreadable, err.Error()
		result.Fix = "mount LSB_SHAREDIR on this host, or set lsf.log_dir"
	case len(damaged.skipped) > 0:
		result.Status = model.CheckWarning
		if newest.IsZero() {
			result.Status = unreadable
		}
		result.Detail = fmt.Sprintf("%s: %d of the last records cannot be read (%s)",
			path, len(damaged.skipped)+damaged.unnamed, damaged.skipped[0].Reason)
		result.Fix = "such records are skipped; if new ones keep coming, report the version of LSF to inquest's developers"
	case newest.IsZero():
		result.Detail = path + " has no records yet"
	default:
		result.Detail = fmt.Sprintf("%s, last record of %s", path, newest.Format(time.RFC3339))
	}
	return result
}

// readEnd hands over the whole records near the end of a file.
func readEnd(path string, each func(follow.Record)) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}
	scanner := follow.NewScanner(io.NewSectionReader(file, max(0, size-checkedTail), checkedTail), path, splitRecord)
	for aligned := size <= checkedTail; ; {
		record, err := scanner.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if aligned = aligned || recordStart.Match(record.Text); aligned {
			each(record)
		}
	}
}

func (c *Collector) checkCommand(program, loss string, try func() (string, error)) model.CheckResult {
	result := model.CheckResult{Name: "lsf " + program, Status: model.CheckOK}
	if !c.has(program) {
		result.Status, result.Detail = model.CheckHint, program+" was not found, so "+loss
		result.Fix = "set lsf.bin_dir, or put LSF's commands on PATH"
		return result
	}
	var err error
	switch result.Detail, err = try(); {
	case errors.Is(err, errOldBjobs):
		result.Status, result.Detail = model.CheckHint, err.Error()+", so "+loss
	case err != nil:
		result.Status, result.Detail = model.CheckFailed, err.Error()
		result.Fix = "see that " + program + " works for this user, on this host"
	}
	return result
}
