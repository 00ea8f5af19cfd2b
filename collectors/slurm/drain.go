package slurm

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"inquest/internal/accounts"
	"inquest/internal/hostlist"
	"inquest/internal/model"
)

var _ model.NodeController = (*Collector)(nil)

// ReadNodes implements model.NodeController. A drain ends the job of a node that
// is powering up; such a node has the class power-saving.
func (c *Collector) ReadNodes(ctx context.Context, names []string) ([]model.Node, error) {
	return c.nodes(ctx, hostlist.Compress(names), &skipList{})
}

// DrainNodes implements model.NodeController.
func (c *Collector) DrainNodes(ctx context.Context, names []string, reason string) error {
	_, err := c.output(ctx, "scontrol", "update", "NodeName="+hostlist.Compress(names), "State=DRAIN", "Reason="+reason)
	return err
}

// UndrainNodes implements model.NodeController. RESUME would also clear DOWN, FAIL and a pending reboot.
func (c *Collector) UndrainNodes(ctx context.Context, names []string) error {
	_, err := c.output(ctx, "scontrol", "update", "NodeName="+hostlist.Compress(names), "State=UNDRAIN")
	return err
}

// CheckDrainRights implements model.NodeController.
func (c *Collector) CheckDrainRights(ctx context.Context) model.CheckResult {
	const name, fix = "slurm drain rights", "make inquest's user an administrator, since an operator cannot update nodes: sacctmgr modify user NAME set AdminLevel=Administrator"
	values, err := c.controllerSettings(ctx)
	if err != nil {
		return failed(name, err, "see that slurmctld runs: scontrol ping")
	}
	if c.uid == 0 || strings.HasSuffix(values["SlurmUser"], "("+strconv.Itoa(c.uid)+")") {
		return passed(name, "root and SlurmUser may drain nodes")
	}
	user, err := accounts.NewDirectory(c.runner).ByUID(ctx, uint32(c.uid))
	if err != nil {
		return failed(name, err, fix)
	}
	level, err := c.output(ctx, "sacctmgr", "--noheader", "--parsable2", "list", "user", "name="+user.Name, "format=AdminLevel")
	if err == nil && !slices.Contains(strings.Fields(level), "Administrator") {
		err = fmt.Errorf("%s may not drain nodes", user.Name)
	}
	if err != nil {
		return failed(name, err, fix)
	}
	return passed(name, "%s is an administrator, and may drain nodes", user.Name)
}
