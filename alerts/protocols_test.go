package alerts

import (
	"encoding/pem"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/prometheus/client_golang/prometheus/testutil"

	"inquest/config"
	"inquest/internal/golden"
	"inquest/internal/mailtest"
	"inquest/internal/model"
)

func TestWhatAnHTTPStatusMeans(t *testing.T) {
	now := time.Date(2026, 9, 3, 14, 0, 0, 0, time.UTC)
	const refused = -1
	for _, test := range []struct {
		code       int
		retryAfter string
		want       time.Duration
	}{
		{301, "", 0}, {401, "", 0}, {408, "", 0}, {500, "soon", 0}, {503, "-5", 0},
		{429, "120", 2 * time.Minute},
		{503, "Thu, 03 Sep 2026 14:05:00 GMT", 5 * time.Minute},
		{429, "99999999999999", maxRetryAfter},
		{403, "", 0}, {404, "", 0}, {405, "", 0}, {410, "", 0}, {415, "", 0},
		{400, "", refused}, {413, "", refused}, {422, "", refused},
	} {
		err := httpSender{&endpoint{now: func() time.Time { return now }}}.classify(response{code: test.code, retryAfter: test.retryAfter})
		var got time.Duration
		if later, ok := errors.AsType[*retryAfterError](err); ok {
			got = later.wait
		} else if unlessRefused(err) == nil {
			got = refused
		}
		if err == nil || got != test.want {
			t.Errorf("%+v: got %v from %v", test, got, err)
		}
	}
}

func TestA400IsARefusalOnlyIfItBlamesTheMessage(t *testing.T) {
	for _, test := range []struct {
		kind    config.DestinationType
		body    string
		refused bool
	}{
		{config.DestinationSlack, "invalid_payload", true},
		{config.DestinationSlack, "user_not_found", false},
		{config.DestinationSlack, `{"id":"web.incoming_webhook.invalid.app_error"}`, false},
		{config.DestinationSlack, `{"success":false,"error":"error-invalid-channel"}`, false},
		{config.DestinationAlertmanager, `"start time must be before end time"`, true},
		{config.DestinationAlertmanager, "Client sent an HTTP request to an HTTPS server.", false},
		{config.DestinationWebhook, "The plain HTTP request was sent to HTTPS port", false},
		{config.DestinationWebhook, "You're speaking plain HTTP to an SSL-enabled server port.", false},
	} {
		sender := httpSender{&endpoint{Destination: config.Destination{Type: test.kind}, now: time.Now}}
		if err := sender.classify(response{code: 400, body: []byte(test.body)}); err == nil || Refused(err) != test.refused {
			t.Errorf("%+v: got %v", test, err)
		}
	}
}

func TestAlertsWaitForADestinationThatIsGone(t *testing.T) {
	var status, accepted atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if w.WriteHeader(int(status.Load())); status.Load() == http.StatusOK {
			accepted.Add(1)
		}
	}))
	defer server.Close()
	s := siteWithTwoMessages(t)
	c := newAlertDispatcher(s.service, config.Destination{Name: "all", Type: config.DestinationSlack, URL: server.URL}, s.planner.health)
	up := func(code int64) float64 {
		status.Store(code)
		_ = c.sendPending(t.Context()) // the metric tells
		s.wait(time.Minute)
		return testutil.ToFloat64(c.Metrics.up.WithLabelValues("all", "alerts"))
	}
	if got := up(403) + up(404) + up(410); got != 0 || len(s.refusals) != 0 {
		t.Errorf("up %v times, with refusals %v", got, s.refusals)
	}
	if up(200) != 1 || accepted.Load() != 2 {
		t.Errorf("%d messages arrived after the repair", accepted.Load())
	}
}

func TestAMailServerThatRejectsEveryAlertIsDown(t *testing.T) {
	for _, test := range []struct {
		command, reply string
		userMailFails  bool
	}{
		{"MAIL", "553 sender not allowed", false},
		{"RCPT", "554 5.7.1 Relay access denied", false},
		{"RCPT", "550 no such user", true},
		{"DATA", "554 no valid recipients", false},
	} {
		server := mailtest.Start(t, mailtest.Options{Reply: func(command string) string {
			return map[bool]string{true: test.reply}[strings.HasPrefix(command, test.command)]
		}})
		destination := config.Destination{Type: config.DestinationSMTP, URL: "smtp://" + server.Address, From: "inquest@example.org"}
		if err := sendMail(t, destination); err == nil || Refused(err) {
			t.Errorf("%+v: an alert got %v", test, err)
		}
		err := Mailer{Server: destination, Now: time.Now}.Send(t.Context(), Email{To: []string{"ana@example.org"}})
		if err == nil || Refused(err) != test.userMailFails {
			t.Errorf("%+v: a user's mail got %v", test, err)
		}
	}
}

func FuzzRetryAfter(f *testing.F) {
	f.Add("120")
	f.Add("Thu, 03 Sep 2026 14:05:00 GMT")
	f.Fuzz(func(t *testing.T, header string) {
		if got := retryAfter(header, time.Unix(1e9, 0)); got < 0 || got > maxRetryAfter {
			t.Errorf("waits %v", got)
		}
	})
}

func TestAWebhooksURLReachesNoError(t *testing.T) {
	const key = "xoxSECRETsecretSECRET"
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		http.Error(w, "cannot POST "+r.RequestURI, http.StatusNotFound)
	}))
	send := func(address string) {
		t.Setenv("HOOK", address+"/services/"+key)
		l := newClient(config.Destination{Type: config.DestinationSlack, URLEnv: "HOOK"}, time.Now)
		if err := l.send(t.Context(), message{alert: leafAlert(t, "")}); err == nil || strings.Contains(err.Error(), key) {
			t.Errorf("got %v", err)
		}
	}
	send(server.URL)
	send("http://%zz")
	server.Close()
	send(server.URL)
}

func FuzzSlackText(f *testing.F) {
	f.Add("<!channel> @all ``` [x](http://y)", 1)
	f.Add("<&>", 900)
	f.Fuzz(func(t *testing.T, text string, times int) {
		text = strings.Repeat(text, min(max(times, 1), 1000))
		alert := model.Alert{Title: text, Summary: text, Nodes: text, Advice: []model.Advice{{Text: "Look.", Command: text}}}
		alert.Evidence = slices.Repeat([]model.Evidence{{Node: text, File: text, Text: clip(text, maxLine)}}, maxEvidence)
		got := slackText(&alert, time.UTC)
		bare := strings.ReplaceAll(got, "@\u200b", "")
		if strings.ContainsAny(bare, "<>@") || strings.Contains(got, "](") || strings.Count(got, "```") != 2 {
			t.Errorf("not inert:\n%s", got)
		}
		if shown := strings.NewReplacer("&amp;", "&", "&lt;", "<", "&gt;", ">").Replace(got); utf8.RuneCountInString(shown) > maxSlackText {
			t.Errorf("%d characters", utf8.RuneCountInString(shown))
		}
	})
}

func TestAlertmanagerIsNeverSentAnEndBeforeAStart(t *testing.T) {
	alert := leafAlert(t, "")
	sender := &alertmanagerSender{httpSender{&endpoint{now: func() time.Time { return alert.Since.Add(-time.Minute) }}}}
	alert.Status, alert.ResolvedAt = model.AlertResolved, &alert.Since // by a clock that is ahead of ours
	if got := sender.postable(alert); got.EndsAt.Before(got.StartsAt) || got.EndsAt.After(sender.now()) {
		t.Errorf("from %v to %v", got.StartsAt, got.EndsAt)
	}
}

func sendMail(t *testing.T, destination config.Destination) error {
	destination.Type, destination.From = config.DestinationSMTP, "Inquest <inquest@example.org>"
	destination.To = []string{"gone@example.org", "Ops <ops@example.org>"}
	return newClient(destination, time.Now).send(t.Context(), message{alert: leafAlert(t, "")})
}

func TestWhatARecipientsReplyMeans(t *testing.T) {
	for reply, refused := range map[string]bool{"550 no such user": true, "450 greylisted": false, "530 log in first": false} {
		server := mailtest.Start(t, mailtest.Options{Reply: func(command string) string {
			return map[bool]string{true: reply}[strings.Contains(command, "gone@")]
		}})
		err := sendMail(t, config.Destination{URL: "smtp://" + server.Address})
		if err == nil || (unlessRefused(err) == nil) != refused || !strings.Contains(err.Error(), "gone@example.org") {
			t.Errorf("%s: got %v", reply, err)
		}
		// A dead address costs the others nothing; a retry must not send them a second mail.
		if mails := server.Mails(); (len(mails) == 1) != refused || refused && !slices.Equal(mails[0].To, []string{"ops@example.org"}) {
			t.Errorf("%s: got %+v", reply, mails)
		}
	}
}

func TestTLS(t *testing.T) {
	web := httptest.NewTLSServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer web.Close()
	ca := filepath.Join(t.TempDir(), "ca.pem")
	if err := os.WriteFile(ca, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: web.Certificate().Raw}), 0o600); err != nil {
		t.Fatal(err)
	}
	hook := newClient(config.Destination{Type: config.DestinationWebhook, URL: web.URL, CAFile: ca}, time.Now)
	if err := hook.send(t.Context(), message{alert: leafAlert(t, "")}); err != nil {
		t.Errorf("https: %v", err)
	}

	for _, scheme := range []string{"smtp", "smtps"} {
		server := mailtest.Start(t, mailtest.Options{TLS: web.TLS, Implicit: scheme == "smtps"})
		destination := config.Destination{URL: scheme + "://" + server.Address, StartTLS: config.UseRequired}
		if err := sendMail(t, destination); err == nil || !strings.Contains(err.Error(), "certificate") {
			t.Errorf("%s with an unknown authority: %v", scheme, err)
		}
		destination.CAFile = ca
		if err := sendMail(t, destination); err != nil || !server.Mails()[0].Encrypted {
			t.Errorf("%s: %v", scheme, err)
		}
	}
	plain := mailtest.Start(t, mailtest.Options{})
	if err := sendMail(t, config.Destination{URL: "smtp://" + plain.Address, StartTLS: config.UseRequired}); err == nil {
		t.Error("a mail went in the clear")
	}
}

func TestTheSubjectsArePromised(t *testing.T) {
	subjects := []string{natsSubject(message{verdict: &model.VerdictMessage{Verdict: model.Verdict{Cluster: "lab"}}})}
	for _, kind := range model.AlertKinds() {
		subjects = append(subjects, natsSubject(message{alert: &model.Alert{Cluster: "lab", Labels: model.Labels{Kind: kind}}}))
	}
	golden.Check(t, "subjects.txt", strings.Join(subjects, "\n")+"\n")
}
