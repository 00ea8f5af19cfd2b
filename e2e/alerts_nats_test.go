//go:build e2e

package e2e

import (
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"inquest/alerts"
	"inquest/config"
	"inquest/e2e/rig"
	"inquest/internal/model"
)

// sendTestAlert does what `inquest check --send` does for one NATS destination.
func sendTestAlert(t *testing.T, url, settings string) model.CheckResult {
	t.Helper()
	parsed, err := config.Parse("test.yaml", fmt.Appendf(nil, "alerts: {destinations: [{type: nats, url: %q, %s}]}", url, settings))
	if err != nil {
		t.Fatal(err)
	}
	return alerts.Checker{Cluster: "a.b", Destinations: parsed.Alerts.Destinations, Send: true}.Check(t.Context())[0]
}

// awaitTestAlert tries until the outcome is the one wanted, as a loaded machine may time out.
func awaitTestAlert(t *testing.T, url, settings string, status model.CheckStatus, detail string) {
	t.Helper()
	rig.Eventually(t, "the check to say "+detail, func() error {
		if got := sendTestAlert(t, url, settings); got.Status != status || !strings.Contains(got.Detail, detail) {
			return fmt.Errorf("got %+v", got)
		}
		return nil
	})
}

func TestNATSWithoutJetStream(t *testing.T) {
	t.Parallel()
	server := rig.Host(t).StartNATS()
	conn := server.Connect()
	subscription, err := conn.SubscribeSync("inquest.>")
	if err != nil || conn.Flush() != nil {
		t.Fatal(err)
	}
	awaitTestAlert(t, server.URL, "", model.CheckOK, "accepted")
	if got, err := subscription.NextMsg(rig.Patience); err != nil || got.Subject != "inquest.alerts.a_b.test" {
		t.Errorf("got %+v, %v", got, err)
	}
	awaitTestAlert(t, server.URL, "jetstream: required", model.CheckFailed, "JetStream")
}

func TestNATSCredentialsAndPermissions(t *testing.T) {
	t.Parallel()
	host := rig.Host(t)
	server := host.StartNATS(host.JetStream(), `authorization {users: [
		{user: admin, password: horse-battery},
		{user: writer, password: horse-battery, permissions: {publish: "inquest.>", subscribe: "_INBOX.>"}},
		{user: mute, password: horse-battery, permissions: {publish: "other.>", subscribe: "_INBOX.>"}}]}`)
	password := ", password_file: " + rig.WriteFile(t, "password", "horse-battery\n")
	awaitTestAlert(t, server.URL, "", model.CheckFailed, "Authorization Violation")
	awaitTestAlert(t, server.URL, "user: mute, jetstream: never"+password, model.CheckFailed, "Permissions Violation")

	// The site has made a stream of its own, and lets inquest only publish.
	admin, err := jetstream.New(server.Connect(nats.UserInfo("admin", "horse-battery")))
	if err != nil {
		t.Fatal(err)
	}
	stream, err := admin.CreateStream(t.Context(), jetstream.StreamConfig{Name: "SITE", Subjects: []string{"inquest.>"}, Duplicates: time.Minute})
	if err != nil {
		t.Fatal(err)
	}
	awaitTestAlert(t, server.URL, "user: writer"+password, model.CheckOK, "accepted")
	awaitTestAlert(t, server.URL, "user: admin"+password, model.CheckOK, "accepted")
	if info, err := stream.Info(t.Context()); err != nil || info.State.Msgs < 2 {
		t.Errorf("the site's stream has %+v, %v", info, err)
	}
}

func TestNATSAccountThatRequiresASizeLimit(t *testing.T) {
	t.Parallel()
	host := rig.Host(t)
	server := host.StartNATS(host.JetStream(), `accounts {
		A: {jetstream: {max_file: 100MB, max_bytes_required: true}, users: [{user: a, password: pw}]},
		B: {jetstream: {max_file: 100MB, disk_max_stream_bytes: 10MB, max_bytes_required: true}, users: [{user: b, password: pw}]},
		C: {jetstream: {max_file: 50MB, max_bytes_required: true}, users: [{user: c, password: pw}]}}`)
	password := ", password_file: " + rig.WriteFile(t, "password", "pw")
	for settings, most := range map[string]int64{"user: a": 100 << 20, "user: b": 10 << 20, "user: c, max_bytes: 3MiB": 3 << 20} {
		awaitTestAlert(t, server.URL, settings+password, model.CheckOK, "accepted")
		account, err := jetstream.New(server.Connect(nats.UserInfo(settings[6:7], "pw")))
		if err != nil {
			t.Fatal(err)
		}
		stream, err := account.Stream(t.Context(), "INQUEST")
		if err != nil {
			t.Fatal(err)
		}
		if info := stream.CachedInfo(); info.Config.MaxBytes > most || info.Config.MaxBytes < most/4 || info.State.Msgs == 0 {
			t.Errorf("%s: %d messages, and a limit of %d bytes, want up to %d", settings, info.State.Msgs, info.Config.MaxBytes, most)
		}
	}
}

func TestNATSOverTLSWithAToken(t *testing.T) {
	t.Parallel()
	donor := httptest.NewTLSServer(nil) // of a certificate for 127.0.0.1
	donor.Close()
	key, err := x509.MarshalPKCS8PrivateKey(donor.TLS.Certificates[0].PrivateKey)
	if err != nil {
		t.Fatal(err)
	}
	writePEM := func(kind string, content []byte) string {
		return rig.WriteFile(t, "file.pem", string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: content})))
	}
	certificate := writePEM("CERTIFICATE", donor.Certificate().Raw)
	server := rig.Host(t).StartNATS("authorization {token: open-sesame}",
		fmt.Sprintf("tls {cert_file: %q, key_file: %q}", certificate, writePEM("PRIVATE KEY", key)))
	token := "token_file: " + rig.WriteFile(t, "token", "open-sesame")
	awaitTestAlert(t, server.URL, token, model.CheckFailed, "certificate")
	awaitTestAlert(t, server.URL, token+", ca_file: "+certificate, model.CheckOK, "accepted")
}
