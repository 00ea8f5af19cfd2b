//go:build e2e || bench

package rig

import (
	"cmp"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"net"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// MySQL is a database server of its own, on loopback and on a socket that labs can reach.
// It is MariaDB, unless $INQUEST_E2E_MYSQLD names Oracle's mysqld.
type MySQL struct {
	*Process
	shell           Shell
	dir             string
	address, caFile string
}

const mysqlPassword = "p@ss/word"

// StartMySQL starts one for the length of the test, with any further options of the server.
func StartMySQL(t testing.TB, options ...string) *MySQL {
	t.Helper()
	host := Host(t)
	m := &MySQL{shell: host, dir: Dir(t), address: host.FreeAddress()}
	oracle := os.Getenv("INQUEST_E2E_MYSQLD")
	common := []string{"--no-defaults", "--user=root", "--datadir=" + filepath.Join(m.dir, "data")}
	if oracle == "" {
		host.MustRun(append(append([]string{"mariadb-install-db"}, common...), "--skip-test-db")...)
	} else {
		host.MustRun(append(append([]string{oracle}, common...), "--initialize-insecure")...)
		common = append(common, "--mysqlx=OFF")
	}
	common = append(common, options...)
	var key string
	m.caFile, key = selfSigned(t)
	_, port, _ := net.SplitHostPort(m.address)
	m.Process = host.Spawn(append(append([]string{cmp.Or(oracle, "/usr/sbin/mariadbd")}, common...),
		"--bind-address=127.0.0.1", "--port="+port, "--socket="+m.socket(), "--ssl-cert="+m.caFile, "--ssl-key="+key)...)
	m.await()
	m.SQL("CREATE USER inquest@'%' IDENTIFIED BY '" + mysqlPassword + "' REQUIRE SSL; GRANT ALL ON *.* TO inquest@'%'")
	return m
}

func (m *MySQL) socket() string { return filepath.Join(m.dir, "socket") }

func (m *MySQL) client(statements string) Result {
	return m.shell.Run("mariadb", "--no-defaults", "--batch", "--skip-column-names", "-S", m.socket(), "-e", statements)
}

func (m *MySQL) await() {
	Eventually(m.shell.t, "the database to answer", func() error { return m.client("SELECT 1").Err() })
}

// SQL runs statements as the server's root.
func (m *MySQL) SQL(statements string) string {
	m.shell.t.Helper()
	result := m.client(statements)
	if err := result.Err(); err != nil {
		m.shell.t.Fatal(err)
	}
	return strings.TrimSpace(result.Stdout)
}

// Restart kills the server, and starts it again.
func (m *MySQL) Restart() {
	m.End(syscall.SIGKILL)
	m.Start()
	m.await()
}

// OverSocket creates a database, unless its name is empty, and returns its URL for root.
func (m *MySQL) OverSocket(database string) string {
	m.create(database)
	return "mysql://root@localhost/" + database + "?socket=" + m.socket()
}

// OverTLS is OverSocket for an account that must use TLS, and whose password is in a file.
func (m *MySQL) OverTLS(database string) string {
	m.create(database)
	return "mysql://inquest@" + m.address + "/" + database + "?tls_ca=" + m.caFile + "&password_file=" + WriteFile(m.shell.t, "password", mysqlPassword+"\n")
}

func (m *MySQL) create(database string) {
	if database != "" {
		m.SQL("CREATE DATABASE " + database)
	}
}

// selfSigned writes a certificate for 127.0.0.1, and its key.
func selfSigned(t testing.TB) (certificateFile, keyFile string) {
	t.Helper()
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		t.Fatal(err)
	}
	template := &x509.Certificate{NotAfter: time.Now().Add(24 * time.Hour), NotBefore: time.Now().Add(-time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}}
	template.Subject.CommonName = "127.0.0.1"
	certificate, certificateErr := x509.CreateCertificate(rand.Reader, template, template, &key.PublicKey, key)
	encoded, keyErr := x509.MarshalPKCS8PrivateKey(key)
	if err := cmp.Or(certificateErr, keyErr); err != nil {
		t.Fatal(err)
	}
	return WriteFile(t, "certificate.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}))),
		WriteFile(t, "key.pem", string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: encoded})))
}
