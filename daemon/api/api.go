// Package api is the JSON API. It only translates: package query decides.
package api

import (
	_ "embed"
	"encoding/json"
	"errors"
	"log/slog"
	"net/http"
	"reflect"
	"slices"

	"inquest/daemon/access"
	"inquest/daemon/query"
)

// Prefix begins every promised route.
const Prefix = "/api/v1"

// InternalPrefix begins the routes that serve only inquest's own command line.
const InternalPrefix = "/api/internal"

//go:embed openapi.yaml
var description []byte

// API serves the routes.
type API struct {
	Service *query.Service
	Log     *slog.Logger
}

// Route is one method on one path.
type Route struct {
	Method, Path string
	// Answer is the type of what it sends.
	Answer  reflect.Type
	handler http.Handler
}

// Routes lists every route.
func (a *API) Routes() []Route {
	return slices.Concat(a.verdictRoutes(), a.overrulingRoutes(), a.nodeRoutes(), a.reportRoutes(), a.incidentRoutes(), a.alertRoutes(), a.actionRoutes(), a.tokenRoutes())
}

// Handler serves everything under /api/.
func (a *API) Handler() http.Handler {
	mux := http.NewServeMux()
	for _, route := range a.Routes() {
		mux.Handle(route.Method+" "+route.Path, route.handler)
	}
	mux.HandleFunc("GET "+Prefix+"/openapi.yaml", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/yaml")
		_, _ = w.Write(description) // fails only if the client has gone
	})
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		a.Fail(w, r, query.Refuse(query.NotFound, "the API has no route %s %s", r.Method, r.URL.Path))
	})
	return mux
}

// request is what a handler is given.
type request struct {
	*http.Request
	query.Params
}

// route makes a Route of a function that returns what to send. It is not called for an unknown caller.
func route[T any](a *API, method, path string, answer func(*request) (T, error)) Route {
	return Route{Method: method, Path: path, Answer: reflect.TypeFor[T](), handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var result T
		_, err := query.Require(r.Context(), access.User)
		if err == nil {
			result, err = answer(&request{Request: r, Params: query.Params{Values: r.URL.Query(), Now: a.Service.Now()}})
		}
		if err != nil {
			a.Fail(w, r, err)
			return
		}
		send(w, http.StatusOK, result)
	})}
}

// Failure is the body of every answer whose status is not 200.
type Failure struct {
	Error string `json:"error"`
}

// StatusOf returns the HTTP status that goes with an error of package query or access.
func StatusOf(err error) int {
	if refusal, refused := errors.AsType[*query.Refusal](err); refused {
		return map[query.Reason]int{
			query.Invalid: http.StatusBadRequest, query.Unauthenticated: http.StatusUnauthorized, query.Forbidden: http.StatusForbidden,
			query.NotFound: http.StatusNotFound, query.TooLarge: http.StatusRequestEntityTooLarge,
		}[refusal.Reason]
	}
	switch {
	case errors.As(err, new(access.Rejection)):
		return http.StatusUnauthorized
	case errors.As(err, new(*access.RateError)):
		return http.StatusTooManyRequests
	case errors.Is(err, access.ErrBodyTooLarge):
		return http.StatusRequestEntityTooLarge
	case errors.Is(err, access.ErrBodyUnreadable):
		return http.StatusBadRequest
	default:
		return http.StatusServiceUnavailable
	}
}

// Fail answers a request with an error.
func (a *API) Fail(w http.ResponseWriter, r *http.Request, err error) {
	status := StatusOf(err)
	if status == http.StatusServiceUnavailable && r.Context().Err() == nil {
		a.Log.Error("could not answer a request", "path", r.URL.Path, "error", err)
	}
	send(w, status, Failure{Error: err.Error()})
}

func send[T any](w http.ResponseWriter, status int, body T) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // fails only if the client has gone
}
