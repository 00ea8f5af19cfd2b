package alerts

import (
	"cmp"
	"context"
	"crypto/sha256"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/textproto"
	"strings"

	"github.com/wneessen/go-mail"
	"github.com/wneessen/go-mail/smtp"

	"inquest/config"
)

// smtpSender mails each alert as plain text. An alert's mails form one thread.
type smtpSender struct{ *endpoint }

func (s *smtpSender) send(ctx context.Context, m message) error {
	email, err := s.compose(m)
	if err != nil {
		return &refusedError{err}
	}
	session, err := s.dial(ctx)
	if err != nil {
		return err
	}
	defer session.Close()
	err = transmit(session, email)
	_ = session.Quit() // whatever it answers, the mail's fate is settled
	return err
}

func (s *smtpSender) compose(m message) (*mail.Msg, error) {
	email := mail.NewMsg(mail.WithNoDefaultUserAgent())
	if err := errors.Join(email.From(s.From), email.To(s.To...)); err != nil {
		return nil, err
	}
	email.Subject(clip(Headline(m.alert), maxLine))
	email.SetDateWithValue(s.now())
	email.SetMessageIDWithValue(mailID(m.id()))
	email.SetGenHeader(mail.HeaderReferences, "<"+mailID(m.alert.Key)+">")
	email.SetGenHeader("Auto-Submitted", "auto-generated")
	email.SetGenHeader("X-Inquest-Key", m.alert.Key)
	email.SetGenHeader("X-Inquest-Status", string(m.alert.Status))
	email.SetBodyString(mail.TypeTextPlain, Body(m.alert, s.now().Location()))
	return email, nil
}

func mailID(id string) string { return fmt.Sprintf("%.16x@inquest", sha256.Sum256([]byte(id))) }

// transmit differs from the library's own in that one dead address does not
// keep the mail from the others.
func transmit(session *smtp.Client, email *mail.Msg) error {
	from, _ := email.GetSender(false) // compose has set both
	recipients, _ := email.GetRecipients()
	if err := session.Mail(from); err != nil {
		return classifySMTP("sender "+from, err)
	}
	var refused []error
	for _, recipient := range recipients {
		err := classifySMTP("recipient "+recipient, session.Rcpt(recipient))
		if _, permanent := errors.AsType[*refusedError](err); permanent {
			refused = append(refused, err)
		} else if err != nil {
			return err
		}
	}
	if len(refused) == len(recipients) {
		return errors.Join(refused...)
	}
	data, err := session.Data()
	if err == nil {
		_, err = email.WriteTo(data)
	}
	if err == nil {
		err = data.Close()
	}
	if err != nil {
		return classifySMTP("the mail", err)
	}
	if len(refused) > 0 {
		return fmt.Errorf("sent to all but: %w", errors.Join(refused...))
	}
	return nil
}

// classifySMTP takes a 5xx reply for a refusal, but not 53x: those ask for a login
// or for TLS, and the mail will be accepted once that is fixed.
func classifySMTP(what string, err error) error {
	if err == nil {
		return nil
	}
	err = fmt.Errorf("%s: %w", what, err)
	if reply, ok := errors.AsType[*textproto.Error](err); ok && reply.Code/100 == 5 && reply.Code/10 != 53 {
		return &refusedError{err}
	}
	return err
}

// dial returns a session that is greeted, encrypted and logged in, and ends with ctx.
func (s *smtpSender) dial(ctx context.Context) (*smtp.Client, error) {
	a, err := s.credentials()
	if err != nil {
		return nil, err
	}
	host, implicitTLS := a.urls[0].Hostname(), a.urls[0].Scheme == "smtps"
	address := net.JoinHostPort(host, cmp.Or(a.urls[0].Port(), "25"))
	if implicitTLS {
		address = net.JoinHostPort(host, cmp.Or(a.urls[0].Port(), "465"))
	}
	security := cmp.Or(a.tls, &tls.Config{MinVersion: tls.VersionTLS12})
	security.ServerName = host
	connect := func(context.Context, string, string) (net.Conn, error) {
		connection, err := new(net.Dialer).DialContext(ctx, "tcp", address)
		if err != nil {
			return nil, err
		}
		context.AfterFunc(ctx, func() { _ = connection.Close() })
		if implicitTLS {
			return tls.Client(connection, security), nil
		}
		return connection, nil
	}
	options := []mail.Option{
		mail.WithDialContextFunc(connect), mail.WithTimeout(s.timeout), mail.WithoutSMTPUTF8(),
		mail.WithTLSConfig(security), mail.WithTLSPolicy(s.startTLS(host, implicitTLS)),
	}
	if s.User != "" {
		options = append(options, mail.WithUsername(s.User), mail.WithPassword(a.password),
			mail.WithOpportunisticSMTPAuth(mail.SMTPAuthPlain, mail.SMTPAuthLogin))
	}
	client, err := mail.NewClient(host, options...)
	if err != nil {
		return nil, err
	}
	session, err := client.DialToSMTPClientWithContext(ctx)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", address, cmp.Or(ctx.Err(), err))
	}
	return session, nil
}

func (s *smtpSender) startTLS(host string, implicitTLS bool) mail.TLSPolicy {
	// A relay on this host seldom has a certificate for the name "localhost".
	local := strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback()
	switch {
	case implicitTLS || s.StartTLS == config.UseNever:
		return mail.NoTLS
	case s.StartTLS == config.UseRequired || s.User != "" && !local:
		return mail.TLSMandatory
	case local && s.User == "":
		return mail.NoTLS
	default:
		return mail.TLSOpportunistic
	}
}

func (s *smtpSender) probe(ctx context.Context) (string, error) {
	session, err := s.dial(ctx)
	if err != nil {
		return "", err
	}
	defer session.Close()
	found := "the mail server answers"
	if s.User != "" {
		found += ", and accepts the login"
	}
	return found, session.Quit()
}

func (*smtpSender) close() {}
