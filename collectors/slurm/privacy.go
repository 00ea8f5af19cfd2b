package slurm

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"inquest/internal/accounts"
)

// hiddenJobs says why Slurm hides other users' jobs from us, or returns "". It
// does so in silence, so this has to be worked out from its settings.
func (c *Collector) hiddenJobs(ctx context.Context, file string, values settings) (string, error) {
	slurmUser := strings.HasSuffix(values["SlurmUser"], "("+strconv.Itoa(c.uid)+")")
	if !values.lists("PrivateData", "jobs") || c.uid == 0 || slurmUser {
		return "", nil
	}
	user, err := accounts.NewDirectory(c.runner).ByUID(ctx, uint32(c.uid))
	if err != nil {
		return "", fmt.Errorf("look up our own user: %w", err)
	}
	level, err := c.output(ctx, "sacctmgr", "--noheader", "--parsable2", "list", "user", "name="+user.Name, "format=AdminLevel")
	if err != nil || strings.Contains(level, "Operator") || strings.Contains(level, "Admin") {
		return "", err
	}
	return fmt.Sprintf("PrivateData in %s hides other users' jobs from %s", file, user.Name), nil
}

func (c *Collector) hiddenInAccounting(ctx context.Context) (string, error) {
	if c.uid == 0 {
		return "", nil
	}
	values, err := c.accountingSettings(ctx)
	if err != nil {
		return "", err
	}
	return c.hiddenJobs(ctx, "slurmdbd.conf", values)
}

func (c *Collector) hiddenInController(ctx context.Context) (string, error) {
	if c.uid == 0 {
		return "", nil
	}
	values, err := c.controllerSettings(ctx)
	if err != nil {
		return "", err
	}
	return c.hiddenJobs(ctx, "slurm.conf", values)
}

// visibility remembers whether a source sees every job.
type visibility struct {
	reason  string
	checked timer
}

// update asks again when it is time. An answer that cannot be had leaves the old one.
func (b *visibility) update(ctx context.Context, now time.Time, ask func(context.Context) (string, error)) string {
	const whileVisible, whileHidden = time.Minute, 10 * time.Second
	if !b.checked.due(now) {
		return b.reason
	}
	if reason, err := ask(ctx); err == nil {
		b.reason = reason
	}
	b.checked.wait(now, whileVisible)
	if b.reason != "" {
		b.checked.wait(now, whileHidden)
	}
	return b.reason
}

// timer spaces out work that need not happen at every poll. At first it is due.
type timer struct{ from, until time.Time }

// due is also true if the clock was set back.
func (t *timer) due(now time.Time) bool { return !now.Before(t.until) || now.Before(t.from) }

func (t *timer) wait(now time.Time, length time.Duration) { t.from, t.until = now, now.Add(length) }
