package alerts

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"inquest/config"
)

// The stream that is created where none holds our subjects.
const (
	streamName      = "INQUEST"
	streamMaxAge    = 7 * 24 * time.Hour
	duplicateWindow = time.Hour
	clusterReplicas = 3
	// Where the account requires a size limit and the config sets none, it is the
	// first that the server accepts, halving from the largest to the smallest.
	largestStream, smallestStream = 1 << 30, 1 << 20
)

// JetStream's errors that the library has no name for.
const (
	codeNoPeers          jetstream.ErrorCode = 10005
	codeNoResources      jetstream.ErrorCode = 10023
	codeNoStorage        jetstream.ErrorCode = 10047
	codeNotClustered     jetstream.ErrorCode = 10074
	codeMaxBytesRequired jetstream.ErrorCode = 10113
	codeMaxBytesTooLarge jetstream.ErrorCode = 10122
)

// prepare finds out how to publish, and sees to it that a stream will take a subject.
func (n *natsSender) prepare(ctx context.Context, subject string) error {
	n.reconnects = n.conn.Stats().Reconnects
	if err := n.detect(ctx); err != nil || n.core {
		return err
	}
	_, err := n.findStream(ctx, subject)
	switch {
	case errors.Is(err, jetstream.ErrStreamNotFound):
		return n.createStream(ctx)
	case errors.Is(err, nats.ErrPermissionViolation):
		return nil // it may still publish to a stream that the site has made
	default:
		return err
	}
}

// detect chooses between JetStream and core NATS. Core NATS loses what nobody is
// listening for, so it is never the answer to a JetStream that is merely down.
func (n *natsSender) detect(ctx context.Context) error {
	n.core = n.JetStream == config.UseNever
	if n.core || n.hadJetStream || n.JetStream == config.UseRequired {
		return nil
	}
	err := n.request(ctx, func(ctx context.Context) error {
		_, err := n.jetStream.AccountInfo(ctx)
		return err
	})
	offered, _ := n.conn.ConnectedServerJetStream()
	unanswered := errors.Is(err, jetstream.ErrJetStreamNotEnabled) || errors.Is(err, context.DeadlineExceeded)
	forbidden := errors.Is(err, nats.ErrPermissionViolation)
	switch {
	case err == nil || forbidden && offered:
		n.hadJetStream = true
	case !n.conn.IsConnected():
		return err
	case errors.Is(err, jetstream.ErrJetStreamNotEnabledForAccount), !offered && (unanswered || forbidden):
		n.core = true
	default:
		return fmt.Errorf("JetStream is not available: %w", err)
	}
	return nil
}

func (n *natsSender) findStream(ctx context.Context, subject string) (name string, err error) {
	err = n.request(ctx, func(ctx context.Context) error {
		name, err = n.jetStream.StreamNameBySubject(ctx, subject)
		return err
	})
	if err != nil {
		return "", fmt.Errorf("find the JetStream stream for %s: %w", subject, err)
	}
	return name, nil
}

func (n *natsSender) createStream(ctx context.Context) error {
	stream := jetstream.StreamConfig{
		Name:       streamName,
		Subjects:   []string{alertSubjects + ">", verdictSubjects + ">"},
		Storage:    jetstream.FileStorage,
		MaxAge:     streamMaxAge,
		Duplicates: duplicateWindow,
		Replicas:   cmp.Or(n.Replicas, clusterReplicas),
		MaxBytes:   int64(n.MaxBytes),
	}
	create := func(ctx context.Context) error {
		_, err := n.jetStream.CreateStream(ctx, stream)
		return err
	}
	err := n.request(ctx, create)
	for n.adapt(&stream, err) {
		err = n.request(ctx, create)
	}
	switch {
	case err == nil:
		return nil
	case hasCode(err, codeNoPeers):
		return fmt.Errorf("create stream %s with %d replicas: %w; set replicas if the cluster has fewer servers", streamName, stream.Replicas, err)
	default:
		return fmt.Errorf("create stream %s for %v: %w", streamName, stream.Subjects, err)
	}
}

// adapt changes what the server objected to, if the config leaves that open, and reports whether it did.
func (n *natsSender) adapt(stream *jetstream.StreamConfig, err error) bool {
	switch {
	case hasCode(err, codeNotClustered) && n.Replicas == 0 && stream.Replicas > 1:
		stream.Replicas = 1
	case hasCode(err, codeMaxBytesRequired) && stream.MaxBytes == 0:
		stream.MaxBytes = largestStream
	case hasCode(err, codeMaxBytesTooLarge, codeNoStorage, codeNoResources, codeNoPeers) && n.MaxBytes == 0 && stream.MaxBytes > smallestStream:
		stream.MaxBytes /= 2
	default:
		return false
	}
	return true
}

func (n *natsSender) probe(ctx context.Context) (string, error) {
	if err := n.connect(); err != nil {
		return "", err
	}
	if err := n.detect(ctx); err != nil {
		return "", err
	}
	server := "NATS " + n.conn.ConnectedServerVersion() + " at " + n.conn.ConnectedAddr()
	if n.core {
		return server + ", without JetStream: only subscribers that are connected get a message", nil
	}
	name, err := n.findStream(ctx, alertSubjects+">")
	switch {
	case errors.Is(err, jetstream.ErrStreamNotFound):
		return server + ", with JetStream; the first message will create stream " + streamName, nil
	case errors.Is(err, nats.ErrPermissionViolation):
		return server + ", with JetStream; this user may not look for a stream, so the site must create one", nil
	default:
		return server + ", with JetStream stream " + name, err
	}
}

func hasCode(err error, codes ...jetstream.ErrorCode) bool {
	failure, ok := errors.AsType[*jetstream.APIError](err)
	return ok && slices.Contains(codes, failure.ErrorCode)
}
