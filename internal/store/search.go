package store

import (
	"bytes"
	"cmp"
	"context"
	"database/sql"
	"slices"
	"time"

	"inquest/internal/hostlist"
	"inquest/internal/model"
)

// Filter selects attempts. A zero field selects all.
type Filter struct {
	// All includes the attempts with which nothing went wrong.
	All bool
	// Since and Until bound the attempt's end: Since is inclusive, Until is not.
	Since, Until time.Time

	User, Account, Partition, Name, State string

	Cause    model.Cause
	Blame    model.Blame
	Incident model.IncidentID
	// Nodes selects the attempts that ran on any of them.
	Nodes hostlist.Set
}

// Position is a place in a list of attempts, which runs from the newest end to
// the oldest. The zero Position is its beginning.
type Position struct {
	End time.Time
	ID  model.AttemptID
}

// PositionOf returns an attempt's place.
func PositionOf(a *model.Attempt) Position { return Position{End: a.End, ID: a.ID} }

// Compare orders positions as lists run, across clusters too.
func (p Position) Compare(other Position) int {
	return cmp.Or(other.End.Compare(p.End), bytes.Compare(keyOf(other.ID), keyOf(p.ID)), cmp.Compare(other.ID.Cluster, p.ID.Cluster))
}

// maxExamined bounds one search by node, which no index serves.
const maxExamined = 50_000

// Search returns up to limit attempts that follow a position, and the position
// to go on from, which is zero at the end. A search by node may return fewer
// than limit before the end.
func (v *View) Search(ctx context.Context, filter Filter, after Position, limit int) ([]Entry, Position, error) {
	if filter.Nodes == nil {
		entries, err := searchFor(ctx, v, selectEntry, v.scanEntry, filter, after, limit+1)
		if err != nil || len(entries) <= limit {
			return entries, Position{}, err
		}
		return entries[:limit], PositionOf(&entries[limit-1].Attempt), nil
	}

	var ids []model.AttemptID
	for examined := 0; len(ids) < limit && examined < maxExamined; examined += placementsPerPage {
		page, err := v.placements(ctx, filter, after)
		if err != nil {
			return nil, Position{}, err
		}
		seen := 0
		for ; seen < len(page) && len(ids) < limit; seen++ {
			if after = page[seen].Position; filter.Nodes.Overlaps(page[seen].Nodes) {
				ids = append(ids, after.ID)
			}
		}
		if seen == len(page) && len(page) < placementsPerPage {
			after = Position{}
			break
		}
	}
	entries, err := v.Entries(ctx, ids)
	slices.SortFunc(entries, func(a, b Entry) int { return PositionOf(&a.Attempt).Compare(PositionOf(&b.Attempt)) })
	return entries, after, err
}

// Placement is when and where an attempt ran.
type Placement struct {
	Position
	Start time.Time
	Nodes string
}

const placementsPerPage = 2000

func (v *View) placements(ctx context.Context, filter Filter, after Position) ([]Placement, error) {
	return searchFor(ctx, v, "SELECT a.attempt, a.started, a.ended, a.nodes", v.scanPlacement, filter, after, placementsPerPage)
}

func searchFor[T any](ctx context.Context, v *View, selection string, scan func(*sql.Rows) (T, error), filter Filter, after Position, limit int) (found []T, err error) {
	err = v.eachPeriod(ctx, filter, after, func(narrowed Filter) (more bool, err error) {
		query, args := v.searchQuery(selection, narrowed, after, limit-len(found))
		found, err = collectOnto(ctx, v.session, found, scan, query, args...)
		return len(found) < limit, err
	})
	return found, err
}

func (v *View) scanPlacement(rows *sql.Rows) (p Placement, err error) {
	var key sql.RawBytes
	var started, ended int64
	err = rows.Scan(&key, &started, &ended, &p.Nodes)
	p.ID, p.Start, p.End = v.idOf(key), model.FromSeconds(started), model.FromSeconds(ended)
	return p, err
}

// JudgedPlacements returns the attempts with a stored verdict that ended from
// since to until, both included.
func (v *View) JudgedPlacements(ctx context.Context, since, until time.Time) ([]Placement, error) {
	return collect(ctx, v.session, v.scanPlacement,
		"SELECT a.attempt, a.started, a.ended, a.nodes"+fromVerdicts+" AND v.ended BETWEEN ? AND ?",
		v.key, model.Seconds(since), upperBound(until))
}

func (v *View) searchQuery(selection string, f Filter, after Position, limit int) (string, []any) {
	query, args, table := selection+fromVerdicts, []any{v.key}, "v"
	where := func(wanted bool, condition string, values ...any) {
		if wanted {
			query, args = query+" AND "+condition, append(args, values...)
		}
	}
	if (f.All || f.Cause == model.CauseNone) && f.Incident == 0 &&
		(f.Cause == "" || f.Cause == model.CauseNone) && (f.Blame == "" || f.Blame == model.BlameNone) {
		query, table = selection+fromAttempts, "a"
		where(f.Cause != "", "(a.series IS NOT NULL OR v.cause = ?)", f.Cause)
		where(f.Blame != "", "(a.series IS NOT NULL OR v.blame = ?)", f.Blame)
	} else {
		where(!f.All, "v.cause <> ?", model.CauseNone)
		where(f.Cause != "", "v.cause = ?", f.Cause)
		// Of the filters that have an index this is the widest, so the + leaves the choice to any other.
		alone := f.Cause == "" && f.Incident == 0 && f.User == ""
		where(f.Blame != "" && alone, "v.blame = ?", f.Blame)
		where(f.Blame != "" && !alone, "+v.blame = ?", f.Blame)
		where(f.Incident != 0, "v.incident = ?", f.Incident)
	}
	where(f.User != "", table+".user_name = ?", f.User)
	where(f.Account != "", "a.account = ?", f.Account)
	where(f.Partition != "", "a.partition_name = ?", f.Partition)
	where(f.Name != "", "a.name = ?", f.Name)
	where(f.State != "", "a.state = ?", f.State)
	newest := upperBound(f.Until) - 1
	if !after.ID.IsZero() {
		newest = min(newest, model.Seconds(after.End))
		follows := " < ?)"
		if v.key < after.ID.Cluster {
			follows = " <= ?)"
		}
		where(true, "("+table+".ended < ? OR "+table+".attempt"+follows, model.Seconds(after.End), keyOf(after.ID))
	}
	where(true, table+".ended BETWEEN ? AND ?", model.Seconds(f.Since), newest)
	return query + " ORDER BY " + table + ".ended DESC, " + table + ".attempt DESC LIMIT ?", append(args, limit)
}
