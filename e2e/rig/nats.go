//go:build e2e || bench

package rig

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// NATS is one real nats-server, or a cluster of them.
type NATS struct {
	Servers []*Process
	URL     string // of every server, with commas between

	shell Shell
}

// JetStream is the setting that turns it on, with a store of its own.
func (s Shell) JetStream() string {
	return fmt.Sprintf("jetstream {store_dir: %q, max_file_store: 256MB, max_memory_store: 16MB}", Dir(s.t))
}

// StartNATS starts one server. Each setting is a line of its config.
func (s Shell) StartNATS(settings ...string) *NATS {
	s.t.Helper()
	n := &NATS{shell: s}
	n.add(settings...)
	return n
}

// StartNATSCluster starts three servers that share a JetStream.
func (s Shell) StartNATSCluster() *NATS {
	s.t.Helper()
	n := &NATS{shell: s}
	peers := []string{s.FreeAddress(), s.FreeAddress(), s.FreeAddress()}
	for i, peer := range peers {
		n.add(s.JetStream(), fmt.Sprintf("server_name: s%d", i),
			fmt.Sprintf(`cluster {name: test, listen: %q, routes: ["nats://%s"]}`, peer, strings.Join(peers, `", "nats://`)))
	}
	return n
}

func (n *NATS) add(settings ...string) {
	t, address := n.shell.t, n.shell.FreeAddress()
	t.Helper()
	config := WriteFile(t, "nats.conf", fmt.Sprintf("listen: %q\n%s\n", address, strings.Join(settings, "\n")))
	n.Servers = append(n.Servers, n.shell.Spawn("nats-server", "--config", config))
	n.URL = strings.TrimPrefix(n.URL+",nats://"+address, ",")
	Eventually(t, "NATS to listen", func() error {
		conn, err := n.shell.Dial(address)
		if err != nil {
			return err
		}
		return conn.Close()
	})
}

type natsDialer struct{ shell Shell }

func (d natsDialer) Dial(_, address string) (net.Conn, error) { return d.shell.Dial(address) }

// Connect returns a connection that outlasts restarts of the servers.
func (n *NATS) Connect(options ...nats.Option) (conn *nats.Conn) {
	n.shell.t.Helper()
	options = append(options, nats.SetCustomDialer(natsDialer{n.shell}), nats.MaxReconnects(-1), nats.ReconnectWait(100*time.Millisecond))
	Eventually(n.shell.t, "a connection to NATS", func() (err error) {
		conn, err = nats.Connect(n.URL, options...)
		return err
	})
	n.shell.t.Cleanup(conn.Close)
	return conn
}

// Published is a message in a stream.
type Published struct {
	Subject, ID string
	Data        []byte
}

// Stream reads the stream that inquest creates, as a consumer would see it.
type Stream struct {
	jetStream jetstream.JetStream
	messages  []Published
}

// Stream returns a reader that has read nothing yet.
func (n *NATS) Stream(options ...nats.Option) *Stream {
	n.shell.t.Helper()
	jetStream, err := jetstream.New(n.Connect(options...))
	if err != nil {
		n.shell.t.Fatal(err)
	}
	return &Stream{jetStream: jetStream}
}

// Read reads on to the stream's end, and returns every message so far whose
// subject has a prefix. While a leader is being elected it fails, and can be called again.
func (s *Stream) Read(prefix string) (found []Published, err error) {
	err = s.catchUp()
	for _, message := range s.messages {
		if strings.HasPrefix(message.Subject, prefix) {
			found = append(found, message)
		}
	}
	return found, err
}

func (s *Stream) catchUp() error {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	stream, err := s.jetStream.Stream(ctx, "INQUEST")
	for err == nil {
		var raw *jetstream.RawStreamMsg
		if raw, err = stream.GetMsg(ctx, uint64(len(s.messages)+1)); err == nil {
			s.messages = append(s.messages, Published{Subject: raw.Subject, ID: raw.Header.Get(jetstream.MsgIDHeader), Data: raw.Data})
		}
	}
	if errors.Is(err, jetstream.ErrMsgNotFound) {
		return nil
	}
	return err
}

// DecodePublished reads the JSON of each message.
func DecodePublished[T any](t testing.TB, messages []Published) []T {
	t.Helper()
	items := make([]T, len(messages))
	for i, message := range messages {
		if err := json.Unmarshal(message.Data, &items[i]); err != nil {
			t.Fatalf("%s: %v", message.Data, err)
		}
	}
	return items
}
