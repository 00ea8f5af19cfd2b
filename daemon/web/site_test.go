package web_test

import (
	"cmp"
	"fmt"
	"html"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"inquest/config"
	"inquest/daemon/access"
	"inquest/daemon/pipeline"
	"inquest/daemon/query"
	"inquest/daemon/sim/simtest"
	"inquest/daemon/web"
	"inquest/internal/accounts"
	"inquest/internal/command"
	"inquest/internal/model"
	"inquest/internal/store/storetest"
)

const (
	script  = `<script>alert("x")</script>`
	formula = "=cmd()"
	// bobsWork is in every field of bob's jobs that he chooses.
	bobsWork = "classified"
)

// site serves two clusters. In east, leaf1 went down under jobs 1 to 3 of alice, bob and carol,
// and array 9 is bob's.
type site struct {
	t       *testing.T
	service *query.Service
	options web.Options
	handler http.Handler
	bobsID  string
}

func newSite(t *testing.T, settings config.Access, externalURL string) *site {
	t.Helper()
	rules, err := simtest.Rules()
	storetest.Must(t, err)
	now := func() time.Time { return storetest.Noon.Add(30 * time.Minute) }
	s := &site{t: t, service: &query.Service{Store: storetest.Open(t, storetest.Location(t), now), Examiner: &pipeline.Examiner{Rules: rules}, Now: now}}
	storetest.Cluster(t, s.service.Store, "west")

	facts := model.Facts{Topology: &model.Topology{Switches: []model.Switch{{Name: "leaf1", Nodes: "n[01-04]"}, {Name: "leaf2", Nodes: "n[05-08]"}}}}
	for i, job := range [][2]string{{"alice", script}, {"bob", bobsWork}, {"carol", formula}, {"bob", bobsWork}, {"bob", bobsWork}} {
		a := storetest.Failed("east", int64(i+1), storetest.Noon)
		a.User, a.Name, a.Account, a.Output.Files = model.Actor{Name: job[0]}, job[1], job[1], []string{"/home/" + job[1]}
		if a.Nodes = fmt.Sprintf("n%02d", i+1); i < 3 {
			a.State, a.Ending = "NODE_FAIL", model.EndingNodeLost
		} else {
			a.Job, a.Family, a.Nodes = fmt.Sprint("9_", i), 9, "n07"
		}
		facts.Attempts = append(facts.Attempts, a)
	}
	for i := range 4 {
		facts.NodeEvents = append(facts.NodeEvents, model.NodeEvent{
			Node: fmt.Sprintf("n%02d", i+1), Start: storetest.Noon, Availability: model.NodeDown, Class: model.ReasonNotResponding, Reason: script,
		})
	}
	s.bobsID = facts.Attempts[1].ID.String()
	s.add(facts)

	log := slog.New(slog.DiscardHandler)
	gate := &access.Gate{Config: settings, Accounts: accounts.NewDirectory(command.System{}), Tokens: s.service.Store, Now: now, Log: log}
	s.serve(func(o *web.Options) {
		*o = web.Options{Service: s.service, Gate: gate, ExternalURL: externalURL, Zone: time.UTC, Log: log}
	})
	return s
}

// serve changes the options of the pages.
func (s *site) serve(change func(*web.Options)) {
	var err error
	change(&s.options)
	s.handler, err = web.New(s.options)
	storetest.Must(s.t, err)
}

func (s *site) add(facts model.Facts) { s.addTo("east", facts) }

func (s *site) addTo(cluster string, facts model.Facts) {
	s.t.Helper()
	p := pipeline.New(storetest.Cluster(s.t, s.service.Store, cluster), pipeline.Options{Examiner: s.service.Examiner, Now: s.service.Now})
	_, err := p.Ingest(s.t.Context(), "test", facts)
	storetest.Must(s.t, cmp.Or(err, p.Drain(s.t.Context())))
}

// expect returns a page, which must hold some texts.
func (s *site) expect(header http.Header, target string, texts ...string) string {
	s.t.Helper()
	page := s.ask(header, target, nil).Body.String()
	for _, text := range texts {
		if !strings.Contains(page, text) {
			s.t.Errorf("%s lacks %q:\n%s", target, text, page)
		}
	}
	return page
}

func (s *site) issue(user string) query.IssuedToken {
	s.t.Helper()
	token, err := s.service.IssueToken(access.WithCaller(s.t.Context(), access.Caller{Name: "root", Role: access.Admin}), query.TokenRequest{User: user})
	storetest.Must(s.t, err)
	return token
}

func (s *site) as(user string) http.Header {
	return http.Header{"Authorization": {"Bearer " + s.issue(user).Secret}}
}

// ask posts the form, if there is one. The request comes from 192.0.2.1.
func (s *site) ask(header http.Header, target string, form url.Values) *httptest.ResponseRecorder {
	r := httptest.NewRequest(http.MethodGet, target, strings.NewReader(form.Encode()))
	if header != nil {
		r.Header = header.Clone()
	}
	if form != nil {
		r.Method = http.MethodPost
		r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	}
	answer := httptest.NewRecorder()
	s.handler.ServeHTTP(answer, r)
	return answer
}

var href = regexp.MustCompile(`(?:href|src)="([^"#]+)`)

// crawl follows every link from some pages, and returns each page's text.
func (s *site) crawl(header http.Header, queue ...string) map[string]string {
	s.t.Helper()
	pages := map[string]string{}
	for ; len(queue) > 0; queue = queue[1:] {
		target := queue[0]
		if _, seen := pages[target]; seen {
			continue
		}
		answer := s.ask(header, target, nil)
		switch pages[target] = answer.Body.String(); answer.Code {
		case http.StatusOK:
		case http.StatusSeeOther:
			queue = append(queue, answer.Header().Get("Location"))
		default:
			s.t.Errorf("%s: %d\n%s", target, answer.Code, answer.Body)
		}
		for _, link := range href.FindAllStringSubmatch(pages[target], -1) {
			if to := html.UnescapeString(link[1]); !strings.HasPrefix(to, "/") {
				s.t.Errorf("%s leads outside, to %s", target, to)
			} else if !strings.Contains(to, "since=") { // the chart's bars are all alike
				queue = append(queue, to)
			}
		}
	}
	return pages
}
