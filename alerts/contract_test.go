package alerts

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"inquest/config"
	"inquest/internal/model"
)

// fakeServers holds, for each type of destination, what starts its fake and points
// the destination at it. It returns what lists the messages accepted.
func fakeServers() map[config.DestinationType]func(*testing.T, *fake) func() []received {
	return map[config.DestinationType]func(*testing.T, *fake) func() []received{
		config.DestinationNATS:         startNATS,
		config.DestinationAlertmanager: startHTTP,
		config.DestinationSlack:        startHTTP,
		config.DestinationWebhook:      startHTTP,
		config.DestinationSMTP:         startSMTP,
	}
}

// contractTest is one destination, its fake, and an alert to send.
type contractTest struct {
	*fake
	*testing.T
	accepted func() []received
	alert    *model.Alert
}

func (r *contractTest) open() *client {
	l := newClient(r.destination, time.Now)
	r.Cleanup(l.sender.close)
	return l
}

func (r *contractTest) mustSend(l *client) received {
	r.Helper()
	if err := l.send(r.Context(), message{alert: r.alert}); err != nil {
		r.Fatal(err)
	}
	all := r.accepted()
	if len(all) == 0 {
		r.Fatal("nothing arrived")
	}
	return all[len(all)-1]
}

// TestContract is what every destination must do.
func TestContract(t *testing.T) {
	clauses := map[string]func(*contractTest){
		"says what matters":              saysWhatMatters,
		"separates failure from refusal": separatesFailureFromRefusal,
		"ends with its context":          endsWithItsContext,
		"keeps hostile text inert":       keepsHostileTextInert,
		"keeps its secrets":              keepsItsSecrets,
		"takes the largest alert":        takesTheLargestAlert,
		"is checked without sending":     isCheckedWithoutSending,
	}
	for _, kind := range config.DestinationTypes() {
		for name, clause := range clauses {
			t.Run(string(kind)+"/"+name, func(t *testing.T) {
				t.Parallel()
				start := fakeServers()[kind]
				if start == nil {
					t.Fatal("this type has no fake")
				}
				f := &fake{destination: config.Destination{Type: kind}}
				clause(&contractTest{fake: f, T: t, accepted: start(t, f), alert: leafAlert(t, "")})
			})
		}
	}
}

func saysWhatMatters(r *contractTest) {
	got := r.mustSend(r.open()).content
	for _, want := range []string{r.alert.Key, r.alert.Title, "critical", r.alert.URL, r.alert.Advice[0].Command, "interface is down"} {
		if !strings.Contains(got, want) {
			r.Errorf("%q is not in\n%s", want, got)
		}
	}
}

func separatesFailureFromRefusal(r *contractTest) {
	l := r.open()
	for m, want := range map[behaviour]bool{busy: false, refusing: true} {
		r.set(m)
		err := l.send(r.Context(), message{alert: r.alert})
		if _, refused := errors.AsType[*refusedError](err); err == nil || refused != want {
			r.Errorf("got %v; refused is %v", err, refused)
		}
	}
	r.set(accepting)
	if r.mustSend(l); len(r.accepted()) != 1 {
		r.Errorf("%d messages arrived", len(r.accepted()))
	}
}

func endsWithItsContext(r *contractTest) {
	r.set(hanging)
	r.destination.Timeout = config.Duration(time.Hour)
	ctx, cancel := context.WithTimeout(r.Context(), 50*time.Millisecond)
	defer cancel()
	if err := r.open().send(ctx, message{alert: r.alert}); unlessRefused(err) == nil {
		r.Errorf("got %v, want a failure that is tried again", err)
	}
}

func keepsHostileTextInert(r *contractTest) {
	const hostile = "x\r\nBcc: eve@example.org\r\n\r\n.\r\n<!channel> @here <@U1> ``` \x1b[2J \xff"
	s := newSite(r.T, "")
	s.service.Cluster = "a.b > *"
	s.restart()
	s.drain("n1", hostile)
	s.wait(time.Minute)
	r.alert = s.last()

	got := r.mustSend(r.open())
	if strings.Contains(got.envelope, "eve@") || strings.Contains(got.envelope, "a.b >") {
		r.Errorf("it steers the message: %s", got.envelope)
	}
	forbidden := []string{"\nBcc:", "\x1b", `\u001b`, "\xff"}
	if r.destination.Type == config.DestinationSlack || r.destination.Type == config.DestinationAlertmanager {
		forbidden = append(forbidden, "<!channel", `\u003c!channel`, "@here", "@U1")
	}
	for _, text := range forbidden {
		if strings.Contains(got.content, text) {
			r.Errorf("%q is in\n%s", text, got.content)
		}
	}
	if !strings.Contains(got.content, "Bcc: eve") {
		r.Errorf("the reason is not in\n%s", got.content)
	}
}

func keepsItsSecrets(r *contractTest) {
	r.destination.User, r.destination.PasswordFile = "inquest", filepath.Join(r.TempDir(), "password")
	l := r.open()
	if err := l.send(r.Context(), message{alert: r.alert}); unlessRefused(err) == nil || !strings.Contains(err.Error(), "password_file") {
		r.Errorf("without the file: %v", err)
	}
	if err := os.WriteFile(r.destination.PasswordFile, []byte("correct-horse\r\n"), 0o600); err != nil {
		r.Fatal(err)
	}
	if login := r.mustSend(l).login; !strings.Contains(l.redact(errors.New(login)).Error(), "[secret]") {
		r.Errorf("the password was not used: %s", login)
	}
	r.set(busy)
	err := l.send(r.Context(), message{alert: r.alert})
	if err == nil || !strings.Contains(err.Error(), "[secret]") || strings.Contains(err.Error(), "horse") {
		r.Errorf("a server that repeats the password gave: %v", err)
	}
}

func takesTheLargestAlert(r *contractTest) {
	s := newSite(r.T, "")
	s.detect(1, model.IncidentSwitch, strings.Repeat("<", 5000), "n"+strings.Repeat("1,n3,n5,n", 2000)+"7")
	s.amend(1, func(i *model.Incident) {
		for range 100 {
			i.Evidence = append(i.Evidence, model.Evidence{Node: i.Nodes, Text: strings.Repeat("é&", 5000)})
		}
	})
	s.wait(0)
	r.alert = s.last()
	if got := r.mustSend(r.open()).content; !strings.Contains(got, r.alert.URL) {
		r.Errorf("the link was cut off")
	}
}

func isCheckedWithoutSending(r *contractTest) {
	checker := Checker{Cluster: "lab", Destinations: []config.Destination{r.destination}}
	if got := checker.Check(r.Context()); got[0].Status != model.CheckOK || len(r.accepted()) != 0 {
		r.Errorf("got %+v, and %d messages", got, len(r.accepted()))
	}
	checker.Send = true
	if got := checker.Check(r.Context()); got[0].Status != model.CheckOK || len(r.accepted()) != 1 {
		r.Errorf("with Send: got %+v, and %d messages", got, len(r.accepted()))
	}
	r.set(refusing)
	if got := checker.Check(r.Context()); got[0].Status != model.CheckFailed || got[0].Fix == "" {
		r.Errorf("refused: got %+v", got)
	}
}
