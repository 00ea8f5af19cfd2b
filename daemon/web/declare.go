package web

import (
	"net/http"
	"net/url"

	"inquest/correlate/incident"
	"inquest/daemon/access"
	"inquest/daemon/api"
	"inquest/daemon/query"
	"inquest/internal/model"
)

type declarePage struct {
	Form     url.Values
	Clusters []string
	Causes   []model.Cause
	Problem  string
	// Preview is what the form as it is filled in would claim. Its times are sent back
	// with the confirmation, since "2h" would mean another moment by then.
	Preview *query.Declared
	Claims  []query.Claim
}

// declareForm shows the form and, once that is filled in, what it would claim.
func (s *site) declareForm(r *request) error {
	if _, err := query.Require(r.Context(), access.Admin); err != nil {
		return err
	}
	page, status := declarePage{Form: r.Values, Clusters: r.scope(), Causes: incident.DeclarableCauses()}, http.StatusOK
	if r.Has("since") {
		switch preview, err := s.sendDeclaration(r, &r.Params, true); {
		case refusedFor(err, query.Invalid):
			status, page.Problem = api.StatusOf(err), err.Error()
		case err != nil:
			return err
		default:
			page.Preview, page.Claims = &preview, firstOf(preview.Claims, query.DefaultLimit)
		}
	}
	return show(s, r, status, "declare", "Declare an incident", page)
}

func (s *site) declare(r *request) error {
	declared, err := s.sendDeclaration(r, &query.Params{Values: r.PostForm, Now: r.Now, Zone: s.Zone}, false)
	if err != nil {
		return err
	}
	return r.redirect(s.toIncident(declared.Cluster, declared.ID))
}

func (s *site) sendDeclaration(r *request, form *query.Params, dryRun bool) (query.Declared, error) {
	d := query.Declaration{
		Nodes: form.Get("nodes"), AllNodes: form.Bool("all_nodes"), Since: form.Time("since"), Until: form.Time("until"),
		Cause: model.Cause(form.Get("cause")), Note: form.Get("note"),
	}
	if err := form.Err(); err != nil {
		return query.Declared{}, err
	}
	return s.Service.Declare(r.Context(), form.Get("cluster"), d, dryRun)
}
