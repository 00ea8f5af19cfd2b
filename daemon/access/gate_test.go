package access_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"inquest/config"
	"inquest/daemon/access"
	"inquest/internal/accounts"
	"inquest/internal/command"
	"inquest/internal/model"
)

var noon = time.Date(2026, 9, 3, 12, 0, 0, 0, time.UTC)

// host stands in for getent, id and MUNGE. Its users are alice, hank of the helpdesk and ada, an admin.
// Every credential that it makes is alice's.
type host struct{ payload string }

func (h *host) Run(_ context.Context, call command.Call, read func(io.Reader) error) (string, error) {
	answers := map[string]string{
		"getent passwd -- alice": "alice:x:71001:100::/home/alice", "getent passwd -- 71001": "alice:x:71001:100::/home/alice", "id -G -- alice": "100",
		"getent passwd -- hank": "hank:x:71002:100::/home/hank", "id -G -- hank": "100 200",
		"getent passwd -- ada": "ada:x:71003:100::/home/ada", "id -G -- ada": "100 300",
		"getent passwd -- root": "root:x:0:0::/root", "getent passwd -- 0": "root:x:0:0::/root", "id -G -- root": "0",
		"getent group -- help": "help:x:200:", "getent group -- ops": "ops:x:300:",
		"munge --ttl=120": "MUNGE:made:", "unmunge --keys=UID": "UID: alice (71001)\n\n" + h.payload,
	}
	if call.Program == "munge" {
		h.payload = string(call.Stdin)
	}
	answer, known := answers[call.Program+" "+strings.Join(call.Args, " ")]
	switch {
	case !known:
		return "", &command.ExitError{Program: call.Program, Status: 2}
	case string(call.Stdin) == "MUNGE:replayed:":
		return "", &command.ExitError{Program: call.Program, Status: 17}
	}
	return "", read(strings.NewReader(answer))
}

type tokens map[string]*model.Token

func (t tokens) TokenByHash(_ context.Context, hash []byte) (*model.Token, error) {
	return t[string(hash)], nil
}

func (t tokens) issue(user string, expires *time.Time) string {
	secret, hash, _ := access.NewSecret()
	t[string(hash)] = &model.Token{User: user, ExpiresAt: expires}
	return secret
}

func newGate(settings config.Access) (*access.Gate, tokens) {
	settings.AdminGroup, settings.HelpdeskGroup = "ops", "help"
	runner, issued := new(host), tokens{}
	return &access.Gate{
		Config: settings, Accounts: accounts.NewDirectory(runner), Tokens: issued, MUNGE: access.NewMUNGE(config.MUNGE{Enabled: true}, runner),
		Now: func() time.Time { return noon }, Log: slog.New(slog.DiscardHandler),
	}, issued
}

// echo answers with the caller's name and role, or with the error that turned them away.
func echo(g *access.Gate) http.Handler {
	return g.Identify(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		caller := access.CallerOf(r.Context())
		fmt.Fprint(w, strings.TrimSpace(caller.Name+" "+caller.Role.String()))
	}), func(w http.ResponseWriter, _ *http.Request, err error) { fmt.Fprint(w, err) })
}

// newRequest comes from 192.0.2.1. Its headers are pairs of name and value.
func newRequest(body io.Reader, headers ...string) *http.Request {
	r := httptest.NewRequest(http.MethodPost, "/api/v1/silences", body)
	for i := 0; i < len(headers); i += 2 {
		r.Header.Add(headers[i], headers[i+1])
	}
	return r
}

func expect(t *testing.T, g *access.Gate, r *http.Request, want string) {
	t.Helper()
	answer := httptest.NewRecorder()
	if echo(g).ServeHTTP(answer, r); !strings.HasPrefix(answer.Body.String(), want) {
		t.Errorf("%v gave %q, want %q", r.Header, answer.Body, want)
	}
}

func TestATokenHasItsUsersRole(t *testing.T) {
	g, issued := newGate(config.Access{})
	for secret, want := range map[string]string{
		issued.issue("alice", nil): "alice user", issued.issue("hank", nil): "hank helpdesk", issued.issue("ada", nil): "ada admin",
		issued.issue("root", nil): "root admin", issued.issue("visitor", nil): "visitor user", issued.issue("0", nil): "0 user",
		issued.issue("ada", new(noon.Add(-time.Second))): "that token expired", "inq_unknown": "that token is not known",
	} {
		expect(t, g, newRequest(nil, "Authorization", "bearer "+secret), want)
	}
}

func TestACookieWhoseTokenIsGoneIsIgnored(t *testing.T) {
	g, issued := newGate(config.Access{})
	for secret, want := range map[string]string{issued.issue("hank", nil): "hank helpdesk", "inq_unknown": "anonymous"} {
		r := newRequest(nil)
		r.AddCookie(access.Cookie(secret, "/", false))
		expect(t, g, r, want)
	}
}

func TestTheAnonymousRoleIsTheLeastThatAnyoneHas(t *testing.T) {
	g, issued := newGate(config.Access{Anonymous: config.AnonymousHelpdesk})
	expect(t, g, newRequest(nil), "a guest helpdesk")
	expect(t, g, newRequest(nil, "Authorization", "Bearer "+issued.issue("alice", nil)), "alice helpdesk")
	expect(t, g, newRequest(nil, "Authorization", "Bearer "+issued.issue("ada", nil)), "ada admin")
}

func TestOnlyTheProxyCanNameAUser(t *testing.T) {
	proxy := config.Proxy{Header: "X-User", Addresses: make([]config.Network, 1)}
	if err := proxy.Addresses[0].UnmarshalText([]byte("192.0.2.1")); err != nil {
		t.Fatal(err)
	}
	g, _ := newGate(config.Access{Proxy: proxy})
	expect(t, g, newRequest(nil, "X-User", "ada", "Authorization", "Bearer the-proxys-own"), "ada admin")
	expect(t, g, newRequest(nil, "X-User", "ada", "X-User", "alice"), "the proxy named several users")
	other := newRequest(nil, "X-User", "ada")
	other.RemoteAddr = "192.0.2.2:1234"
	expect(t, g, other, "anonymous")
}

func TestAMUNGECredentialHoldsForOneRequest(t *testing.T) {
	g, _ := newGate(config.Access{})
	signed := newRequest(strings.NewReader("body"))
	if err := g.MUNGE.Sign(signed); err != nil {
		t.Fatal(err)
	}
	credential := signed.Header.Get("Authorization")
	expect(t, g, signed, "alice user")
	expect(t, g, newRequest(strings.NewReader("another"), "Authorization", credential), "the MUNGE credential was made for another request")
	elsewhere := newRequest(strings.NewReader("body"), "Authorization", credential)
	elsewhere.URL.RawQuery = "cluster=west"
	expect(t, g, elsewhere, "the MUNGE credential was made for another request")
	expect(t, g, newRequest(nil, "Authorization", "MUNGE MUNGE:replayed:"), "the MUNGE credential has been used before")
	expect(t, g, newRequest(nil, "Authorization", "MUNGE --help"), "that is not a MUNGE credential")
}

func TestTheKernelNamesALocalCallerButNotAForwardedOne(t *testing.T) {
	dir, err := os.MkdirTemp("", "access") // short enough for a socket
	if err != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(dir)
	g, _ := newGate(config.Access{})
	server := httptest.NewUnstartedServer(echo(g))
	server.Listener.Close()
	if server.Listener, err = net.Listen("unix", filepath.Join(dir, "socket")); err != nil {
		t.Fatal(err)
	}
	server.Config.ConnContext = access.ConnContext
	server.Start()
	defer server.Close()
	transport := &http.Transport{DialContext: func(context.Context, string, string) (net.Conn, error) {
		return net.Dial("unix", server.Listener.Addr().String())
	}}
	for header, want := range map[string]string{"Accept": " admin", "X-Forwarded-For": "anonymous"} {
		r, _ := http.NewRequest(http.MethodGet, "http://localhost/", nil)
		r.Header.Set(header, "192.0.2.9")
		response, err := transport.RoundTrip(r)
		if err != nil {
			t.Fatal(err)
		}
		text, err := io.ReadAll(response.Body)
		if err = errors.Join(err, response.Body.Close()); err != nil || !strings.HasSuffix(string(text), want) {
			t.Errorf("with %s: %q, %v", header, text, err)
		}
	}
}

func TestWhoSeesWhoseJobs(t *testing.T) {
	for _, c := range []struct {
		caller access.Caller
		user   string
		want   bool
	}{
		{access.Caller{Name: "alice", Role: access.User}, "alice", true}, {access.Caller{Name: "alice", Role: access.User}, "bob", false},
		{access.Caller{Role: access.User}, "", false}, {access.Caller{Name: "alice"}, "alice", false}, {access.Caller{Role: access.Helpdesk}, "bob", true},
	} {
		if c.caller.Sees(c.user) != c.want {
			t.Errorf("%+v sees %q: want %t", c.caller, c.user, c.want)
		}
	}
}
