package web

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"inquest/config"
	"inquest/daemon/query"
	"inquest/internal/human"
	"inquest/internal/store"
)

const (
	shortList    = 6
	longestRange = 400 * day
)

type overviewPage struct {
	Headline headline
	Problems []problem
	// Open are the first few of OpenCount.
	Open, Recent []query.Incident
	OpenCount    int
	NodeCount    int
	Faulty       int // nodes out of service, but for maintenance
	Planned      int
	Sources      []sourceRow
	// Own are the reader's latest failures, if they may see no one else's.
	Own   verdictList
	Stuck query.StuckTotals

	Ranges       []link
	Since, Until time.Time
	// StoredSince is the end of the oldest stored job, if the totals reach further back.
	StoredSince time.Time
	*trend
	Suspects []query.Suspect
}

func (s *site) overview(r *request) error {
	statuses, statusErr := s.Service.Status(r.Context(), r.cluster)
	present, presentErr := s.Service.Present(r.Context(), r.cluster)
	page := &overviewPage{OpenCount: present.OpenIncidents, NodeCount: present.NodeCount}
	oldest, newest := query.Extent(statuses)
	period := s.choosePeriod(r, page, oldest, newest)
	if err := cmp.Or(r.Err(), statusErr, presentErr); err != nil {
		return err
	}
	for _, status := range statuses {
		for _, source := range status.Sources {
			page.Sources = append(page.Sources, s.sourceRowOf(source, r.Now))
		}
	}
	for _, node := range present.OutOfService {
		if node.Class.Planned() {
			page.Planned++
		} else {
			page.Faulty++
		}
	}
	sums, err := s.Service.Overview(r.Context(), r.cluster, period.since, period.until)
	page.trend, page.Suspects = s.trendOf(r.cluster, period, sums.Totals), firstOf(sums.Suspects, shortList)
	if err := cmp.Or(err, s.addLists(r, page, period)); err != nil {
		return err
	}
	if slices.ContainsFunc(sums.Totals, func(t store.Total) bool { return t.Start.Add(time.Hour).Before(oldest) }) {
		page.StoredSince = oldest
	}
	if s.History {
		page.Headline = headline{toneIdle, "Stored history", capital(query.DescribeStored(statuses, s.Zone)) + "."}
	} else {
		if page.Stuck, err = s.Service.StuckTotals(r.Context(), r.cluster, query.StuckFilter{}); err != nil {
			return err
		}
		page.Problems = s.problemsOf(r, page, &present)
		page.Headline = page.headlineOf(newest)
	}
	return show(s, r, http.StatusOK, "overview", "Overview", page)
}

// choosePeriod ends with the newest job if that is old. A history opens on all of its days.
func (s *site) choosePeriod(r *request, page *overviewPage, oldest, newest time.Time) period {
	end, length := r.Now, 7*config.Day
	if !newest.IsZero() && r.Now.Sub(newest) > day {
		end = newest
	}
	choices := []config.Duration{config.Day, 7 * config.Day, 30 * config.Day}
	if !oldest.IsZero() && (s.History || end.Equal(newest)) {
		// A day more, since the period's end is rounded up.
		length = config.Duration(min(end.Sub(oldest).Truncate(day)+2*day, longestRange))
		choices = append(slices.DeleteFunc(choices, func(choice config.Duration) bool { return choice >= length }), length)
	}
	if asked := r.Get("range"); asked != "" && (length.Set(asked) != nil || length.Std() < time.Hour || length.Std() > longestRange) {
		r.Check("range", errors.New("must be a length of time from 1h to 400d"))
		length = config.Day
	}
	for _, choice := range choices {
		days := int(choice / config.Day)
		page.Ranges = append(page.Ranges, link{human.Count(days, "day"), s.vary("/", r.Values, "range", fmt.Sprint(days, "d")), choice == length})
	}
	p := newPeriod(end, length.Std(), s.Zone)
	page.Since, page.Until = p.since, p.until
	return p
}

func (s *site) addLists(r *request, page *overviewPage, p period) error {
	open, openErr := s.Service.Incidents(r.Context(), r.cluster, query.IncidentFilter{Since: r.Now, Open: true}, query.Paging{Limit: shortList})
	recent, recentErr := s.Service.Incidents(r.Context(), r.cluster, query.IncidentFilter{Since: p.since, Over: true}, query.Paging{Limit: shortList})
	page.Open, page.Recent = open.Items, recent.Items
	if err := cmp.Or(openErr, recentErr); err != nil || r.caller.SeesAll() {
		return err
	}
	own, err := s.Service.Verdicts(r.Context(), r.cluster, store.Filter{}, query.Paging{Limit: shortList})
	page.Own = r.listOf(own.Items)
	return err
}

func firstOf[T any](items []T, n int) []T { return items[:min(len(items), n)] }
