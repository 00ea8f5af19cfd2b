package api

import (
	"cmp"
	"net/http"

	"inquest/daemon/query"
	"inquest/internal/model"
)

func (a *API) actionRoutes() []Route {
	return []Route{
		route(a, http.MethodGet, Prefix+"/actions", a.listActions),
		route(a, http.MethodGet, Prefix+"/actions/state", a.listActionStates),
		route(a, http.MethodPost, Prefix+"/actions/reset", func(r *request) (model.DrainState, error) {
			if err := r.noBody(); err != nil {
				return model.DrainState{}, err
			}
			return a.Service.ResetDrains(r.Context(), r.Get("cluster"))
		}),
		route(a, http.MethodGet, Prefix+"/incidents/{id}/notices", a.listNotices),
		route(a, http.MethodPost, Prefix+"/incidents/{id}/notices", a.sendNotices),
		route(a, http.MethodGet, Prefix+"/mail", a.listMail),
		route(a, http.MethodPost, InternalPrefix+"/mail", a.acceptMail),
	}
}

func (a *API) listActions(r *request) (page query.Page[model.Drain], err error) {
	incident, paging := r.Count("incident"), r.Paging()
	if err := r.Err(); err != nil {
		return page, err
	}
	return a.Service.Drains(r.Context(), r.Get("cluster"), model.IncidentID(incident), paging)
}

func (a *API) listActionStates(r *request) (page query.Page[model.DrainState], err error) {
	paging := r.Paging()
	if err := r.Err(); err != nil {
		return page, err
	}
	return a.Service.DrainStates(r.Context(), r.Get("cluster"), paging)
}

func (a *API) listNotices(r *request) (page query.Page[model.Notice], err error) {
	id, err := r.incidentID()
	paging := r.Paging()
	if err := cmp.Or(err, r.Err()); err != nil {
		return page, err
	}
	return a.Service.Notices(r.Context(), r.Get("cluster"), id, paging)
}

func (a *API) sendNotices(r *request) (page query.Page[model.Notice], err error) {
	id, err := r.incidentID()
	if err != nil {
		return page, err
	}
	return a.Service.SendNotices(r.Context(), r.Get("cluster"), id)
}

func (a *API) listMail(r *request) (page query.Page[model.Mail], err error) {
	paging := r.Paging()
	if err := r.Err(); err != nil {
		return page, err
	}
	return a.Service.Mails(r.Context(), r.Get("cluster"), paging)
}

func (a *API) acceptMail(r *request) (model.JobMail, error) {
	mail, err := bodyOf[model.JobMail](r)
	if err != nil {
		return mail, err
	}
	return mail, a.Service.AcceptMail(r.Context(), r.Get("cluster"), mail)
}
