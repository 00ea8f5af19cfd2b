package slurm

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"inquest/internal/accounts"
	"inquest/internal/safetext"
)

// hidden says why Slurm hides other users' jobs or reservations from us, or returns "". It
// does so in silence, so this has to be worked out from its settings.
func (c *Collector) hidden(ctx context.Context, what, file string, values settings) (string, error) {
	slurmUser := strings.HasSuffix(values["SlurmUser"], "("+strconv.Itoa(c.uid)+")")
	if !values.lists("PrivateData", what) || c.uid == 0 || slurmUser {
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
	return fmt.Sprintf("PrivateData in %s hides other users' %s from %s", file, what, user.Name), nil
}

// becomeOperator gives the command that lifts PrivateData for our user. For a
// user whom slurmdbd does not know, as a service account, `modify` changes nothing.
func (c *Collector) becomeOperator(ctx context.Context) string {
	user, _ := accounts.NewDirectory(c.runner).ByUID(ctx, uint32(c.uid))
	name := safetext.ShellWord(cmp.Or(user.Name, "NAME"))
	command := "sacctmgr -i add user " + name + " Account=root AdminLevel=Operator MaxSubmitJobs=0"
	if known, _ := c.output(ctx, "sacctmgr", "--noheader", "--parsable2", "list", "user", "name="+user.Name, "format=User"); user.Name != "" && strings.TrimSpace(known) != "" {
		command = "sacctmgr -i modify user " + name + " set AdminLevel=Operator"
	}
	return "as root, make this user an operator: " + command
}

func (c *Collector) hiddenInAccounting(ctx context.Context) (string, error) {
	if c.uid == 0 {
		return "", nil
	}
	values, err := c.accountingSettings(ctx)
	if err != nil {
		return "", err
	}
	return c.hidden(ctx, "jobs", "slurmdbd.conf", values)
}

func (c *Collector) hiddenInController(ctx context.Context) (string, error) {
	if c.uid == 0 {
		return "", nil
	}
	values, err := c.controllerSettings(ctx)
	if err != nil {
		return "", err
	}
	return c.hidden(ctx, "jobs", "slurm.conf", values)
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
