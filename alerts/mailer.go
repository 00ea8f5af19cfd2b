package alerts

import (
	"context"
	"time"

	"github.com/wneessen/go-mail"

	"inquest/config"
	"inquest/internal/model"
)

// Email is one plain-text mail.
type Email struct {
	// ID becomes the Message-ID, so that a mail that is sent twice can be recognised.
	ID            string
	To            []string
	Subject, Body string

	headers map[mail.Header]string
}

// Mailer sends mail to users through an SMTP server. It is safe for concurrent use.
type Mailer struct {
	Server config.Destination
	Now    func() time.Time
}

// Send makes one attempt. Its error is free of the server's secrets.
func (m Mailer) Send(ctx context.Context, email Email) error {
	return newClient(m.Server, m.Now).send(ctx, message{email: &email})
}

// Refused reports whether an error of Send is permanent: sending the same mail again would not help.
func Refused(err error) bool { return err != nil && unlessRefused(err) == nil }

// Check connects to the server and logs in, but sends nothing.
func (m Mailer) Check(ctx context.Context) []model.CheckResult {
	result := Checker{}.check(ctx, newClient(m.Server, m.Now))
	if result.Name = "mail server"; result.Fix != "" {
		result.Fix = "see that the server runs, and check its url, credentials and ca_file under mail"
	}
	return []model.CheckResult{result}
}
