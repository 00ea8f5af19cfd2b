package site

import (
	"context"
	"regexp"
	"slices"

	"inquest/collectors/slurm"
	"inquest/collectors/slurmdb"
	"inquest/internal/model"
)

// slurmCollector reads slurmdbd's tables if the config says where they are, and calls sacct otherwise.
func (s *Site) slurmCollector() (collector, error) {
	commands := slurm.New(s.Config.Slurm, s.Runner)
	commands.IsMaintenance = func(reason string) bool {
		return slices.ContainsFunc(s.Config.Maintenance.Reasons, func(pattern *regexp.Regexp) bool { return pattern.MatchString(reason) })
	}
	if s.Config.SlurmDB.URL == "" {
		return commands, nil
	}
	tables, err := slurmdb.Open(s.Config.SlurmDB, slurmdb.Options{AskCluster: commands.ClusterName, Users: s.Accounts, Log: s.Log})
	if err != nil {
		return nil, err
	}
	commands.UseTables(tables)
	return directSlurm{Collector: commands, tables: tables, hasCommands: slurm.Found(s.Config.Slurm)}, nil
}

// directSlurm is a Slurm whose accounting is read from its tables. Its commands need not be installed.
type directSlurm struct {
	*slurm.Collector
	tables      *slurmdb.Tables
	hasCommands bool
}

func (d directSlurm) ClusterName(ctx context.Context) (string, error) {
	return d.tables.ClusterName(ctx)
}

func (d directSlurm) Check(ctx context.Context) []model.CheckResult {
	results := d.tables.Check(ctx)
	if d.hasCommands {
		return append(results, d.Collector.Check(ctx)...)
	}
	return append(results, model.CheckResult{
		Name: "slurm", Status: model.CheckHint,
		Detail: "Slurm's commands were not found, so nodes, running jobs and the topology are not seen, and there is no sacct to fall back on",
		Fix:    "install Slurm's client here, or set slurm.bin_dir",
	})
}
