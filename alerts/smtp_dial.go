package alerts

import (
	"cmp"
	"context"
	"crypto/tls"
	"fmt"
	"net"
	"strings"

	"github.com/wneessen/go-mail"
	"github.com/wneessen/go-mail/smtp"

	"inquest/config"
)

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
