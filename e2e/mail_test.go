//go:build e2e

package e2e

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"inquest/e2e/rig"
	"inquest/internal/model"
)

func (l *outageLab) checkNotices(incident model.IncidentID) {
	id := fmt.Sprint(incident)
	own := rig.MustDecode[model.Notice](l.t, l.daemon.InquestAs("bob", "incidents", "notify", id, "--json"))
	if len(own) != 1 || own[0].User != "bob" || l.daemon.InquestAs("bob", "incidents", "notify", id, "--send").Code != 1 || len(l.smtp.Mails()) != 0 {
		l.t.Errorf("bob sees %+v, and %d mails were sent", own, len(l.smtp.Mails()))
	}
	l.mustInquest("incidents", "notify", id, "--send")
	l.mustInquest("incidents", "notify", id, "--send")
	var got []string
	for _, mail := range l.smtp.Mails() {
		if got = append(got, mail.To...); !strings.Contains(mail.Body, "not your fault") {
			l.t.Errorf("a notice says:\n%s", mail.Body)
		}
	}
	if slices.Sort(got); strings.Join(got, " ") != "alice@example.org bob@example.org carol@example.org" {
		l.t.Errorf("notices went to %q", got)
	}
}

func (l *outageLab) checkMailProg() {
	const line, script = "libplans.so.2", "echo './solve: error while loading shared libraries: libplans.so.2: cannot open shared object file: No such file or directory'; exit 127"
	before := len(l.smtp.Mails())
	l.Submit("alice", script, "--mem=50", "--mail-type=BEGIN,FAIL")
	l.Submit("bob", script, "--mem=50", "--mail-type=FAIL", "--mail-user=boss@example.com")
	l.Submit("carol", script, "--mem=50", "--mail-type=FAIL,ARRAY_TASKS", "--array=1-4")
	l.Submit("carol", `exit $((SLURM_ARRAY_TASK_ID % 2))`, "--mem=50", "--mail-type=FAIL", "--array=1-4", "--mail-user=lab@example.com")
	want := map[string]string{
		"alice@example.org": line, "boss@example.com": "environment", "carol@example.org": "4 attempts, of which 4 failed", "lab@example.com": "4 attempts, of which 2 failed",
	}
	rig.Eventually(l.t, "a mail for each", func() error {
		return map[bool]error{true: fmt.Errorf("%s", l.mustInquest("mail", "list"))}[len(l.smtp.Mails()) < before+len(want)]
	})
	for _, mail := range l.smtp.Mails()[before:] {
		to := mail.To[0]
		if want[to] == "" || !strings.Contains(mail.Body, want[to]) || to == "boss@example.com" && strings.Contains(mail.Body, "libplans") {
			l.t.Errorf("the mail to %s, %q, says:\n%s", to, mail.Subject, mail.Body)
		}
		delete(want, to)
	}
	socket := filepath.Join(l.dir, "socket")
	if result := l.As("bob").Inquest("--socket", socket, "mail", "-s", "hello", "alice"); result.Code != 1 || !strings.Contains(result.Stderr, "only admins") {
		l.t.Errorf("bob handing over a mail: %+v", result)
	}

	l.daemon.Stop()
	l.Submit("bob", "false", "--mem=50", "--mail-type=FAIL")
	rig.Eventually(l.t, "the earlier program to get the rest", func() error {
		lines := strings.Split(strings.TrimSpace(l.read("chained")), "\n")
		if len(lines) != 2 || !strings.Contains(lines[0], " Began") || !strings.HasPrefix(lines[1], "bob: ") {
			return fmt.Errorf("it got %q", lines)
		}
		return nil
	})
}
