package api

import (
	"inquest/daemon/query"
	"inquest/internal/model"
)

func (a *API) listStuck(r *request) (page query.Page[model.Verdict], err error) {
	filter, paging := r.StuckFilter(), r.Paging()
	if err := r.Err(); err != nil {
		return page, err
	}
	return a.Service.Stuck(r.Context(), r.Get("cluster"), filter, paging)
}

func (a *API) getStuckTotals(r *request) (query.StuckTotals, error) {
	filter := r.StuckFilter()
	if err := r.Err(); err != nil {
		return query.StuckTotals{}, err
	}
	return a.Service.StuckTotals(r.Context(), r.Get("cluster"), filter)
}
