package lsf

import (
	"context"
	"fmt"
	"slices"
	"time"

	"inquest/internal/model"
)

// hostsPerCall keeps a command line far below the system's limit.
const hostsPerCall = 1000

// snapshot asks bhosts about every host, with options that LSF 7 has too.
func (c *Collector) snapshot(ctx context.Context, now time.Time) (model.Facts, error) {
	listing, err := c.askHosts(ctx, []string{"-w", "-X"}, nil)
	if err != nil {
		return model.Facts{}, err
	}
	closed := map[string]int{}
	var closedNames []string
	for i, h := range listing.hosts {
		if h.status == closedByAdmin {
			closed[h.name], closedNames = i, append(closedNames, h.name)
		}
	}
	if len(closedNames) > 0 {
		long, err := c.askHosts(ctx, []string{"-l"}, closedNames)
		if err != nil {
			return model.Facts{}, err
		}
		for _, h := range long.hosts {
			if i, asked := closed[h.name]; asked {
				listing.hosts[i].comment = h.comment
			}
		}
	}
	facts := listing.facts(now)
	c.sizes.record(facts.Nodes.Nodes)
	return facts, nil
}

func (c *Collector) askHosts(ctx context.Context, options, names []string) (hostListing, error) {
	if len(names) > hostsPerCall {
		names = nil
	}
	text, err := c.run(ctx, "bhosts", slices.Concat(options, names)...)
	if err != nil {
		return hostListing{}, err
	}
	listing, err := parseHosts(text, "bhosts")
	if err != nil {
		return hostListing{}, fmt.Errorf("bhosts printed %.60q: %w", text, err)
	}
	return listing, nil
}
