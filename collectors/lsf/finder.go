package lsf

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"time"

	"inquest/internal/follow"
	"inquest/internal/hostlist"
	"inquest/internal/model"
)

// How much of the logs one question may read.
const (
	jobSearchBudget     = 4 << 30
	earlierSearchBudget = 64 << 20
	eventSearchBudget   = 512 << 20
)

type finder struct {
	collector *Collector
	cluster   string
}

var typedJob = regexp.MustCompile(`^(\d{1,18})(?:\[(\d{1,9})([-\d:,]*)\])?$`)

// FindJob implements model.JobFinder. A range is found by its first element.
func (f finder) FindJob(ctx context.Context, job string) (model.Facts, []model.Unchecked, error) {
	match := typedJob.FindStringSubmatch(job)
	if match == nil { // another scheduler's spelling
		return model.Facts{}, nil, nil
	}
	var wanted jobKey
	wanted.Job, _ = strconv.ParseInt(match[1], 10, 64) // the pattern admits only numbers
	wanted.Index, _ = strconv.ParseInt(match[2], 10, 64)

	var unchecked []model.Unchecked
	note := func(source model.EvidenceSource, what string, err error) {
		if err != nil {
			unchecked = append(unchecked, model.Unchecked{Source: source, Reason: what + ": " + err.Error()})
		}
	}
	facts := model.Facts{Live: &model.LiveJobs{At: f.collector.now()}}
	var logErr, askErr error
	facts.Attempts, logErr = f.logged(ctx, wanted)
	note(model.SourceAccounting, accountingFile, logErr)
	if f.collector.has("bjobs") {
		askErr = f.addKnown(ctx, &facts, wanted, logErr != nil && len(facts.Attempts) == 0)
		note(model.SourceAccounting, "bjobs", askErr)
	}
	found := slices.Concat(facts.Attempts, facts.Live.Attempts)
	if len(found) == 0 && logErr != nil && !errors.Is(logErr, errSearchLimit) {
		return facts, unchecked, errors.Join(logErr, askErr)
	}
	hosts, since := hostsOf(found)
	if len(hosts) == 0 {
		return facts, unchecked, nil
	}
	note(model.SourceNodeEvents, eventsFile, f.addEvents(ctx, &facts, hosts, since))
	note(model.SourceNodeEvents, "bhosts", f.addHosts(ctx, &facts, hosts))
	return facts, unchecked, ctx.Err()
}

// logged returns the job's attempts in lsb.acct. Numbers wrap, so it looks no
// further back than the newest submission that has the number.
func (f finder) logged(ctx context.Context, wanted jobKey) ([]model.Attempt, error) {
	var attempts []model.Attempt
	var submitted time.Time
	var damaged error
	s := search{budget: jobSearchBudget, needles: [][]byte{fmt.Appendf(nil, " %d ", wanted.Job)}}
	s.enough = func(reached time.Time) bool { return reached.Before(submitted) }
	err := f.search(ctx, s, func(r *finishRecord, err error) {
		inRange := slices.ContainsFunc(r.ranges, func(elements indexRange) bool { return elements.has(wanted.Index) })
		switch {
		case r.job != wanted.Job:
		case err != nil:
			damaged = fmt.Errorf("a record of the job is damaged: %w", err)
		case wanted.Index == 0 || r.index == wanted.Index || r.index < 0 && inRange:
			attempts = append(attempts, r.attempt(f.cluster, f.collector.site.policy))
			if r.submit.After(submitted) {
				submitted = r.submit
			}
		}
	})
	attempts = slices.DeleteFunc(attempts, func(a model.Attempt) bool { return a.Submit.Before(submitted) })
	slices.SortStableFunc(attempts, func(a, b model.Attempt) int { return cmp.Compare(a.ID.Part, b.ID.Part) })
	return slices.CompactFunc(attempts, func(a, b model.Attempt) bool { return a.ID == b.ID }), cmp.Or(err, damaged)
}

func (f finder) search(ctx context.Context, s search, visit func(*finishRecord, error)) error {
	path, err := f.collector.logPath(ctx, accountingFile)
	if err != nil {
		return err
	}
	s.window = searchWindow
	s.visit = func(record follow.Record) {
		rest := fields{rest: record.Text}
		if head := rest.header(); head.kind == "JOB_FINISH" {
			r := readFinish(&rest, head)
			visit(&r, rest.err)
		}
	}
	return s.run(ctx, path)
}

// addKnown adds what mbatchd remembers. Its times may lack seconds, which would
// give a finished attempt a second id, so those are taken only in place of the log's.
func (f finder) addKnown(ctx context.Context, facts *model.Facts, wanted jobKey, finishedToo bool) error {
	job := (&finishRecord{job: wanted.Job, index: wanted.Index}).typedID()
	known, err := f.collector.askJobs(ctx, f.cluster, f.collector.now(), "-a", job)
	for _, attempt := range known.Attempts {
		switch {
		case attempt.Finished() && finishedToo:
			facts.Attempts = append(facts.Attempts, attempt)
		case !attempt.Finished() && !attempt.Start.IsZero():
			facts.Live.Attempts = append(facts.Live.Attempts, attempt)
		}
	}
	return err
}

// hostsOf returns where the attempts ran, and when the first began.
func hostsOf(attempts []model.Attempt) (hosts hostlist.Set, since time.Time) {
	hosts = hostlist.NewSet()
	for _, attempt := range attempts {
		hosts.Add(hostlist.Names(attempt.Nodes)...)
		if !attempt.Start.IsZero() && (since.IsZero() || attempt.Start.Before(since)) {
			since = attempt.Start
		}
	}
	return hosts, since
}

func (f finder) addEvents(ctx context.Context, facts *model.Facts, hosts hostlist.Set, since time.Time) error {
	log, err := f.collector.openLog(ctx, eventsFile)
	if err != nil {
		return err
	}
	log.Budget = eventSearchBudget
	var history hostHistory
	var damaged skipList
	result, err := log.Read(ctx, follow.Position{}, since, func(record follow.Record) { damaged.read(record, history.read) })
	facts.NodeEvents = slices.DeleteFunc(history.take(since), func(event model.NodeEvent) bool { return !hosts.Has(event.Node) })
	switch {
	case result.Missing:
		return fmt.Errorf("%s does not exist", log.Path)
	case result.Behind:
		return fmt.Errorf("only %d MiB were read, from the job's start on", eventSearchBudget>>20)
	}
	return err
}

// addHosts asks about all hosts: bhosts fails on the name of one that was removed.
func (f finder) addHosts(ctx context.Context, facts *model.Facts, hosts hostlist.Set) error {
	if !f.collector.has("bhosts") {
		return errors.New("it is not installed here")
	}
	all, err := f.collector.snapshot(ctx, f.collector.now())
	if err != nil {
		return err
	}
	f.collector.sizes.setShares(facts.Attempts)
	facts.Nodes = all.Nodes
	facts.Nodes.Partial = true
	facts.Nodes.Nodes = slices.DeleteFunc(all.Nodes.Nodes, func(node model.Node) bool { return !hosts.Has(node.Name) })
	return nil
}
