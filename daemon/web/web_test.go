package web_test

import (
	"encoding/csv"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"inquest/config"
	"inquest/daemon/access"
	"inquest/daemon/api"
	"inquest/internal/store/storetest"
)

func TestEveryLinkLeadsToAPageOnWhichTextStaysText(t *testing.T) {
	s := newSite(t, config.Access{}, "")
	pages := s.crawl(s.as("root"), "/", "/search?q="+url.QueryEscape(script), "/search?q=n0", "/jobs?name="+url.QueryEscape(script))
	for target, page := range pages {
		if !strings.Contains(target, ".csv") && strings.Contains(page, "<script>") {
			t.Errorf("%s has a script", target)
		}
	}
	for target, want := range map[string]string{
		"/": "1 open incident", "/jobs": "&lt;script&gt;", "/incidents/east/1": "Switch leaf1", "/nodes/east/n01": "&lt;script&gt;",
		"/jobs/" + s.bobsID: "the system, not this job", "/jobs/9?cluster=east": "2 of 2 attempts", "/?cluster=west": "Nothing is being polled",
	} {
		if !strings.Contains(pages[target], want) {
			t.Errorf("%s lacks %q:\n%s", target, want, pages[target])
		}
	}
}

func TestAnExportHoldsNoFormula(t *testing.T) {
	s := newSite(t, config.Access{}, "")
	rows, err := csv.NewReader(s.ask(s.as("carol"), "/jobs.csv", nil).Body).ReadAll()
	if err != nil || len(rows) != 2 || rows[1][slices.Index(rows[0], "name")] != "'"+formula {
		t.Errorf("got %q, %v", rows, err)
	}
}

func TestNoRouteShowsOneUserAnothersJob(t *testing.T) {
	s := newSite(t, config.Access{}, "")
	alice := s.as("alice")
	pages := s.crawl(alice, "/", "/jobs?all=true", "/search?q=bob", "/search?q=n02")
	targets := []string{"/jobs/" + s.bobsID, "/jobs/2", "/jobs/9", "/jobs?user=bob", "/jobs.csv?user=bob", "/jobs.csv?incident=1", "/search?q=2"}
	filled := strings.NewReplacer("verdicts/{id}", "verdicts/"+s.bobsID, "{id}", "1", "{job}", "2", "{name}", "n02", "{key...}", "x")
	for _, route := range new(api.API).Routes() {
		if route.Method == http.MethodGet {
			targets = append(targets, filled.Replace(route.Path)+"?all=true")
		}
	}
	for _, target := range targets {
		pages[target] = s.ask(alice, target, nil).Body.String()
		if stranger := s.ask(nil, target, nil); stranger.Code != http.StatusUnauthorized {
			t.Errorf("%s gave a stranger %d", target, stranger.Code)
		}
	}
	for target, page := range pages {
		if strings.Contains(page, bobsWork) || strings.Contains(page, s.bobsID) && !strings.Contains(target, s.bobsID) {
			t.Errorf("%s shows bob's job:\n%s", target, page)
		}
	}
	if page := s.ask(s.as("bob"), "/jobs/"+s.bobsID, nil).Body.String(); !strings.Contains(page, bobsWork) {
		t.Errorf("bob cannot see it either:\n%s", page)
	}
}

func TestOnlyAnAdminOnOurOwnPagesChangesAnything(t *testing.T) {
	s := newSite(t, config.Access{}, "")
	root, forged := s.as("root"), s.as("root")
	forged.Set("Sec-Fetch-Site", "cross-site")
	for target, form := range map[string]url.Values{"/incidents/east/1": {"action": {"acknowledge"}, "note": {"on it"}}, "/jobs/" + s.bobsID: {"blame": {"user"}, "note": {"on it"}}} {
		for _, header := range []http.Header{s.as("bob"), forged} {
			if code := s.ask(header, target, form).Code; code != http.StatusForbidden {
				t.Errorf("%s gave %v %d", target, header, code)
			}
		}
		if code := s.ask(root, target, form).Code; code != http.StatusSeeOther || !strings.Contains(s.ask(root, target, nil).Body.String(), "on it") {
			t.Errorf("%s gave root %d, and kept no note", target, code)
		}
	}
}

func TestSigningInLastsUntilTheTokenIsRevoked(t *testing.T) {
	s := newSite(t, config.Access{}, "")
	token := s.issue("alice")
	if code := s.ask(nil, "/signin", url.Values{"token": {"inq_wrong"}}).Code; code != http.StatusUnauthorized {
		t.Errorf("a wrong token gave %d", code)
	}
	var browser http.Header
	for next, want := range map[string]string{"/jobs?all=true": "/jobs?all=true", "//example.org/": "/", "https://example.org/": "/"} {
		answer := s.ask(nil, "/signin", url.Values{"token": {token.Secret}, "next": {next}})
		cookie, _, _ := strings.Cut(answer.Header().Get("Set-Cookie"), ";")
		if browser = (http.Header{"Cookie": {cookie}}); answer.Header().Get("Location") != want {
			t.Errorf("next=%s led to %v", next, answer.Header())
		}
	}
	before := s.ask(browser, "/jobs", nil)
	_, err := s.service.RevokeToken(access.WithCaller(t.Context(), access.Caller{Role: access.Admin}), token.ID)
	storetest.Must(t, err)
	if after := s.ask(browser, "/jobs", nil); before.Code != http.StatusOK || after.Code != http.StatusUnauthorized {
		t.Errorf("got %d, and then %d", before.Code, after.Code)
	}
	if policy := before.Header().Get("Content-Security-Policy"); !strings.Contains(policy, "default-src 'none'") || strings.Contains(policy, "unsafe") {
		t.Errorf("the policy is %q", policy)
	}
}

func TestAProxysHeaderCountsOnlyFromTheProxy(t *testing.T) {
	for address, want := range map[string]int{"192.0.2.1": http.StatusOK, "192.0.2.2": http.StatusUnauthorized} {
		proxy := config.Proxy{Header: "X-Remote-User", Addresses: make([]config.Network, 1)}
		storetest.Must(t, proxy.Addresses[0].UnmarshalText([]byte(address)))
		s := newSite(t, config.Access{Proxy: proxy}, "https://portal.example.org/inquest")
		answer := s.ask(http.Header{"X-Remote-User": {"bob"}}, "/inquest/jobs/"+s.bobsID, nil)
		if answer.Code != want || !strings.Contains(answer.Body.String(), `href="/inquest/static/`) {
			t.Errorf("with the proxy at %s: %d\n%s", address, answer.Code, answer.Body)
		}
	}
}

func TestOneBoxFindsAJobANodeAUserAndAnIncident(t *testing.T) {
	s := newSite(t, config.Access{}, "")
	root := s.as("root")
	for text, want := range map[string]string{
		" 9_3 ": "/jobs/9_3?cluster=east", "n02": "/nodes/east/n02", "bob": "/jobs?cluster=east&user=bob",
		"incident 1": "/incidents/east/1", "leaf2": "/nodes?cluster=east&group=leaf2",
	} {
		if got := s.ask(root, "/search?cluster=east&q="+url.QueryEscape(text), nil).Header().Get("Location"); got != want {
			t.Errorf("%q led to %q", text, got)
		}
	}
}
