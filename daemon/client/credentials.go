package client

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync/atomic"

	"inquest/daemon/access"
	"inquest/daemon/api"
)

// Credentials are the ways in which a command can say who runs it. A token comes first.
type Credentials struct {
	Token string
	MUNGE *access.MUNGE
}

// authenticator makes a MUNGE credential only for a daemon that has asked for one.
type authenticator struct {
	Credentials
	next       http.RoundTripper
	challenged atomic.Bool
}

func (a *authenticator) RoundTrip(r *http.Request) (*http.Response, error) {
	if a.Token != "" {
		r = r.Clone(r.Context())
		r.Header.Set("Authorization", access.BearerScheme+" "+a.Token)
		return a.next.RoundTrip(r)
	}
	if !a.challenged.Load() {
		response, err := a.next.RoundTrip(r)
		if err != nil || a.MUNGE == nil || !asksForMUNGE(response) {
			return response, err
		}
		response.Body.Close()
		a.challenged.Store(true)
	}
	return a.withMUNGE(r.Clone(r.Context()))
}

func asksForMUNGE(response *http.Response) bool {
	// Unknown callers on one login node share a quota, so one of them may have used it up.
	refused := slices.Contains([]int{http.StatusUnauthorized, http.StatusForbidden, http.StatusTooManyRequests}, response.StatusCode)
	return refused && slices.Contains(response.Header.Values("WWW-Authenticate"), access.MUNGEScheme)
}

func (a *authenticator) withMUNGE(r *http.Request) (_ *http.Response, err error) {
	if r.GetBody != nil {
		if r.Body, err = r.GetBody(); err != nil {
			return nil, err
		}
	}
	if err := a.MUNGE.Sign(r); err != nil {
		// The daemon did answer, so this is its refusal, with the reason that only we know.
		refusal := httptest.NewRecorder()
		refusal.WriteHeader(http.StatusUnauthorized)
		message := fmt.Sprintf("the daemon does not know who you are, and MUNGE does not work here (%v); put a token from an admin in $INQUEST_TOKEN", err)
		encodeErr := json.NewEncoder(refusal).Encode(api.Failure{Error: message})
		return refusal.Result(), encodeErr
	}
	return a.next.RoundTrip(r)
}
