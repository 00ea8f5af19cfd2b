package api

import (
	"cmp"
	"net/http"

	"inquest/daemon/query"
	"inquest/internal/model"
)

func (a *API) incidentRoutes() []Route {
	routes := []Route{
		route(a, http.MethodGet, Prefix+"/incidents", a.listIncidents),
		route(a, http.MethodPost, Prefix+"/incidents", a.declare),
		route(a, http.MethodGet, Prefix+"/incidents/{id}", a.getIncident),
	}
	for _, action := range model.Actions() {
		routes = append(routes, route(a, http.MethodPost, Prefix+"/incidents/{id}/"+string(action), func(r *request) (query.Incident, error) {
			return a.act(r, action)
		}))
	}
	return routes
}

// Note is the body, which may be left out, of an action on an incident.
type Note struct {
	Note string `json:"note"`
}

func (r *request) incidentID() (model.IncidentID, error) {
	return query.ParseIncidentID(r.PathValue("id"))
}

func (a *API) listIncidents(r *request) (page query.Page[query.Incident], err error) {
	filter, paging := r.IncidentFilter(), r.Paging()
	if err := r.Err(); err != nil {
		return page, err
	}
	return a.Service.Incidents(r.Context(), r.Get("cluster"), filter, paging)
}

func (a *API) declare(r *request) (query.Declared, error) {
	dryRun := r.Bool("dry_run")
	declaration, err := bodyOf[query.Declaration](r)
	if err := cmp.Or(r.Err(), err); err != nil {
		return query.Declared{}, err
	}
	return a.Service.Declare(r.Context(), r.Get("cluster"), declaration, dryRun)
}

func (a *API) getIncident(r *request) (query.Incident, error) {
	id, err := r.incidentID()
	if err != nil {
		return query.Incident{}, err
	}
	return a.Service.Incident(r.Context(), r.Get("cluster"), id)
}

func (a *API) act(r *request, action model.Action) (query.Incident, error) {
	id, err := r.incidentID()
	var body Note
	if err == nil && r.ContentLength != 0 {
		body, err = bodyOf[Note](r)
	}
	if err != nil {
		return query.Incident{}, err
	}
	return a.Service.Act(r.Context(), r.Get("cluster"), id, action, body.Note)
}
