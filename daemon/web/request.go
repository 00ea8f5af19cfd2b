package web

import (
	"bytes"
	"cmp"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"inquest/daemon/access"
	"inquest/daemon/api"
	"inquest/daemon/query"
	"inquest/daemon/sim"
)

const maxForm = 64 << 10

// request is what a page's handler is given.
type request struct {
	*http.Request
	query.Params
	w      http.ResponseWriter
	caller access.Caller
	// cluster is the one that the page is about, or "" for all of clusters.
	cluster  string
	clusters []string
}

func (s *site) newRequest(w http.ResponseWriter, r *http.Request) *request {
	r.Body = http.MaxBytesReader(w, r.Body, maxForm)
	params := r.URL.Query()
	for _, values := range params {
		values[0] = strings.TrimSpace(values[0]) // pasted into a form
	}
	return &request{Request: r, Params: query.Params{Values: params, Now: s.Service.Now(), Zone: s.Zone}, w: w, caller: access.CallerOf(r.Context())}
}

func (s *site) handle(serve func(*request) error) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, httpRequest *http.Request) {
		r := s.newRequest(w, httpRequest)
		err := r.readForm()
		if err == nil {
			err = serve(r)
		}
		if err != nil {
			s.fail(r, err)
		}
	})
}

// readForm reads the form of a known caller. Only signing in needs that of another.
func (r *request) readForm() error {
	if r.caller.Role == access.Anonymous {
		return nil
	}
	if err := r.ParseForm(); errors.As(err, new(*http.MaxBytesError)) {
		return query.Refuse(query.TooLarge, "the form is longer than %d KiB", maxForm>>10)
	}
	return nil
}

// admit turns away a caller who is not known, and settles which cluster is meant.
func (s *site) admit(r *request) error {
	clusters, err := s.Service.Clusters(r.Context(), "")
	if err != nil {
		return err
	}
	for _, cluster := range clusters {
		r.clusters = append(r.clusters, cluster.Name())
	}
	named := cmp.Or(r.PathValue("cluster"), r.Get("cluster"))
	if named != "" && !slices.Contains(r.clusters, named) {
		return query.Refuse(query.NotFound, "there is no cluster %q", named)
	}
	r.cluster = named
	return nil
}

// link is a labelled way to another page.
type link struct {
	Label, URL string
	Current    bool
}

// frame is what surrounds every page.
type frame struct {
	Title     string
	Sections  []link
	Clusters  []link
	Cluster   string
	Scope     string // the cluster's name, or what stands for several
	Simulated bool
	History   bool
	Query     string
	Caller    access.Caller
	Now       time.Time
	Version   string
}

// view is what a template is given.
type view[T any] struct {
	frame
	Page T
}

func sectionsFor(caller access.Caller) []link {
	sections := []link{{Label: "Overview", URL: "/"}, {Label: "Incidents", URL: "/incidents"}, {Label: "Jobs", URL: "/jobs"}, {Label: "Nodes", URL: "/nodes"}}
	if caller.SeesAll() {
		sections = append(sections, link{Label: "Alerts", URL: "/alerts"}, link{Label: "Actions", URL: "/actions"})
	}
	return append(sections, link{Label: "Report", URL: "/report"})
}

func (s *site) frameOf(r *request, title string) frame {
	f := frame{Title: title, Cluster: r.cluster, Scope: r.cluster, Query: r.Get("q"), Caller: r.caller, Now: r.Now, Version: s.Version, History: s.History}
	f.Simulated = slices.Contains(r.clusters, sim.ClusterName) && cmp.Or(r.cluster, sim.ClusterName) == sim.ClusterName
	section := "/"
	for _, l := range sectionsFor(r.caller) {
		current := r.URL.Path == l.URL || strings.HasPrefix(r.URL.Path, l.URL+"/") || r.URL.Path == "/stuck" && l.URL == "/jobs"
		if current {
			section = l.URL
		}
		f.Sections = append(f.Sections, link{Label: l.Label, URL: s.to(l.URL, "cluster", r.cluster), Current: current})
	}
	if len(r.clusters) <= 1 {
		f.Scope = strings.Join(r.clusters, "")
		return f
	}
	const all = "All clusters"
	f.Scope = cmp.Or(r.cluster, all)
	// A list keeps its filters in another cluster. One job or node is not there, so it leads to its list.
	kept := url.Values{}
	if r.URL.Path == section {
		kept = r.Values
	}
	for _, name := range append([]string{""}, r.clusters...) {
		target := s.vary(section, kept, "cluster", name, "after", "", "group", "", "incident", "")
		f.Clusters = append(f.Clusters, link{Label: cmp.Or(name, all), URL: target, Current: name == r.cluster})
	}
	return f
}

// show sends a page whole, so that a failure halfway can still become an error page.
func show[T any](s *site, r *request, status int, name, title string, page T) error {
	var html bytes.Buffer
	if err := s.templates[name].ExecuteTemplate(&html, "layout", &view[T]{s.frameOf(r, title), page}); err != nil {
		return err
	}
	r.w.Header().Set("Content-Type", "text/html; charset=utf-8")
	r.w.WriteHeader(status)
	_, _ = html.WriteTo(r.w) // fails only if the reader has gone
	return nil
}

func (r *request) redirect(to string) error {
	http.Redirect(r.w, r.Request, to, http.StatusSeeOther)
	return nil
}

func (s *site) fail(r *request, err error) {
	status, message := api.StatusOf(err), err.Error()
	if status == http.StatusServiceUnavailable {
		if r.Context().Err() == nil {
			s.Log.Error("could not show a page", "path", r.URL.Path, "error", err)
		}
		if !r.caller.SeesAll() {
			message = "the daemon's log has the reason"
		}
	}
	if status == http.StatusUnauthorized {
		page := signInPage{Next: r.URL.RequestURI()}
		if r.Header.Get("Authorization") != "" {
			page.Problem = message
		}
		err = show(s, r, status, "signin", "Sign in", page)
	} else {
		err = show(s, r, status, "error", errorTitle(status), message)
	}
	if err != nil {
		http.Error(r.w, message, status)
	}
}

func errorTitle(status int) string {
	return map[int]string{
		http.StatusBadRequest: "That cannot be done", http.StatusForbidden: "Not allowed",
		http.StatusTooManyRequests: "Too many requests", http.StatusRequestEntityTooLarge: "Too large",
		http.StatusNotFound: "Not found", http.StatusServiceUnavailable: "The store did not answer",
	}[status]
}

func refusedFor(err error, reasons ...query.Reason) bool {
	refusal, refused := errors.AsType[*query.Refusal](err)
	return refused && slices.Contains(reasons, refusal.Reason)
}
