// Package web serves the pages and mounts the
// API, both behind access.Gate. Pages are rendered on the server, from what package query
// lets their reader see.
package web

import (
	"cmp"
	"html/template"
	"log/slog"
	"net/http"
	"net/url"
	"strings"
	"time"

	"inquest/daemon/access"
	"inquest/daemon/api"
	"inquest/daemon/query"
)

// Options is what New needs.
type Options struct {
	Service *query.Service
	Gate    *access.Gate
	// ExternalURL is how people reach the pages. Its path, if it has one, begins every link.
	ExternalURL string
	// Zone is that of the times on the pages: the host's own if nil.
	Zone *time.Location
	// Poll is how often the sources are asked.
	Poll time.Duration
	// History says that the store is only being looked at, so the pages say nothing of the present.
	History bool
	Version string
	Log     *slog.Logger
}

type site struct {
	Options
	links
	external  *url.URL
	templates map[string]*template.Template
}

// New returns the handler of the pages and the API.
func New(options Options) (http.Handler, error) {
	external, err := url.Parse(options.ExternalURL)
	if err != nil {
		return nil, err
	}
	options.Zone = cmp.Or(options.Zone, time.Local)
	s := &site{Options: options, external: external, links: links{base: strings.TrimRight(external.Path, "/")}}
	if s.templates, err = s.parseTemplates(); err != nil {
		return nil, err
	}
	routes := &api.API{Service: s.Service, Log: s.Log}
	mux := http.NewServeMux()
	mux.Handle("/api/", s.Gate.Identify(routes.Handler(), routes.Fail))
	mux.Handle("GET /static/", staticFiles())
	mux.Handle("/", s.Gate.Identify(s.pages(), func(w http.ResponseWriter, r *http.Request, err error) {
		s.fail(s.newRequest(w, r), err)
	}))
	return s.guard(mux)
}

func (s *site) pages() http.Handler {
	mux := http.NewServeMux()
	for pattern, serve := range map[string]func(*request) error{
		"GET /{$}":                               s.overview,
		"GET /jobs":                              s.jobs,
		"GET /stuck":                             s.stuck,
		"GET /jobs.csv":                          s.jobsCSV,
		"GET /jobs/{id}":                         s.job,
		"POST /jobs/{id}":                        s.overrule,
		"GET /incidents":                         s.incidents,
		"GET /incidents/declare":                 s.declareForm,
		"POST /incidents/declare":                s.declare,
		"GET /incidents/{cluster}/{id}":          s.incident,
		"POST /incidents/{cluster}/{id}":         s.act,
		"GET /nodes":                             s.nodes,
		"GET /nodes/{cluster}/{name}":            s.node,
		"GET /alerts":                            s.alerts,
		"POST /silences":                         s.addSilence,
		"POST /silences/end":                     s.endSilence,
		"GET /report":                            s.report,
		"GET /report.csv":                        s.reportCSV,
		"GET /actions":                           s.actions,
		"POST /actions/reset":                    s.resetDrains,
		"GET /incidents/{cluster}/{id}/notices":  s.notices,
		"POST /incidents/{cluster}/{id}/notices": s.sendNotices,
		"GET /search":                            s.search,
		"/":                                      noSuchPage,
	} {
		mux.Handle(pattern, s.handle(func(r *request) error {
			if err := s.admit(r); err != nil {
				return err
			}
			return serve(r)
		}))
	}
	mux.Handle("GET /signin", s.handle(s.signInForm))
	mux.Handle("POST /signin", s.handle(s.signIn))
	mux.Handle("POST /signout", s.handle(s.signOut))
	return mux
}

func noSuchPage(*request) error {
	return query.Refuse(query.NotFound, "there is no page at this address")
}
