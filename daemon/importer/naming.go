package importer

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"inquest/config"
	"inquest/internal/model"
	"inquest/internal/store"
)

// unnamed is the cluster of records for which nothing suggests another.
const unnamed = "imported"

// naming decides which cluster a record belongs to. Most files do not say, and
// must join the one that does, or their events would explain none of its jobs.
type naming struct {
	forced string
	// inFiles and stored are the clusters that these files name and that the store has.
	inFiles, stored map[string]model.Scheduler
	// schedulers are those that have files in this import.
	schedulers []model.Scheduler

	fallbacks map[model.Scheduler]string
	overruled map[string]bool // names in records that forced replaced
	used      map[string]bool
}

func newNaming(forced string, files []*File, stored []*store.Cluster) *naming {
	n := &naming{
		forced: forced, inFiles: map[string]model.Scheduler{}, stored: map[string]model.Scheduler{},
		fallbacks: map[model.Scheduler]string{}, overruled: map[string]bool{}, used: map[string]bool{},
	}
	for _, cluster := range stored {
		n.stored[cluster.Name()] = cluster.Scheduler()
	}
	for _, file := range files {
		if config.ValidClusterName(file.cluster) {
			n.inFiles[file.cluster] = file.scheduler
		}
		if file.scheduler != "" && !slices.Contains(n.schedulers, file.scheduler) {
			n.schedulers = append(n.schedulers, file.scheduler)
		}
	}
	slices.Sort(n.schedulers)
	return n
}

// of returns the cluster of a record that names one, or "".
func (n *naming) of(file *File, named string) string {
	switch {
	case n.forced != "":
		if named != "" {
			n.overruled[named] = true
		}
		return n.forced
	case n.used[named]:
		return named
	case named != "" && config.ValidClusterName(named):
		n.used[named] = true
		return named
	case file.cluster != named: // the other rows of its file do
		return n.of(file, file.cluster)
	}
	if n.fallbacks[file.scheduler] == "" {
		n.fallbacks[file.scheduler] = n.fallback(file.scheduler)
	}
	return n.fallbacks[file.scheduler]
}

func (n *naming) fallback(scheduler model.Scheduler) string {
	if scheduler == "" && len(n.schedulers) > 0 {
		scheduler = n.schedulers[len(n.schedulers)-1]
	}
	for _, known := range []map[string]model.Scheduler{n.inFiles, n.stored} {
		var fitting []string
		for name, its := range known {
			if its == scheduler || its == "" || scheduler == "" {
				fitting = append(fitting, name)
			}
		}
		if len(fitting) == 1 && (len(n.schedulers) < 2 || known[fitting[0]] != "") {
			return fitting[0]
		}
		if len(fitting) > 1 {
			break
		}
	}
	if len(n.schedulers) > 1 || cmp.Or(n.stored[unnamed], scheduler) != scheduler && scheduler != "" {
		return unnamed + "-" + string(scheduler)
	}
	return unnamed
}

func (n *naming) notes() []string {
	if len(n.overruled) > 1 {
		names := slices.Sorted(maps.Keys(n.overruled))
		return []string{fmt.Sprintf("the files name several clusters (%.200s), and all were stored as %s", strings.Join(names, ", "), n.forced)}
	}
	_, storedUnnamed := n.stored[unnamed]
	if n.forced == "" && len(n.inFiles) > 0 && (storedUnnamed || slices.Contains(slices.Collect(maps.Values(n.fallbacks)), unnamed)) {
		return []string{fmt.Sprintf("files that name no cluster are stored as %q, apart from those that do; to join them, import them with --cluster", unnamed)}
	}
	return nil
}
