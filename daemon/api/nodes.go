package api

import (
	"net/http"

	"inquest/daemon/query"
)

func (a *API) nodeRoutes() []Route {
	return []Route{
		route(a, http.MethodGet, Prefix+"/clusters", a.listClusters),
		route(a, http.MethodGet, Prefix+"/nodes", a.listNodes),
		route(a, http.MethodGet, Prefix+"/nodes/{name}", a.getNode),
		route(a, http.MethodGet, Prefix+"/nodes/{name}/bundle", a.getNodeBundle),
	}
}

func (a *API) listClusters(r *request) (query.Page[query.ClusterStatus], error) {
	statuses, err := a.Service.Status(r.Context(), r.Get("cluster"))
	return query.Page[query.ClusterStatus]{Items: statuses}, err
}

func (a *API) listNodes(r *request) (page query.Page[query.NodeReport], err error) {
	all, suspect, paging := r.Bool("all"), r.Bool("suspect"), r.Paging()
	if err := r.Err(); err != nil {
		return page, err
	}
	if suspect {
		return a.Service.SuspectNodes(r.Context(), r.Get("cluster"), paging)
	}
	return a.Service.Nodes(r.Context(), r.Get("cluster"), all, paging)
}

func (a *API) getNode(r *request) (query.Page[query.NodeHistory], error) {
	histories, err := a.Service.Node(r.Context(), r.Get("cluster"), r.PathValue("name"))
	return query.Page[query.NodeHistory]{Items: histories}, err
}

func (a *API) getNodeBundle(r *request) (query.NodeBundle, error) {
	return a.Service.NodeBundle(r.Context(), r.Get("cluster"), r.PathValue("name"))
}
