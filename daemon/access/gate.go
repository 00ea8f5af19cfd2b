package access

import (
	"log/slog"
	"net/http"
	"time"

	"inquest/config"
	"inquest/internal/accounts"
)

// Gate works out who makes each request.
type Gate struct {
	Config   config.Access
	Accounts *accounts.Directory
	Tokens   TokenBook
	MUNGE    *MUNGE // nil if it is turned off
	// ReadOnly gives admins the role of the helpdesk.
	ReadOnly bool
	Now      func() time.Time
	Log      *slog.Logger

	quotas quotas
}

// Rejection says why a credential was not accepted, in words fit for who sent it.
type Rejection string

func (r Rejection) Error() string { return string(r) }

// guestName is what a guest's actions are recorded under. No account can have it.
const guestName = "a guest"

// Identify puts the caller into each request's context, and holds them to their
// quota. A request without any credential passes with its body unread, since only
// the handlers know what it asks. One that cannot be admitted goes to fail.
func (g *Gate) Identify(next http.Handler, fail func(http.ResponseWriter, *http.Request, error)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		admitted := r.WithContext(r.Context()) // a copy, whose body may be replaced
		if err := g.serve(w, admitted, next); err != nil {
			fail(w, admitted, err)
		}
		discardBody(w, r)
	})
}

func (g *Gate) serve(w http.ResponseWriter, r *http.Request, next http.Handler) error {
	id, idErr := g.identify(r)
	if id.Role == Anonymous {
		g.challenge(w.Header())
	}
	own, err := g.quotas.charge(quotaKey(r, id.Caller), g.Config.RateLimit, time.Now())
	if err != nil {
		time.Sleep(refusalPause)
		w.Header().Set("Retry-After", "1")
		return err
	}
	defer own.waiting.Add(-1)
	if idErr != nil {
		return idErr
	}
	caller := g.withEveryonesRole(id.Caller)
	if caller.ReadOnly = g.ReadOnly; g.ReadOnly {
		caller.Role = min(caller.Role, Helpdesk)
	}
	r = r.WithContext(WithCaller(r.Context(), caller))
	if caller.Role == Anonymous {
		next.ServeHTTP(w, r)
		return nil
	}

	releaseOwn, err := own.working.acquire(r.Context())
	if err != nil {
		return err
	}
	defer releaseOwn()
	// The body is read first, so that a client that sends slowly holds up nobody else.
	body, err := bufferBody(r)
	if err != nil {
		return err
	}
	if id.byMUNGE && id.digest != digestOf(r, body) {
		return Rejection("the MUNGE credential was made for another request")
	}
	release, err := g.quotas.working.acquire(r.Context())
	if err != nil {
		return err
	}
	defer release()
	next.ServeHTTP(releasingWriter{w, release}, r)
	return nil
}

func (g *Gate) challenge(header http.Header) {
	header.Add("WWW-Authenticate", BearerScheme+` realm="inquest"`)
	if g.MUNGE != nil {
		header.Add("WWW-Authenticate", MUNGEScheme)
	}
}

func (g *Gate) withEveryonesRole(caller Caller) Caller {
	least := map[config.AnonymousRole]Role{config.AnonymousHelpdesk: Helpdesk, config.AnonymousAdmin: Admin}[g.Config.Anonymous]
	if caller.Role == Anonymous && least > Anonymous {
		return Caller{Name: guestName, Role: least, Guest: true}
	}
	caller.Role = max(caller.Role, least)
	return caller
}
