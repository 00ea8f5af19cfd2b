package mail

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"inquest/internal/golden"
	"inquest/internal/model"
	"inquest/internal/store/storetest"
)

func (s *site) sendNotices(incident *model.Incident) (statuses string) {
	s.t.Helper()
	storetest.Must(s.t, s.QueueNotices(s.t.Context(), s.cluster, incident, true))
	s.wait(0)
	notices, err := s.Notices(s.t.Context(), s.cluster, incident)
	storetest.Must(s.t, err)
	for _, notice := range notices {
		statuses += notice.User + ":" + string(notice.Status) + " "
	}
	return strings.TrimSpace(statuses)
}

func TestWhatANoticeSays(t *testing.T) {
	s := newSite(t, "")
	notices, err := s.Notices(t.Context(), s.cluster, s.incident(1, nil, "ana", "ben", "ana"))
	storetest.Must(t, err)
	s.wait(time.Hour)
	if s.expect(); len(notices) != 2 || notices[0].Status != model.MailUnsent {
		t.Fatalf("got %+v", notices)
	}
	golden.Check(t, "notice.txt", notices[0].Subject+"\n\n"+notices[0].Body)
}

func TestEachOwnerIsMailedOnce(t *testing.T) {
	s := newSite(t, "")
	if got := s.sendNotices(s.incident(1, nil, "ana", "gone", "ana")); got != "ana:sent gone:failed" {
		t.Error(got)
	}
	s.expect("ana")
	s.sendNotices(s.incident(1, nil, "ana", "gone", "ana", "ben"))
	s.expect("ben")

	s.incident(1, func(i *model.Incident) { i.Status, i.MergedInto = model.IncidentWithdrawn, new(model.IncidentID(2)) })
	s.sendNotices(s.incident(2, nil, "ana", "cy"))
	s.expect("cy")
}

func TestANoticeWaitsForTheServerAndThenExpires(t *testing.T) {
	s := newSite(t, "expire: 2h")
	s.down.Store(true)
	first := s.incident(1, nil, "ana")
	s.sendNotices(first)
	s.wait(90 * time.Minute)
	s.sendNotices(s.incident(2, nil, "ben"))
	s.down.Store(false)
	s.wait(time.Hour)
	s.expect("ben")
	if notices, _ := s.Notices(t.Context(), s.cluster, first); notices[0].Status != model.MailExpired || !strings.Contains(notices[0].Problem, "421") {
		t.Errorf("got %+v", notices[0])
	}
	s.sendNotices(first)
	s.expect("ana")
}

func TestAutomaticNoticesGoOutOnlyForCertainAndNewIncidents(t *testing.T) {
	s := newSite(t, "notices: {automatic: true}")
	s.incident(1, nil, "ana", "ben")
	s.incident(2, func(i *model.Incident) { i.Status, i.ResolvedAt = model.IncidentResolved, &s.now }, "cy", "di")
	s.incident(3, func(i *model.Incident) { i.Confidence = model.ConfidenceMedium }, "ed", "fay")
	s.incident(4, func(i *model.Incident) { i.AccountCount = 1 }, "ed", "fay")
	s.incident(5, func(i *model.Incident) { i.DetectedAt = s.now.Add(-time.Minute) }, "ed", "fay")
	s.wait(time.Minute)
	s.expect("cy", "di")
	s.wait(time.Hour)
	s.expect("ana", "ben")
	s.Worker = &Worker{Service: s.Service}
	s.wait(time.Hour)
	s.expect()
}

func TestANoticeDoesNotQuoteTheErrorThatNamesItsIncident(t *testing.T) {
	s := newSite(t, "")
	s.sendNotices(s.incident(1, func(i *model.Incident) { i.Signature, i.Name, i.Summary = privateLine, privateLine, privateLine }, "ana"))
	if mail := s.expect("ana")[0]; strings.Contains(mail.Subject+mail.Body, "merger") {
		t.Error(mail.Body)
	}
}

func TestASitesTemplate(t *testing.T) {
	path := filepath.Join(t.TempDir(), "notice.txt")
	for text, problem := range map[string]string{
		"Hello":                      "notice.txt:1: the first line",
		"Subject: x\n\n{{.Account}}": "notice.txt:3",
		"Subject: x\n{{if}}":         "notice.txt:2",
	} {
		storetest.Must(t, os.WriteFile(path, []byte(text), 0o600))
		if _, err := LoadTemplate(path, time.UTC); err == nil || !strings.Contains(err.Error(), problem) {
			t.Errorf("%q: got %v", text, err)
		}
	}
	storetest.Must(t, os.WriteFile(path, []byte("\ufeffsubject: Störung {{.Incident.ID}}\r\n\r\nHallo {{.User}}\r\n"), 0o600))
	s := newSite(t, "notices: {template: "+path+"}")
	s.sendNotices(s.incident(1, nil, "ana"))
	if mail := s.expect("ana")[0]; mail.Subject != "Störung 1" || strings.TrimSpace(mail.Body) != "Hallo ana" {
		t.Errorf("got %+v", mail)
	}
}
