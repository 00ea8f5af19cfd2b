package web

import (
	"net/http"

	"inquest/daemon/query"
	"inquest/internal/model"
)

// shownStuck is how many jobs of each reason the page lists, unless it is asked for one reason.
const shownStuck = 20

type stuckPage struct {
	Groups    []stuckGroup
	Unchecked []model.Unchecked
}

type stuckGroup struct {
	query.StuckGroup
	Verdicts []model.Verdict
	// More counts the jobs that are not shown, and URL leads to them if there is a page that shows more.
	More int
	URL  string
}

func (s *site) stuck(r *request) error {
	filter, limit := r.StuckFilter(), shownStuck
	if err := r.Err(); err != nil {
		return err
	}
	if filter.Reason != "" {
		limit = query.MaxLimit
	}
	totals, err := s.Service.StuckTotals(r.Context(), r.cluster, filter)
	if err != nil {
		return err
	}
	page := stuckPage{Unchecked: totals.Unchecked}
	for _, total := range totals.Groups {
		filter.Reason = total.Reason
		jobs, err := s.Service.Stuck(r.Context(), total.Cluster, filter, query.Paging{Limit: limit})
		if err != nil {
			return err
		}
		group := stuckGroup{StuckGroup: total, Verdicts: jobs.Items, More: total.Jobs}
		for i := range jobs.Items {
			group.More -= jobs.Items[i].Delay.Jobs
		}
		if limit == shownStuck {
			group.URL = s.vary("/stuck", r.Values, "reason", string(total.Reason))
		}
		page.Groups = append(page.Groups, group)
	}
	return show(s, r, http.StatusOK, "stuck", "Blocked and stopped jobs", page)
}
