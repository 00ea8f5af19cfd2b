package site

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"inquest/collectors/joblog"
	"inquest/daemon/importer"
	"inquest/daemon/pipeline"
	"inquest/internal/model"
	"inquest/internal/store"
)

// ReadQueued does the reading and judging that waits in the store, in place of a daemon, and reports
// false where one is running. It looks for output under logs or, without it, where the last import did.
func (s *Site) ReadQueued(ctx context.Context, logs string) (done bool, err error) {
	db, err := s.OpenStore(ctx, false)
	if err != nil {
		return false, err
	}
	defer db.Close()
	clusters, err := db.Clusters(ctx)
	done = true
	for i := 0; i < len(clusters) && err == nil; i++ {
		if err = s.readQueued(ctx, clusters[i], logs); errors.Is(err, store.ErrInUse) || errors.Is(err, store.ErrNotHolder) {
			done, err = false, nil
		}
	}
	return done, err
}

func (s *Site) readQueued(ctx context.Context, cluster *store.Cluster, logs string) error {
	if queued, err := cluster.Queued(ctx, store.TaskRead); queued == 0 || err != nil {
		return err
	}
	rules, err := s.Rules()
	if err != nil {
		return err
	}
	if cluster, err = cluster.Acquire(ctx, s.Config.Lease.Std()); err != nil {
		return err
	}
	return cluster.Hold(ctx, s.Config.Lease.Std(), func(ctx context.Context) error {
		folder, err := importer.LogFolderOf(ctx, &cluster.View)
		if err != nil {
			return err
		}
		pool := joblog.NewPool(s.Config.JobOutput, rules, s.Accounts)
		defer pool.Close()
		var reader model.OutputReader = pool
		if root := cmp.Or(logs, folder.Root); root != "" {
			zone, zoneErr := time.LoadLocation(cmp.Or(folder.Zone, "Local"))
			if reader, err = joblog.NewFolder(root, rules, zone); cmp.Or(err, zoneErr) != nil {
				return fmt.Errorf("%w; --logs names the folder that holds it now", cmp.Or(err, zoneErr))
			}
		}
		return pipeline.New(cluster, pipeline.Options{Examiner: s.Examiner(rules), Reader: reader, Log: s.Log}).Drain(ctx)
	})
}
