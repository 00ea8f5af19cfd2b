package web_test

import (
	"cmp"
	"html"
	"log/slog"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"inquest/config"
	"inquest/daemon/mail"
	"inquest/internal/mailtest"
	"inquest/internal/model"
	"inquest/internal/store"
	"inquest/internal/store/storetest"
)

func TestAnAdminDeclaresWhatThePreviewShowed(t *testing.T) {
	s := newSite(t, config.Access{}, "")
	root, form := s.as("root"), "/incidents/declare?cluster=east&cause=filesystem&since=1h&note="+url.QueryEscape(script)
	s.expect(root, form, "name either some nodes, or all nodes")
	_, preview, _ := strings.Cut(s.expect(root, form+"&nodes=n07", "It would claim 2 jobs of 1 user", "9_3"), `id="preview"`)
	confirmed := url.Values{}
	for _, field := range regexp.MustCompile(`type="hidden" name="(\w+)" value="([^"]*)"`).FindAllStringSubmatch(preview, -1) {
		confirmed.Set(field[1], html.UnescapeString(field[2]))
	}
	if code := s.ask(s.as("bob"), "/incidents/declare", confirmed).Code; code != http.StatusForbidden {
		t.Errorf("bob got %d", code)
	}
	s.expect(root, s.ask(root, "/incidents/declare", confirmed).Header().Get("Location"), "Incident 2", "<b>2</b> jobs lost", "&lt;script&gt;", "Dismiss")
}

func TestDrainsShowOnTheirPagesAndAnAdminLiftsAStop(t *testing.T) {
	s := newSite(t, config.Access{}, "")
	storetest.Must(t, storetest.Cluster(t, s.service.Store, "east").Update(t.Context(), func(tx *store.Tx) error {
		_, err := tx.ChangeDrainState(t.Context(), func(state *model.DrainState) {
			state.Enabled, state.Stop = true, &model.DrainStop{At: storetest.Noon, Incident: 1, Detail: "too many"}
		})
		return cmp.Or(err, tx.PutDrains(t.Context(), []model.Drain{{Cluster: "east", Incident: 1, Nodes: "n[01-04]", Status: model.DrainCapped, At: storetest.Noon, UpdatedAt: storetest.Noon}}))
	}))
	root := s.as("root")
	s.expect(root, "/incidents/east/1", "Did not drain n[01-04]")
	s.expect(root, "/actions", "Draining has stopped", "Did not drain n[01-04]")
	s.ask(root, "/actions/reset", url.Values{"cluster": {"east"}})
	s.expect(root, "/actions?cluster=east", "Draining is on")
}

func TestAnAdminMailsTheNoticesAndAUserReadsOnlyTheirOwn(t *testing.T) {
	s, server, settings := newSite(t, config.Access{}, ""), mailtest.Start(t, mailtest.Options{}), config.Default().Mail
	settings.URL, settings.From, settings.Domain = "smtp://"+server.Address, "hpc@example.org", "example.org"
	s.service.Mail = &mail.Service{Config: settings, Rules: s.service.Examiner.Rules, Now: s.service.Now, Log: slog.New(slog.DiscardHandler)}
	const notices = "/incidents/east/1/notices"
	if page := s.expect(s.as("alice"), notices, "alice@example.org"); strings.Contains(page, "bob") || strings.Contains(page, "Mail them") {
		t.Errorf("alice got:\n%s", page)
	}
	root := s.as("root")
	s.expect(root, notices, "bob@example.org", "Mail them")
	s.ask(root, notices, url.Values{})
	if s.expect(root, "/actions", "carol@example.org", "mail-sent"); len(server.Mails()) != 3 {
		t.Errorf("%d mails were sent", len(server.Mails()))
	}
}
