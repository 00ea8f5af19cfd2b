package api

import (
	"cmp"
	"net/http"

	"inquest/daemon/query"
	"inquest/internal/model"
)

func (a *API) verdictRoutes() []Route {
	return []Route{
		route(a, http.MethodGet, Prefix+"/verdicts", a.listVerdicts),
		route(a, http.MethodGet, Prefix+"/verdicts/{id}", a.getVerdict),
		route(a, http.MethodGet, Prefix+"/totals", a.getTotals),
		route(a, http.MethodGet, Prefix+"/jobs/{job}", a.getJob),
		route(a, http.MethodGet, Prefix+"/stuck", a.listStuck),
		route(a, http.MethodGet, Prefix+"/stuck/totals", a.getStuckTotals),
		route(a, http.MethodPost, Prefix+"/rescan", a.rescan),
		route(a, http.MethodPost, Prefix+"/jobs/{job}/rescan", a.rescanJob),
		route(a, http.MethodGet, InternalPrefix+"/verdicts/{id}/output", a.getOutputRequest),
		route(a, http.MethodPost, InternalPrefix+"/verdicts/{id}/output", a.judgeWithOutput),
	}
}

func (r *request) attemptID() (model.AttemptID, error) {
	id, err := model.ParseAttemptID(r.PathValue("id"))
	if err != nil {
		return id, query.Refuse(query.NotFound, "%v", err)
	}
	return id, nil
}

func (a *API) listVerdicts(r *request) (page query.Page[model.Verdict], err error) {
	filter, paging := r.Filter(), r.Paging()
	if err := r.Err(); err != nil {
		return page, err
	}
	return a.Service.Verdicts(r.Context(), r.Get("cluster"), filter, paging)
}

func (a *API) getTotals(r *request) (query.Totals, error) {
	filter := r.Filter()
	if err := r.Err(); err != nil {
		return query.Totals{}, err
	}
	return a.Service.Totals(r.Context(), r.Get("cluster"), filter)
}

func (a *API) getVerdict(r *request) (model.Verdict, error) {
	id, err := r.attemptID()
	if err != nil {
		return model.Verdict{}, err
	}
	return a.Service.Verdict(r.Context(), id)
}

func (a *API) getJob(r *request) (page query.Page[model.Verdict], err error) {
	paging := r.Paging()
	job, err := query.ParseJobID(r.PathValue("job"))
	if err := cmp.Or(err, r.Err()); err != nil {
		return page, err
	}
	return a.Service.Job(r.Context(), r.Get("cluster"), job, paging)
}

func (a *API) rescan(r *request) (query.Rescanned, error) {
	filter, after := r.Filter(), r.Get("after")
	if err := cmp.Or(r.OnlyFilters("after"), r.noBody()); err != nil {
		return query.Rescanned{}, err
	}
	return a.Service.Rescan(r.Context(), r.Get("cluster"), filter, after)
}

func (a *API) rescanJob(r *request) (query.Rescanned, error) {
	job, err := query.ParseJobID(r.PathValue("job"))
	if err != nil {
		return query.Rescanned{}, err
	}
	return a.Service.RescanJob(r.Context(), r.Get("cluster"), job)
}

func (a *API) getOutputRequest(r *request) (model.OutputRequest, error) {
	id, err := r.attemptID()
	if err != nil {
		return model.OutputRequest{}, err
	}
	return a.Service.OutputRequest(r.Context(), id)
}

func (a *API) judgeWithOutput(r *request) (model.Verdict, error) {
	id, err := r.attemptID()
	if err != nil {
		return model.Verdict{}, err
	}
	return a.Service.VerdictWith(r.Context(), id, func() (model.Output, error) { return bodyOf[model.Output](r) })
}
