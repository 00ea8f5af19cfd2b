package alerts

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"inquest/config"
	"inquest/internal/isolate"
	"inquest/internal/model"
)

// defaultTimeout bounds one attempt to send, unless the destination sets its own.
const defaultTimeout = 15 * time.Second

// sender speaks one protocol. Its methods are not called concurrently, and end
// with their context or within seconds of it.
type sender interface {
	// send returns nil once the server has the message, and a *refusedError if it
	// never will take it. After any other error the message is sent again.
	send(ctx context.Context, message message) error
	// probe goes as far as it can without sending, and says what it found.
	probe(ctx context.Context) (string, error)
	close()
}

// refresher is a sender whose server forgets alerts that are not repeated.
type refresher interface {
	refresh(ctx context.Context, alerts []model.Alert) error
}

// newSender returns the sender for a valid destination. It does not connect yet.
func newSender(e *endpoint) sender {
	switch e.Type {
	case config.DestinationNATS:
		return &natsSender{endpoint: e}
	case config.DestinationAlertmanager:
		return &alertmanagerSender{httpSender{endpoint: e}}
	case config.DestinationSlack:
		return &slackSender{httpSender{endpoint: e}}
	case config.DestinationSMTP:
		return &smtpSender{endpoint: e}
	default:
		return &webhookSender{httpSender{endpoint: e}}
	}
}

// message is an alert, a verdict for a destination that wants them, or a Mailer's mail.
type message struct {
	alert   *model.Alert
	verdict *model.VerdictMessage
	email   *Email
}

// id is the same each time that one message is sent, so that a receiver can drop repeats.
func (m message) id() string {
	if m.verdict != nil {
		return fmt.Sprintf("%s:%d", m.verdict.ID, m.verdict.Revision)
	}
	return fmt.Sprintf("%s:%d", m.alert.Key, m.alert.Revision)
}

func (m message) json() ([]byte, error) {
	if m.verdict != nil {
		return json.Marshal(m.verdict)
	}
	return json.Marshal(m.alert)
}

// refusedError says that sending the same message again would not help.
type refusedError struct{ error }

func (e *refusedError) Unwrap() error { return e.error }

// retryAfterError carries the wait that the server asked for.
type retryAfterError struct {
	error
	wait time.Duration
}

func (e *retryAfterError) Unwrap() error { return e.error }

// client wraps a sender with a timeout on each call, and removes secrets from its errors.
type client struct {
	*endpoint
	sender sender
}

func newClient(destination config.Destination, now func() time.Time) *client {
	e := &endpoint{Destination: destination, now: now, timeout: cmp.Or(destination.Timeout.Std(), defaultTimeout)}
	return &client{endpoint: e, sender: newSender(e)}
}

func (l *client) call(ctx context.Context, work func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, l.timeout)
	defer cancel()
	err := isolate.Catch(func() error { return work(ctx) })
	if errors.Is(err, isolate.ErrItem) {
		err = &refusedError{err} // a message that causes a panic would do so each time
	}
	return l.redact(err)
}

func (l *client) send(ctx context.Context, m message) error {
	return l.call(ctx, func(ctx context.Context) error { return l.sender.send(ctx, m) })
}
