package check

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"inquest/internal/human"
	"inquest/internal/model"
	"inquest/internal/render"
	"inquest/internal/store"
)

// listedSetAside is how many of a cluster's set-aside items are listed. All are counted.
const listedSetAside = 10

// checkSetAside leaves a store that cannot be opened to checkStore.
func (c checker) checkSetAside(ctx context.Context) []model.CheckResult {
	s, err := c.InspectStore(ctx)
	if err != nil {
		return nil
	}
	defer s.Close()
	if has, _ := s.HasSetAsideTable(ctx); !has {
		return nil
	}
	var results []model.CheckResult
	clusters, _ := s.Clusters(ctx)
	for _, cluster := range clusters {
		results = append(results, setAsideIn(ctx, cluster)...)
	}
	return results
}

func setAsideIn(ctx context.Context, cluster *store.Cluster) (results []model.CheckResult) {
	const name = "set aside"
	items, itemsErr := cluster.SetAside(ctx, listedSetAside)
	counts, countErr := cluster.CountSetAside(ctx)
	if err := cmp.Or(itemsErr, countErr); err != nil {
		return []model.CheckResult{failed(name, err, "")}
	}
	total := 0
	for _, count := range counts {
		total += count
	}
	for _, item := range items {
		results = append(results, model.CheckResult{
			Name: name, Status: model.CheckWarning,
			Detail: fmt.Sprintf("%s on %s, by the %s stage at %s: %s", item.Item, cluster.Name(), item.Stage, render.Time(item.At, time.Local), item.Cause),
		})
	}
	if total > len(items) {
		results = append(results, model.CheckResult{Name: name, Status: model.CheckWarning, Detail: "and " + human.Count(total-len(items), "older item")})
	}
	if total > 0 {
		results[len(results)-1].Fix = "all other work goes on; report a panic as a bug, or raise the limit that is named, and restart the daemon to try these again"
	}
	return results
}
