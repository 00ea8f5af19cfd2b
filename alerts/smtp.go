package alerts

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/textproto"
	"regexp"

	"github.com/wneessen/go-mail"
	"github.com/wneessen/go-mail/smtp"
)

// smtpSender mails each alert as plain text. An alert's mails form one thread.
type smtpSender struct{ *endpoint }

func (s *smtpSender) send(ctx context.Context, m message) error {
	email := m.email
	if email == nil {
		email = &Email{
			ID: m.id(), To: s.To, Subject: Headline(m.alert), Body: Body(m.alert, s.now().Location()),
			headers: map[mail.Header]string{
				mail.HeaderReferences: "<" + mailID(m.alert.Key) + ">", "X-Inquest-Key": m.alert.Key, "X-Inquest-Status": string(m.alert.Status),
			},
		}
	}
	composed, err := s.compose(email)
	if err != nil {
		return &refusedError{err}
	}
	session, err := s.dial(ctx)
	if err != nil {
		return err
	}
	defer session.Close()
	err = transmit(session, composed)
	_ = session.Quit() // whatever it answers, the mail's fate is settled
	// An alert's recipients are the destination's own, so every alert would fail likewise.
	if errors.Is(err, errNoRecipient) && m.email != nil {
		return &refusedError{err}
	}
	return err
}

func (s *smtpSender) compose(email *Email) (*mail.Msg, error) {
	composed := mail.NewMsg(mail.WithNoDefaultUserAgent())
	if err := errors.Join(composed.From(s.From), composed.To(email.To...)); err != nil {
		return nil, err
	}
	composed.Subject(clip(email.Subject, maxLine))
	composed.SetDateWithValue(s.now())
	composed.SetMessageIDWithValue(mailID(email.ID))
	composed.SetGenHeader("Auto-Submitted", "auto-generated")
	for name, value := range email.headers {
		composed.SetGenHeader(name, value)
	}
	composed.SetBodyString(mail.TypeTextPlain, email.Body)
	return composed, nil
}

func mailID(id string) string { return fmt.Sprintf("%.16x@inquest", sha256.Sum256([]byte(id))) }

var errNoRecipient = errors.New("no recipient was accepted")

// transmit differs from the library's own in that one dead address does not
// keep the mail from the others.
func transmit(session *smtp.Client, composed *mail.Msg) error {
	from, _ := composed.GetSender(false) // compose has set both
	recipients, _ := composed.GetRecipients()
	if err := session.Mail(from); err != nil {
		return fmt.Errorf("sender %s: %w", from, err) // every mail has this sender
	}
	var rejected []error
	for _, recipient := range recipients {
		if err := session.Rcpt(recipient); permanent(err) {
			rejected = append(rejected, fmt.Errorf("recipient %s: %w", recipient, err))
		} else if err != nil {
			return fmt.Errorf("recipient %s: %w", recipient, err)
		}
	}
	if len(rejected) == len(recipients) {
		return fmt.Errorf("%w: %w", errNoRecipient, errors.Join(rejected...))
	}
	data, err := session.Data()
	if err != nil {
		return fmt.Errorf("DATA: %w", err) // the server has not seen the mail yet
	}
	if _, err = composed.WriteTo(data); err == nil {
		err = data.Close()
	}
	switch {
	case permanent(err):
		return &refusedError{fmt.Errorf("the mail: %w", err)}
	case err != nil:
		return fmt.Errorf("the mail: %w", err)
	case len(rejected) > 0:
		return &refusedError{fmt.Errorf("sent to all but: %w", errors.Join(rejected...))}
	}
	return nil
}

// noRelay matches how Postfix, Exim, Sendmail and Exchange say that this host may not send through them.
var noRelay = regexp.MustCompile(`(?i)relay\w* (access )?(denied|not permitted)|unable to relay|(client host|sender address) rejected`)

// permanent reports whether an error is a 5xx reply about a recipient or a mail.
// The others ask for a login, TLS or the right to relay, which the site can fix.
func permanent(err error) bool {
	reply, ok := errors.AsType[*textproto.Error](err)
	return ok && reply.Code/100 == 5 && reply.Code/10 != 53 && !noRelay.MatchString(reply.Msg)
}
