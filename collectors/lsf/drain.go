package lsf

import (
	"context"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"inquest/internal/accounts"
	"inquest/internal/model"
)

var _ model.NodeController = (*Collector)(nil)

// ReadNodes implements model.NodeController. Only the long form has a closed host's comment.
func (c *Collector) ReadNodes(ctx context.Context, names []string) ([]model.Node, error) {
	listing, err := c.askHosts(ctx, []string{"-l"}, names)
	if err != nil {
		return nil, err
	}
	return listing.facts(c.now()).Nodes.Nodes, nil
}

// DrainNodes implements model.NodeController. A closed host finishes its jobs.
func (c *Collector) DrainNodes(ctx context.Context, names []string, reason string) error {
	return c.controlHosts(ctx, []string{"hclose", "-C", reason}, names)
}

// UndrainNodes implements model.NodeController.
func (c *Collector) UndrainNodes(ctx context.Context, names []string) error {
	return c.controlHosts(ctx, []string{"hopen"}, names)
}

// controlHosts never calls badmin without a host, which would mean this one.
func (c *Collector) controlHosts(ctx context.Context, args, names []string) error {
	for some := range slices.Chunk(names, hostsPerCall) {
		if _, err := c.run(ctx, "badmin", slices.Concat(args, some)...); err != nil {
			return err
		}
	}
	return nil
}

var administratorsLine = regexp.MustCompile(`LSF administrators:(.*)`)

// CheckDrainRights implements model.NodeController.
func (c *Collector) CheckDrainRights(ctx context.Context) model.CheckResult {
	result := model.CheckResult{Name: "lsf drain rights", Status: model.CheckOK, Detail: "this user may close hosts"}
	if err := c.mayCloseHosts(ctx, uint32(os.Getuid())); err != nil {
		result.Status, result.Detail = model.CheckFailed, err.Error()
		result.Fix = "put badmin in lsf.bin_dir, and list inquest's user under ClusterAdmins in lsf.cluster.NAME"
	}
	return result
}

func (c *Collector) mayCloseHosts(ctx context.Context, uid uint32) error {
	if !c.has("badmin") {
		return fmt.Errorf("badmin is not in %q or on PATH", c.site.binDir)
	}
	user, err := accounts.NewDirectory(c.runner).ByUID(ctx, uid)
	if err != nil || uid == 0 {
		return err
	}
	cluster, err := c.ClusterName(ctx)
	if err != nil {
		return err
	}
	text, err := c.run(ctx, "lsclusters", "-l", cluster)
	if err != nil {
		return err
	}
	if match := administratorsLine.FindStringSubmatch(text); match == nil || !slices.Contains(strings.Fields(match[1]), user.Name) {
		return fmt.Errorf("lsclusters does not list %s as an LSF administrator", user.Name)
	}
	return nil
}
