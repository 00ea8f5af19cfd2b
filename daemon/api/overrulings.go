package api

import (
	"cmp"
	"net/http"

	"inquest/daemon/query"
	"inquest/internal/model"
)

func (a *API) overrulingRoutes() []Route {
	return []Route{
		route(a, http.MethodPut, Prefix+"/verdicts/{id}/overruling", a.putOverruling),
		route(a, http.MethodDelete, Prefix+"/verdicts/{id}/overruling", a.deleteOverruling),
		route(a, http.MethodPost, Prefix+"/overrulings", a.overruleMany),
		route(a, http.MethodDelete, Prefix+"/overrulings", a.undoOverrulings),
	}
}

func (a *API) putOverruling(r *request) (model.Verdict, error) {
	id, idErr := r.attemptID()
	ruling, bodyErr := bodyOf[query.Ruling](r)
	if err := cmp.Or(idErr, bodyErr); err != nil {
		return model.Verdict{}, err
	}
	return a.Service.Overrule(r.Context(), id, &ruling)
}

func (a *API) deleteOverruling(r *request) (model.Verdict, error) {
	id, err := r.attemptID()
	if err != nil {
		return model.Verdict{}, err
	}
	return a.Service.Overrule(r.Context(), id, nil)
}

func (a *API) overruleMany(r *request) (query.Overruled, error) {
	filter, dryRun := r.Filter(), r.Bool("dry_run")
	ruling, err := bodyOf[query.Ruling](r)
	if err := cmp.Or(r.OnlyFilters(), err); err != nil {
		return query.Overruled{}, err
	}
	return a.Service.OverruleMany(r.Context(), r.Get("cluster"), filter, ruling, dryRun)
}

func (a *API) undoOverrulings(r *request) (query.Overruled, error) {
	filter, dryRun := r.Filter(), r.Bool("dry_run")
	if err := r.OnlyFilters("batch"); err != nil {
		return query.Overruled{}, err
	}
	return a.Service.UndoOverrulings(r.Context(), r.Get("cluster"), filter, r.Get("batch"), dryRun)
}
