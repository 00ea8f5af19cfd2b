package query

import (
	"cmp"
	"context"
	"crypto/rand"
	"maps"
	"slices"
	"strings"
	"time"

	"inquest/daemon/access"
	"inquest/internal/model"
	"inquest/internal/store"
)

// MaxOverruled is the most verdicts that one request may overrule.
const MaxOverruled = 20_000

// Overruled says which verdicts a request changed, or would change.
type Overruled struct {
	Count int `json:"count"`
	// Causes are those that the verdicts had before, the most frequent first.
	Causes []model.CauseCount `json:"causes"`
	// Applied is false after a dry run.
	Applied bool `json:"applied"`
	// Batch names what was overruled, for undoing it.
	Batch string `json:"batch,omitempty"`
}

func (o *Overruled) add(job string, cause model.Cause, blame model.Blame) {
	at := slices.IndexFunc(o.Causes, func(c model.CauseCount) bool { return c.Cause == cause && c.Blame == blame })
	if at < 0 {
		at, o.Causes = len(o.Causes), append(o.Causes, model.CauseCount{Cause: cause, Blame: blame})
	}
	o.Count++
	if o.Causes[at].Count++; len(o.Causes[at].Jobs) < model.MaxExamples {
		o.Causes[at].Jobs = append(o.Causes[at].Jobs, job)
	}
}

// changes gives attempts their new overrulings. A nil one withdraws the old.
type changes = map[model.AttemptID]*store.StoredOverruling

// OverruleMany overrules every failure that passes a filter. It never touches a success.
func (s *Service) OverruleMany(ctx context.Context, cluster string, filter store.Filter, ruling Ruling, dryRun bool) (Overruled, error) {
	overruling, err := s.overrulingOf(ctx, &ruling)
	if err != nil {
		return Overruled{}, err
	}
	if filter.All = false; selectsAll(filter) {
		return Overruled{}, Refuse(Invalid, "give at least one filter")
	}
	batch := strings.ToLower(rand.Text()[:8])
	result, err := s.changeOverrulings(ctx, cluster, dryRun, func(c *store.Cluster, old changes, result *Overruled) (changes, error) {
		next := changes{}
		complete, err := c.Matches(ctx, filter, MaxCounted, func(o *store.Outline) {
			if o.Cause.Failure() {
				result.add(o.Job, o.Cause, o.Blame)
				next[o.ID] = &store.StoredOverruling{
					Overruling: overruling, Batch: batch, Was: store.Overruled{Cause: o.Cause, Blame: o.Blame, Incident: o.Incident}, Replaced: old[o.ID],
				}
			}
		})
		if err == nil && (!complete || result.Count > MaxOverruled) {
			err = Refuse(Invalid, "too many jobs: one request may overrule %d, out of %d that it looks at; choose a shorter period", MaxOverruled, MaxCounted)
		}
		return next, err
	})
	if result.Applied && result.Count > 0 {
		result.Batch = batch
	}
	return result, err
}

// UndoOverrulings takes back the latest overruling of each attempt that passes a filter and, unless batch is
// empty, is of that batch. The filter is matched with the verdict as it is, and as it was before.
func (s *Service) UndoOverrulings(ctx context.Context, cluster string, filter store.Filter, batch string, dryRun bool) (Overruled, error) {
	if _, err := Require(ctx, access.Admin); err != nil {
		return Overruled{}, err
	}
	if selectsAll(filter) && batch == "" {
		return Overruled{}, Refuse(Invalid, "give a batch, or at least one filter")
	}
	return s.changeOverrulings(ctx, cluster, dryRun, func(c *store.Cluster, old changes, result *Overruled) (changes, error) {
		maps.DeleteFunc(old, func(_ model.AttemptID, o *store.StoredOverruling) bool { return cmp.Or(batch, o.Batch) != o.Batch })
		next := changes{}
		for ids := range slices.Chunk(slices.Collect(maps.Keys(old)), MaxLimit) {
			entries, err := c.Entries(ctx, ids)
			if err != nil {
				return nil, err
			}
			for _, e := range entries {
				o := old[e.Attempt.ID]
				if e.Verdict != nil && (passes(filter, &e.Attempt, o.Was) || passes(filter, &e.Attempt, overruledOf(e.Verdict))) {
					result.add(e.Attempt.Job, e.Verdict.Cause, e.Verdict.Blame)
					next[e.Attempt.ID] = o.Replaced
				}
			}
		}
		return next, nil
	})
}

// changeOverrulings plans the changes in every cluster before it makes any.
func (s *Service) changeOverrulings(ctx context.Context, cluster string, dryRun bool, plan func(*store.Cluster, changes, *Overruled) (changes, error)) (Overruled, error) {
	result := Overruled{Causes: []model.CauseCount{}, Applied: !dryRun}
	clusters, err := s.Clusters(ctx, cluster)
	planned := make([]changes, len(clusters))
	for i := 0; i < len(clusters) && err == nil; i++ {
		if planned[i], err = clusters[i].StoredOverrulings(ctx); err == nil {
			planned[i], err = plan(clusters[i], planned[i], &result)
		}
	}
	for i := 0; i < len(clusters) && err == nil && !dryRun; i++ {
		err = s.Examiner.OverruleAll(ctx, clusters[i], planned[i])
	}
	slices.SortStableFunc(result.Causes, func(a, b model.CauseCount) int { return b.Count - a.Count })
	return result, err
}

func (s *Service) overrulingOf(ctx context.Context, ruling *Ruling) (model.Overruling, error) {
	caller, roleErr := Require(ctx, access.Admin)
	note, noteErr := cleanNote(ruling.Note)
	overruling := model.Overruling{Cause: ruling.Cause, Blame: ruling.Blame, Note: note, By: caller.Name, At: s.Now().UTC().Truncate(time.Second)}
	return overruling, cmp.Or(roleErr, ruling.Check(), noteErr)
}

func overruledOf(v *model.Verdict) store.Overruled {
	return store.Overruled{Cause: v.Cause, Blame: v.Blame, Incident: *cmp.Or(v.Incident, new(model.IncidentID))}
}

func selectsAll(f store.Filter) bool {
	return f.Since.IsZero() && f.Until.IsZero() && f.User+f.Account+f.Partition+f.Name+f.State == "" && f.Cause == "" && f.Blame == "" && f.Incident == 0 && f.Nodes == nil
}

func passes(f store.Filter, a *model.Attempt, v store.Overruled) bool {
	for _, pair := range [][2]string{
		{f.User, a.User.Name}, {f.Account, a.Account}, {f.Partition, a.Partition}, {f.Name, a.Name}, {f.State, a.State},
		{string(f.Cause), string(v.Cause)}, {string(f.Blame), string(v.Blame)},
	} {
		if pair[0] != "" && pair[0] != pair[1] {
			return false
		}
	}
	return cmp.Or(f.Incident, v.Incident) == v.Incident && !a.End.Before(f.Since) && (f.Until.IsZero() || a.End.Before(f.Until)) &&
		(f.Nodes == nil || f.Nodes.Overlaps(a.Nodes))
}
