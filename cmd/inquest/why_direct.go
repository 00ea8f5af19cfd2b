package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"

	"inquest/collectors/joblog"
	"inquest/daemon/client"
	"inquest/daemon/pipeline"
	"inquest/daemon/query"
	"inquest/internal/model"
	"inquest/internal/store"
)

// postMortemFromScheduler is `why` for a job that no daemon could speak for, and
// daemonErr is why none did. It runs the daemon's pipeline on a store in memory.
func (a *app) postMortemFromScheduler(ctx context.Context, job string, full bool, daemonErr error) ([]model.Verdict, error) {
	schedulers, err := a.schedulers()
	if err != nil {
		if errors.Is(daemonErr, errNoDaemon) {
			return nil, errors.Join(daemonErr, err)
		}
		return nil, daemonErr
	}
	catalogue, err := a.loadRules()
	if err != nil {
		return nil, err
	}
	s, err := store.Open(ctx, store.Memory, store.Options{Create: true})
	if err != nil {
		return nil, err
	}
	options := pipeline.Options{
		Examiner: a.examinerWith(catalogue), Accounts: a.accounts,
		Reader: joblog.Direct{Rules: joblog.Loaded(catalogue), Accounts: a.accounts, Limits: a.config.JobOutput},
	}
	conn := a.connectInProcess(ctx, s, options.Examiner)
	defer conn.Close()

	unchecked := []model.Unchecked{{Source: model.SourceIncidents, Reason: whyNoIncidents(daemonErr)}}
	var failures error // which matter only if no other scheduler knows the job
	for i, scheduler := range schedulers {
		gaps, err := a.judgeOneJob(ctx, s, scheduler, i == 0, job, options)
		unchecked, failures = append(unchecked, gaps...), errors.Join(failures, err)
	}
	verdicts, err := a.postMortem(ctx, conn, job, full, unchecked)
	if client.HasStatus(err, http.StatusNotFound) {
		err = cmp.Or(failures, fmt.Errorf("the scheduler knows of no job %s that has started", job))
	}
	return verdicts, err
}

func whyNoIncidents(daemonErr error) string {
	switch {
	case errors.Is(daemonErr, errNoDaemon):
		return "no daemon is running, so this job was not compared with others"
	case client.HasStatus(daemonErr, http.StatusNotFound):
		return "the daemon has no record of this job, so it was not compared with others"
	default:
		return "this job was not compared with others: " + daemonErr.Error()
	}
}

func (a *app) judgeOneJob(ctx context.Context, s *store.Store, from scheduler, first bool, job string, options pipeline.Options) ([]model.Unchecked, error) {
	id, err := query.ParseJobID(job)
	if err != nil {
		return nil, err
	}
	name, err := a.clusterName(ctx, from, first)
	if err != nil {
		return nil, err
	}
	options.Finder = from.Finder(name)
	facts, unchecked, err := options.Finder.FindJob(ctx, id.String())
	if err != nil || len(facts.Attempts) == 0 && (facts.Live == nil || len(facts.Live.Attempts) == 0) {
		return nil, err
	}
	cluster, err := s.Register(ctx, name, from.kind)
	if err != nil {
		return nil, err
	}
	p := pipeline.New(cluster, options)
	if err := errors.Join(
		p.DeclareMaintenance(ctx, a.config.Maintenance),
		p.Cover(ctx, model.SourceNodeEvents), // or the finder lists them as unchecked itself
		p.Uncover(ctx, model.Unchecked{Source: model.SourceNodeLogs, Reason: "only the daemon reads them"}),
	); err != nil {
		return nil, err
	}
	if _, err := p.Ingest(ctx, string(from.kind), facts); err != nil {
		return nil, err
	}
	return unchecked, p.Drain(ctx)
}
