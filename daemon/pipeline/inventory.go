package pipeline

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"inquest/internal/model"
	"inquest/internal/store"
)

const (
	// firstNodesWait is how long the first poll of node logs waits for the scheduler's
	// nodes. On a new store it could otherwise not tell a node from any other host.
	firstNodesWait    = 10 * time.Second
	inventoryLifetime = time.Minute
)

// inventory caches the stored nodes and topologies for the sources that need them.
type inventory struct {
	stale atomic.Bool

	mu         sync.Mutex
	loaded     time.Time
	nodes      []model.Node
	topologies []model.Topology
}

func (i *inventory) get(ctx context.Context, cluster *store.Cluster) (nodes []model.Node, topologies []model.Topology, err error) {
	i.mu.Lock()
	defer i.mu.Unlock()
	if !i.stale.Swap(false) && len(i.nodes) > 0 && time.Since(i.loaded) < inventoryLifetime {
		return i.nodes, i.topologies, nil
	}
	nodes, err = cluster.Nodes(ctx)
	for began := time.Now(); err == nil && len(nodes) == 0 && i.loaded.IsZero() && time.Since(began) < firstNodesWait; {
		time.Sleep(firstNodesWait / 100) // the query below ends with ctx
		nodes, err = cluster.Nodes(ctx)
	}
	if err == nil {
		topologies, err = cluster.Topologies(ctx)
	}
	if err == nil {
		i.nodes, i.topologies, i.loaded = nodes, topologies, time.Now()
	}
	return nodes, topologies, err
}
