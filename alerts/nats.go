package alerts

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

const (
	alertSubjects   = "inquest.alerts."
	verdictSubjects = "inquest.verdicts."

	// natsRequestTimeout bounds one request. A cluster that is electing a leader does
	// not answer at all, and asking again is quicker than waiting.
	natsRequestTimeout = 3 * time.Second
	// natsPing is how often an idle connection is tried.
	natsPing = 20 * time.Second
)

// natsSender publishes to JetStream, or to core NATS where there is none.
type natsSender struct {
	*endpoint
	conn      *nats.Conn
	jetStream jetstream.JetStream

	// What was last found out of the server. It holds for one connection, and
	// until something fails.
	known      bool
	reconnects uint64
	core       bool
	// hadJetStream stops a restarting server from being taken for one without.
	hadJetStream bool
}

var unsafeInSubject = regexp.MustCompile(`[^A-Za-z0-9_-]`)

func natsSubject(m message) string {
	if m.verdict != nil {
		return verdictSubjects + unsafeInSubject.ReplaceAllString(m.verdict.Cluster, "_")
	}
	return alertSubjects + unsafeInSubject.ReplaceAllString(m.alert.Cluster, "_") + "." + string(m.alert.Kind)
}

func (n *natsSender) send(ctx context.Context, m message) error {
	data, err := m.json()
	if err != nil {
		return &refusedError{err}
	}
	if err := n.connect(); err != nil {
		return err
	}
	published := &nats.Msg{Subject: natsSubject(m), Data: data, Header: nats.Header{jetstream.MsgIDHeader: {m.id()}}}
	if !n.known || n.reconnects != n.conn.Stats().Reconnects {
		if err := n.prepare(ctx, published.Subject); err != nil {
			return err
		}
	}
	err = n.request(ctx, func(ctx context.Context) error { return n.publish(ctx, published) })
	n.known = err == nil
	if errors.Is(err, nats.ErrMaxPayload) || hasCode(err, jetstream.JSErrCodeStreamMessageExceedsMaximum) {
		return &refusedError{err}
	}
	return err
}

func (n *natsSender) publish(ctx context.Context, published *nats.Msg) error {
	if !n.core {
		_, err := n.jetStream.PublishMsg(ctx, published)
		return err
	}
	if err := n.conn.PublishMsg(published); err != nil {
		return err
	}
	return n.conn.FlushWithContext(ctx)
}

// request bounds a call, and notices if the server forbade it: that is said
// apart from the call, which only times out or even seems to succeed.
func (n *natsSender) request(ctx context.Context, call func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, natsRequestTimeout)
	defer cancel()
	before := n.conn.LastError()
	err := call(ctx)
	if last := n.conn.LastError(); errors.Is(last, nats.ErrPermissionViolation) && !errors.Is(last, before) {
		return last
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("NATS did not answer: %w", err)
	}
	return err
}

// connect dials if there is no connection. Once there is one, the library moves
// it to another server of the cluster when need be.
func (n *natsSender) connect() error {
	if n.conn != nil && n.conn.IsConnected() {
		return nil
	}
	if n.conn != nil && !n.conn.IsClosed() {
		return errors.New("the connection to NATS is lost, and no server answers yet")
	}
	a, err := n.credentials()
	if err != nil {
		return err
	}
	servers := make([]string, len(a.urls))
	for i, server := range a.urls {
		servers[i] = server.String()
	}
	conn, err := nats.Connect(strings.Join(servers, ","), n.options(a)...)
	if err != nil {
		return fmt.Errorf("connect to %s: %w", a.urls[0].Host, err)
	}
	n.conn, n.known = conn, false
	n.jetStream, err = jetstream.New(conn)
	return err
}

func (n *natsSender) options(a credentials) []nats.Option {
	options := []nats.Option{
		nats.Name("inquest"),
		nats.Timeout(min(n.timeout, natsRequestTimeout)),
		nats.FlusherTimeout(natsRequestTimeout),
		nats.PingInterval(natsPing),
		nats.MaxReconnects(-1),
		nats.ReconnectWait(tick),
		nats.ReconnectBufSize(-1),                                         // the store is the only queue
		nats.ErrorHandler(func(*nats.Conn, *nats.Subscription, error) {}), // request reports them
	}
	switch {
	case n.CredentialsFile != "":
		options = append(options, nats.UserCredentials(n.CredentialsFile))
	case a.token != "":
		options = append(options, nats.Token(a.token))
	case n.User != "":
		options = append(options, nats.UserInfo(n.User, a.password))
	}
	if a.tls != nil {
		options = append(options, nats.Secure(a.tls))
	}
	return options
}

func (n *natsSender) close() {
	if n.conn != nil {
		n.conn.Close()
	}
}
