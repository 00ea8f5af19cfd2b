package site

import (
	"context"
	"errors"

	"inquest/collectors/lsf"
	"inquest/collectors/slurm"
	"inquest/daemon/pipeline"
	"inquest/internal/model"
)

// Scheduler is a batch system on this host. Adding one takes a package with
// such a collector, a few lines in Schedulers, and its dialect in Examiner.
type Scheduler struct {
	collector
	Kind model.Scheduler
	// nodeEvents names the source without which node events are not known.
	nodeEvents string
}

type collector interface {
	model.Checker
	model.NodeController
	ClusterName(ctx context.Context) (string, error)
	Sources(cluster string) []model.Source
	Finder(cluster string) model.JobFinder
}

// usualStates are a scheduler's words for how a job ended, whose series exist from the start.
func usualStates(kind model.Scheduler) []string {
	if kind == model.LSF {
		return []string{"DONE", "EXIT"}
	}
	return []string{"COMPLETED", "FAILED", "CANCELLED", "TIMEOUT", "OUT_OF_MEMORY", "NODE_FAIL", "PREEMPTED", "REQUEUED"}
}

var errNoScheduler = errors.New("no scheduler was found: sacct is not on PATH, and LSF_ENVDIR names no lsf.conf; " +
	"set slurm.bin_dir or lsf.env_dir in the config, or try `inquest demo`")

// Schedulers returns those that are found on this host: at least one.
func (s *Site) Schedulers() ([]Scheduler, error) {
	var found []Scheduler
	if s.Config.Slurm.Enabled && (slurm.Found(s.Config.Slurm) || s.Config.SlurmDB.URL != "" || s.Config.Slurm.ControllerLog != "") {
		c, err := s.slurmCollector()
		if err != nil {
			return nil, err
		}
		found = append(found, Scheduler{collector: c, Kind: model.Slurm, nodeEvents: "slurm-events"})
	}
	if lsf.Found(s.Config.LSF) {
		found = append(found, Scheduler{collector: lsf.New(s.Config.LSF, s.Runner), Kind: model.LSF, nodeEvents: "lsf-events"})
	}
	if len(found) == 0 {
		return nil, errNoScheduler
	}
	return found, nil
}

// Examiner returns what judges attempts with these rules, in each scheduler's dialect.
func (s *Site) Examiner(rules model.RuleBook) *pipeline.Examiner {
	return &pipeline.Examiner{Rules: rules, Dialects: map[model.Scheduler]model.Dialect{
		model.Slurm: slurm.Dialect{},
		model.LSF:   lsf.New(s.Config.LSF, s.Runner).Dialect(),
	}}
}
