package web

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"time"

	"inquest/daemon/api"
	"inquest/daemon/export"
	"inquest/daemon/query"
	"inquest/internal/model"
)

const pageLength = 50

// verdictList is a table of attempts.
type verdictList struct {
	Verdicts []model.Verdict
	// Clusters and Users say whether those columns tell the rows apart.
	Clusters, Users bool
}

func (r *request) listOf(verdicts []model.Verdict) verdictList {
	return verdictList{Verdicts: verdicts, Clusters: r.cluster == "" && len(r.clusters) > 1, Users: r.caller.SeesAll()}
}

type jobsPage struct {
	Filter url.Values
	// Filtered says that any filter is set, and Narrowed that one of the rarer ones is.
	Filtered, Narrowed bool
	All                bool
	// Since and Until are what the typed times were taken to mean.
	Since, Until time.Time
	Problem      string
	Totals       query.Totals
	List         verdictList
	Pager        pager
	CSV          string
}

func (s *site) jobs(r *request) error {
	given := func(name string) bool { return r.Get(name) != "" }
	filter := r.Filter()
	page := jobsPage{Filter: r.Values, All: filter.All, Since: filter.Since, Until: filter.Until, CSV: s.vary("/jobs.csv", r.Values, "after", "")}
	page.Narrowed = slices.ContainsFunc([]string{"name", "account", "partition", "state", "incident"}, given)
	page.Filtered = page.Narrowed || slices.ContainsFunc([]string{"cause", "blame", "user", "node", "since", "until", "all"}, given)
	var found query.Page[model.Verdict]
	err := r.Err()
	if err == nil {
		var totalsErr error
		page.Totals, totalsErr = s.Service.Totals(r.Context(), r.cluster, filter)
		found, err = s.Service.Verdicts(r.Context(), r.cluster, filter, query.Paging{After: r.Get("after"), Limit: pageLength})
		err = cmp.Or(err, totalsErr)
	}
	status := http.StatusOK
	if refusedFor(err, query.Invalid, query.Forbidden) { // shown beside the form, where it can be corrected
		status, page.Problem = api.StatusOf(err), err.Error()
	} else if err != nil {
		return err
	}
	page.List, page.Pager = r.listOf(found.Items), s.pagerOf(r, found.Next)
	return show(s, r, status, "jobs", "Jobs", page)
}

// jobsCSV sends every attempt that passes the filter, a page at a time.
func (s *site) jobsCSV(r *request) error {
	filter, paging := r.Filter(), query.Paging{Limit: query.MaxLimit}
	if err := r.Err(); err != nil {
		return err
	}
	page, err := s.Service.Verdicts(r.Context(), r.cluster, filter, paging)
	if err != nil {
		return err
	}
	r.w.Header().Set("Content-Type", "text/csv; charset=utf-8")
	r.w.Header().Set("Content-Disposition", `attachment; filename="inquest-jobs.csv"`)
	err = export.JobsCSV(r.w, func(yield func(model.Verdict, error) bool) {
		for ; err == nil; page, err = s.Service.Verdicts(r.Context(), r.cluster, filter, paging) {
			for _, v := range page.Items {
				if !yield(v, nil) {
					return
				}
			}
			if paging.After = page.Next; page.Next == "" {
				return
			}
		}
		yield(model.Verdict{}, err)
	})
	if err != nil {
		s.Log.Warn("an export was cut short", "error", err)
		panic(http.ErrAbortHandler) // the only way left to tell the browser that the file is not whole
	}
	return nil
}
