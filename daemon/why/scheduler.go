package why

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
	"inquest/daemon/site"
	"inquest/internal/model"
	"inquest/internal/store"
)

// postMortemFromScheduler is `why` for a job that no daemon could speak for, and
// daemonErr is why none did. It runs the daemon's pipeline on a store in memory.
func (e *Explainer) postMortemFromScheduler(ctx context.Context, job string, daemonErr error) ([]model.Verdict, error) {
	schedulers, err := e.site.Schedulers()
	if err != nil {
		if errors.Is(daemonErr, site.ErrNoDaemon) {
			return nil, errors.Join(daemonErr, err)
		}
		return nil, daemonErr
	}
	catalogue, err := e.site.Rules()
	if err != nil {
		return nil, err
	}
	s, err := store.Open(ctx, store.Memory, store.Options{Create: true})
	if err != nil {
		return nil, err
	}
	options := pipeline.Options{
		Examiner: e.site.Examiner(catalogue), Accounts: e.site.Accounts,
		Reader: joblog.Direct{Rules: joblog.Loaded(catalogue), Accounts: e.site.Accounts, Limits: e.site.Config.JobOutput},
	}
	conn := e.site.ConnectInProcess(ctx, s, options.Examiner)
	defer conn.Close()

	unchecked := []model.Unchecked{{Source: model.SourceIncidents, Reason: whyNoIncidents(daemonErr)}}
	var failures error // which matter only if no other scheduler knows the job
	for i, scheduler := range schedulers {
		gaps, err := e.judgeOneJob(ctx, s, scheduler, i == 0, job, options)
		unchecked, failures = append(unchecked, gaps...), errors.Join(failures, err)
	}
	verdicts, err := e.postMortem(ctx, conn, job, unchecked)
	if client.HasStatus(err, http.StatusNotFound) {
		err = cmp.Or(failures, fmt.Errorf("the scheduler knows of no job %s", job))
	}
	return verdicts, err
}

func whyNoIncidents(daemonErr error) string {
	switch {
	case errors.Is(daemonErr, site.ErrNoDaemon):
		return "no daemon is running, so this job was not compared with others"
	case client.HasStatus(daemonErr, http.StatusNotFound):
		return "the daemon has no record of this job, so it was not compared with others"
	default:
		return "this job was not compared with others: " + daemonErr.Error()
	}
}

func (e *Explainer) judgeOneJob(ctx context.Context, s *store.Store, from site.Scheduler, first bool, job string, options pipeline.Options) ([]model.Unchecked, error) {
	id, err := query.ParseJobID(job)
	if err != nil {
		return nil, err
	}
	name, err := e.site.ClusterName(ctx, from, first)
	if err != nil {
		return nil, err
	}
	options.Finder = from.Finder(name)
	facts, unchecked, err := findJob(ctx, options.Finder, id.String())
	waiting, waitErr := findWaiting(ctx, options.Finder, id.String(), facts)
	if len(facts.Attempts)+len(facts.Live.Attempts)+len(waiting) == 0 {
		return nil, cmp.Or(err, waitErr)
	}
	if err != nil {
		unchecked = append(unchecked, model.Unchecked{Source: model.SourceAccounting, Reason: err.Error()})
	} else if waitErr != nil {
		unchecked = append(unchecked, model.Unchecked{Source: model.SourceQueue, Reason: waitErr.Error()})
	}
	options.Examiner.UseQueue(name, waiting)
	facts.Queue = waiting.queue()
	cluster, err := s.Register(ctx, name, from.Kind)
	if err != nil {
		return nil, err
	}
	p := pipeline.New(cluster, options)
	if err := errors.Join(
		p.DeclareMaintenance(ctx, e.site.Config.Maintenance),
		p.Cover(ctx, model.SourceNodeEvents), // or the finder lists them as unchecked itself
		p.Uncover(ctx, model.Unchecked{Source: model.SourceNodeLogs, Reason: "only the daemon reads them"}),
	); err != nil {
		return nil, err
	}
	for _, batch := range append(waiting.dependencies(ctx, options.Finder), facts) {
		if _, err := p.Ingest(ctx, string(from.Kind), batch); err != nil {
			return nil, err
		}
	}
	return unchecked, p.Drain(ctx)
}
