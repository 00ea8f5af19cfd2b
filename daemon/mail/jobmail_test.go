package mail

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"inquest/internal/model"
	"inquest/internal/store/storetest"
)

func (s *site) handOver(job, recipient string) {
	s.t.Helper()
	storetest.Must(s.t, s.Accept(s.t.Context(), s.cluster, model.JobMail{Job: job, Failed: true, Subject: job + " Failed\r\nBcc: eve", Recipient: recipient}))
}

func TestAMailWaitsForItsVerdictAndQuotesOutputOnlyToTheOwner(t *testing.T) {
	s := newSite(t, "")
	s.handOver("5", "ana,ben, ana@example.com")
	s.wait(10 * time.Second)
	s.expect()
	s.fail(5, "5", "ana")
	s.wait(10 * time.Second)
	for _, mail := range s.expect("ana", "ben", "ana@example.com") {
		own := mail.To[0] == "ana@example.org"
		if strings.Contains(mail.Body, "merger") != own || !strings.Contains(mail.Body, "app-error") || mail.Header.Get("Bcc") != "" {
			t.Errorf("to %s: %v\n%s", mail.To, mail.Header, mail.Body)
		}
	}
	s.wait(time.Hour)
	s.expect()
}

func TestAMailNeverHoldsTheVerdictOfAnEarlierJobWithItsID(t *testing.T) {
	s := newSite(t, "")
	s.fail(5, "5", "ben")
	s.wait(time.Hour)
	s.handOver("5", "ana")
	s.wait(time.Minute)
	s.expect()
	s.wait(10 * time.Minute)
	if body := s.expect("ana")[0].Body; strings.Contains(body, "ben") || !strings.Contains(body, "no post-mortem") {
		t.Error(body)
	}
}

func TestTheTasksOfAnArrayShareAMail(t *testing.T) {
	s := newSite(t, "")
	tasks := func(from, to int) {
		for task := from; task <= to; task++ {
			s.fail(int64(100+task), fmt.Sprint("7_", task), "ana")
			s.handOver(fmt.Sprint("7_", task), "ana")
		}
		s.wait(0)
	}
	tasks(1, 5)
	s.expect()
	s.wait(time.Minute)
	if mail := s.expect("ana")[0]; mail.Subject != "Array 7: 5 tasks failed" || !strings.Contains(mail.Body, "5 attempts, of which 5 failed") {
		t.Errorf("%s\n%s", mail.Subject, mail.Body)
	}
	tasks(6, 7)
	s.wait(30 * time.Minute)
	tasks(8, 8)
	s.expect()
	s.wait(time.Hour)
	if mail := s.expect("ana")[0]; mail.Subject != "Array 7: 3 tasks failed" {
		t.Error(mail.Subject)
	}
}

func FuzzRecipients(f *testing.F) {
	for _, seed := range []string{"ana,o'neil@example.org", "", "-oQ/x", "|cat", "/etc/passwd", "a@b\nBcc: c", "Ana <a@b>", "a%b@c", strings.Repeat("a,", 11)} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		names, err := Recipients(text)
		if (len(names) == 0) != errors.Is(err, ErrInvalid) || len(names) > maxRecipients {
			t.Fatalf("got %q, %v", names, err)
		}
		for _, name := range names {
			if name[0] == '-' || strings.ContainsAny(name, "|/<>%!\"`$\r\n\t ") {
				t.Errorf("accepted %q", name)
			}
		}
	})
}
