package access_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"inquest/config"
	"inquest/daemon/access"
)

// endless is a body that counts what is read of it.
type endless struct{ read int }

func (e *endless) Read(p []byte) (int, error) {
	e.read += len(p)
	return len(p), nil
}

func TestABodyIsReadOnlyForAKnownCallerAndOnlyUpToTheLimit(t *testing.T) {
	g, issued := newGate(config.Access{})
	for authorization, want := range map[string]string{"": "anonymous", "Bearer inq_unknown": "that token", "MUNGE MUNGE:replayed:": "the MUNGE"} {
		body := new(endless)
		if expect(t, g, newRequest(body, "Authorization", authorization), want); body.read > 0 {
			t.Errorf("%q: %d bytes were read", authorization, body.read)
		}
	}
	body := new(endless)
	expect(t, g, newRequest(body, "Authorization", "Bearer "+issued.issue("alice", nil)), access.ErrBodyTooLarge.Error())
	if body.read > access.MaxBody+1 {
		t.Errorf("%d bytes were read", body.read)
	}
}

func TestACallerPastTheRateIsRefusedAndNoOtherIs(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, issued := newGate(config.Access{RateLimit: 2})
		alice, hank := "Bearer "+issued.issue("alice", nil), "Bearer "+issued.issue("hank", nil)
		for authorization, name := range map[string]string{alice: "alice", "Bearer inq_unknown": "that token"} {
			for range 20 {
				expect(t, g, newRequest(nil, "Authorization", authorization), name)
			}
			expect(t, g, newRequest(nil, "Authorization", authorization), "too many requests: each caller may make 2 a second")
		}
		expect(t, g, newRequest(nil, "Authorization", hank), "hank")
		time.Sleep(time.Second)
		expect(t, g, newRequest(nil, "Authorization", alice), "alice")
	})
}

func TestFewRequestsAreWorkedOnAtOnceAndSlowClientsHoldUpNobody(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, issued := newGate(config.Access{})
		var working atomic.Int32
		done := make(chan struct{})
		defer close(done)
		handler := g.Identify(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("Reads") == "slowly" {
				_, _ = io.WriteString(w, "the first part")
			} else {
				working.Add(1)
			}
			<-done
		}), func(http.ResponseWriter, *http.Request, error) {})
		ask := func(user string, body io.Reader, reads string, want int32) {
			t.Helper()
			r := newRequest(body, "Authorization", "Bearer "+issued.issue(user, nil), "Reads", reads)
			go handler.ServeHTTP(httptest.NewRecorder(), r)
			if synctest.Wait(); working.Load() != want {
				t.Errorf("after %s's request %d are worked on, want %d", user, working.Load(), want)
			}
		}
		for user := range strings.FieldsSeq("s1 s2 s3") {
			stalled, sender := io.Pipe()
			defer sender.Close()
			ask(user, stalled, "", 0)
			ask(user, nil, "slowly", 0)
		}
		ask("alice", nil, "", 1)
		ask("alice", nil, "", 2)
		ask("alice", nil, "", 2)
		ask("hank", nil, "", 3)
		ask("ada", nil, "", 3)
	})
}

func TestACallerWhoOutrunsTheDaemonIsRefused(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, issued := newGate(config.Access{RateLimit: 50})
		alice, done := "Bearer "+issued.issue("alice", nil), make(chan struct{})
		slow := g.Identify(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { <-done }), nil)
		for range 100 {
			go slow.ServeHTTP(httptest.NewRecorder(), newRequest(nil, "Authorization", alice))
			synctest.Wait()
		}
		expect(t, g, newRequest(nil, "Authorization", alice), "too many requests")
		close(done)
		synctest.Wait()
		expect(t, g, newRequest(nil, "Authorization", alice), "alice")
	})
}
