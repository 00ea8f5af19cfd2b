package api

import (
	"net/http"

	"inquest/daemon/query"
	"inquest/internal/model"
)

func (a *API) tokenRoutes() []Route {
	return []Route{
		route(a, http.MethodGet, Prefix+"/tokens", a.listTokens),
		route(a, http.MethodPost, Prefix+"/tokens", a.issueToken),
		route(a, http.MethodDelete, Prefix+"/tokens/{id}", a.revokeToken),
	}
}

func (a *API) listTokens(r *request) (page query.Page[model.Token], err error) {
	paging := r.Paging()
	if err := r.Err(); err != nil {
		return page, err
	}
	return a.Service.Tokens(r.Context(), paging)
}

func (a *API) issueToken(r *request) (query.IssuedToken, error) {
	asked, err := bodyOf[query.TokenRequest](r)
	if err != nil {
		return query.IssuedToken{}, err
	}
	return a.Service.IssueToken(r.Context(), asked)
}

func (a *API) revokeToken(r *request) (model.Token, error) {
	return a.Service.RevokeToken(r.Context(), r.PathValue("id"))
}
