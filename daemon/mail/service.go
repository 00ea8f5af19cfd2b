// Package mail sends mail to the owners of jobs: the notices of an incident, and
// the post-mortems that they asked their scheduler for.
//
// Every mail goes through a queue in the store. It is sent at least once: a crash
// between the server's acceptance and the next commit repeats it, with the same Message-ID.
package mail

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"strings"
	"time"

	"inquest/alerts"
	"inquest/config"
	"inquest/internal/model"
	"inquest/internal/store"
)

// Service is safe for concurrent use.
type Service struct {
	Config config.Mail
	// ExternalURL begins every link. Without it, mails have none.
	ExternalURL string
	Rules       model.RuleBook
	Dialects    map[model.Scheduler]model.Dialect
	Log         *slog.Logger
	Now         func() time.Time
}

// ErrNoServer says that mail cannot be sent.
var ErrNoServer = errors.New("no mail server is set: see mail.url, mail.from and mail.domain in the config")

const (
	// The wait after a failure doubles from minBackoff to maxBackoff.
	minBackoff, maxBackoff = 5 * time.Second, 15 * time.Minute
	// claimFor is how long a mail that is being sent is left alone, should its sender die.
	claimFor = 2 * time.Minute
)

// Deliver sends the mails that are due, and begins none after a length of time.
// It stops at the first that fails for now, which is no error.
func (s *Service) Deliver(ctx context.Context, cluster *store.Cluster, within time.Duration) error {
	for end := s.Now().Add(within); s.Config.URL != "" && s.Now().Before(end); {
		due, err := cluster.DueMails(ctx, s.Now(), 1)
		if err == nil && len(due) > 0 {
			err = s.deliver(ctx, cluster, &due[0])
		}
		if errors.Is(err, errServerDown) {
			break
		} else if err != nil || len(due) == 0 {
			return err
		}
	}
	return nil
}

var errServerDown = errors.New("the mail server is down")

func (s *Service) deliver(ctx context.Context, cluster *store.Cluster, due *model.Mail) error {
	ready, err := s.isReady(ctx, cluster, due)
	if err != nil {
		return err
	}
	var mail model.Mail
	claimed := false
	err = cluster.Update(ctx, func(tx *store.Tx) (err error) {
		now := s.Now()
		if mail, err = tx.Mail(ctx, due.Key); err != nil || mail.Status != model.MailQueued || mail.Due.Unix() > now.Unix() {
			return err // another sender has it
		}
		switch claimed = false; {
		case now.Sub(mail.QueuedAt) > s.Config.Expire.Std():
			mail.Status = model.MailExpired
		case !ready:
			mail.Due = now.Add(verdictPoll)
		default:
			mail.Due, mail.Attempts, claimed = now.Add(claimFor), mail.Attempts+1, true
		}
		return tx.PutMail(ctx, &mail)
	})
	if err != nil || !claimed {
		if err == nil && mail.Status == model.MailExpired {
			s.Log.Error("gave up on a mail", "to", mail.To, "problem", mail.Problem)
		}
		return err
	}
	return s.send(ctx, cluster, &mail)
}

func (s *Service) send(ctx context.Context, cluster *store.Cluster, mail *model.Mail) error {
	email := alerts.Email{ID: fmt.Sprint(cluster.Name(), mail.Key, mail.QueuedAt.Unix()), To: []string{mail.To}, Subject: mail.Subject, Body: mail.Body}
	if wantsPostMortem(mail) {
		var err error
		if email.Body, err = s.postMortem(ctx, cluster, mail); err != nil {
			return err
		}
	}
	sendErr := alerts.Mailer{Server: s.Config.Server(), Now: s.Now}.Send(ctx, email)
	var outcome error
	switch now := s.Now().UTC().Truncate(time.Second); {
	case sendErr == nil:
		mail.Status, mail.SentAt, mail.Problem = model.MailSent, now, ""
	case alerts.Refused(sendErr):
		mail.Status, mail.Problem = model.MailFailed, sendErr.Error()
	default:
		mail.Due, mail.Problem, outcome = now.Add(min(minBackoff<<min(mail.Attempts-1, 10), maxBackoff)), sendErr.Error(), errServerDown
	}
	if sendErr != nil {
		s.Log.Warn("could not send a mail", "to", mail.To, "status", mail.Status, "error", sendErr)
	}
	// A mail that was sent must be recorded, even while the daemon stops.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
	defer cancel()
	if err := cluster.Update(ctx, func(tx *store.Tx) error { return tx.PutMail(ctx, mail) }); err != nil {
		return err
	}
	return outcome
}

// keyOf makes a key of a fixed length from text of any length.
func keyOf(kind string, parts ...string) string {
	return fmt.Sprintf("%s/%.12x", kind, sha256.Sum256([]byte(strings.Join(parts, "\x00"))))
}

// ownAddress returns a user's own, or "" if no domain is set.
func (s *Service) ownAddress(user string) string {
	switch {
	case s.Config.Domain == "":
		return ""
	case strings.Contains(user, "@"): // as SSSD names users
		return user
	default:
		return user + "@" + s.Config.Domain
	}
}

func (s *Service) link(path ...string) string {
	if s.ExternalURL == "" {
		return ""
	}
	link, _ := url.JoinPath(s.ExternalURL, path...) // the config has checked it
	return link
}
