package check

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"

	"inquest/collectors/slurm"
	"inquest/internal/human"
	"inquest/internal/model"
	"inquest/internal/mysqlurl"
	"inquest/internal/store"
)

// checkStore creates and migrates nothing.
func (c checker) checkStore(ctx context.Context) model.CheckResult {
	location := c.StoreLocation()
	if _, err := os.Stat(location); errors.Is(err, fs.ErrNotExist) && !mysqlurl.Is(location) {
		folder := filepath.Dir(location)
		for errors.Is(unix.Access(folder, unix.F_OK), fs.ErrNotExist) && folder != filepath.Dir(folder) {
			folder = filepath.Dir(folder)
		}
		if err := unix.Access(folder, unix.W_OK); err != nil {
			return failed("store", &fs.PathError{Op: "create a store in", Path: folder, Err: err}, "make the folder writable for this user, or choose another with --db")
		}
		return model.CheckResult{Name: "store", Status: model.CheckOK, Detail: location + " will be created"}
	}
	s, err := c.InspectStore(ctx)
	if errors.Is(err, store.ErrEmpty) {
		return model.CheckResult{Name: "store", Status: model.CheckOK, Detail: "it answers, and is still empty"}
	} else if err != nil {
		return failed("store", err, "")
	}
	defer s.Close()
	clusters, err := s.Clusters(ctx)
	if err != nil {
		return failed("store", err, "")
	}
	result := model.CheckResult{Name: "store", Status: model.CheckOK, Detail: s.Location() + " holds " + human.Count(len(clusters), "cluster")}
	if s.Format() < store.LatestFormat() {
		result.Status, result.Fix = model.CheckHint, "run `inquest db backup FILE` first: the older release cannot open a migrated store"
		result.Detail += fmt.Sprintf(" in format %d; `inquest serve` will migrate it to format %d", s.Format(), store.LatestFormat())
	}
	return result
}

func (c checker) checkGroups(ctx context.Context) []model.CheckResult {
	var results []model.CheckResult
	for _, group := range []string{c.Config.Access.AdminGroup, c.Config.Access.HelpdeskGroup} {
		if _, err := c.Accounts.GroupID(ctx, group); group != "" && err != nil {
			results = append(results, failed("access", err, "name a group that `getent group` knows"))
		}
	}
	return results
}

func (c checker) checkTopology() []model.CheckResult {
	if c.Config.TopologyFile == "" {
		return nil
	}
	topology, err := slurm.ReadTopology(c.Config.TopologyFile)
	if err != nil {
		return []model.CheckResult{failed("topology file", err, "write it as Slurm's topology.conf or topology.yaml")}
	}
	return []model.CheckResult{{Name: "topology file", Status: model.CheckOK, Detail: human.Count(len(topology.Switches), "switch")}}
}
