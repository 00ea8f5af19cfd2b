package api

import (
	"net/http"

	"inquest/daemon/query"
)

func (a *API) reportRoutes() []Route {
	return []Route{
		route(a, http.MethodGet, Prefix+"/report", a.getReport),
		route(a, http.MethodGet, Prefix+"/refunds", a.getRefunds),
		route(a, http.MethodPost, Prefix+"/refunds/paid", a.markRefunds),
		route(a, http.MethodDelete, Prefix+"/refunds/paid", a.markRefunds),
		route(a, http.MethodGet, Prefix+"/incidents/{id}/resubmission", a.getResubmission),
	}
}

func (a *API) getReport(r *request) (query.Report, error) {
	asked := r.ReportRequest()
	if err := r.Err(); err != nil {
		return query.Report{}, err
	}
	return a.Service.Report(r.Context(), r.Get("cluster"), asked)
}

func (a *API) getRefunds(r *request) (query.Refunds, error) {
	asked := r.ReportRequest()
	if err := r.Err(); err != nil {
		return query.Refunds{}, err
	}
	return a.Service.Refunds(r.Context(), r.Get("cluster"), asked)
}

func (a *API) markRefunds(r *request) (query.Refunds, error) {
	asked, err := r.ReportRequest(), r.Err()
	var body Note
	if err == nil && r.ContentLength != 0 {
		body, err = bodyOf[Note](r)
	}
	if err != nil {
		return query.Refunds{}, err
	}
	return a.Service.MarkRefunds(r.Context(), r.Get("cluster"), asked, r.Method == http.MethodPost, body.Note)
}

func (a *API) getResubmission(r *request) (query.Resubmission, error) {
	id, err := r.incidentID()
	if err != nil {
		return query.Resubmission{}, err
	}
	return a.Service.Resubmission(r.Context(), r.Get("cluster"), id)
}
