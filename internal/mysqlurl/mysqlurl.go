// Package mysqlurl turns a mysql:// URL into the driver's settings:
//
//	mysql://USER[:PASSWORD]@HOST[:PORT]/DATABASE?password_file=PATH&tls=true&tls_ca=PATH
//
// No error of this package holds the password.
package mysqlurl

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/docker/go-connections/tlsconfig"
	"github.com/go-sql-driver/mysql"
)

// Is reports whether text is meant as such a URL, rather than as a file's path.
func Is(text string) bool { return strings.HasPrefix(text, "mysql://") }

// Redacted returns the URL fit for a log.
func Redacted(text string) string {
	u, err := url.Parse(text)
	if err != nil {
		return "mysql://…"
	}
	return (&url.URL{Scheme: u.Scheme, User: url.User(u.User.Username()), Host: u.Host, Path: u.Path}).String()
}

// Parse reads the URL, and any files that it names.
func Parse(text string) (*mysql.Config, error) {
	u, err := url.Parse(text)
	if err != nil || u.Scheme != "mysql" {
		return nil, errors.New("the database's URL is not mysql://USER@HOST:PORT/DATABASE (percent-encode symbols in a password, or use ?password_file=PATH)")
	}
	options := u.Query()
	known := []string{"password_file", "socket", "tls", "tls_ca", "tls_cert", "tls_key"}
	for name := range options {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("%s: unknown option %q; the options are %s", Redacted(text), name, strings.Join(known, ", "))
		}
	}

	config := mysql.NewConfig()
	config.User, config.DBName = u.User.Username(), strings.TrimPrefix(u.Path, "/")
	config.Passwd, _ = u.User.Password()
	config.Net, config.Addr = "tcp", net.JoinHostPort(cmp.Or(u.Hostname(), "localhost"), cmp.Or(u.Port(), "3306"))
	if socket := options.Get("socket"); socket != "" {
		config.Net, config.Addr = "unix", socket
	}
	config.Timeout = 5 * time.Second
	config.Logger = &mysql.NopLogger{} // every failure also comes back as an error
	if path := options.Get("password_file"); path != "" {
		password, err := os.ReadFile(path)
		if err != nil {
			return nil, fmt.Errorf("read the database's password: %w", err)
		}
		config.Passwd = strings.TrimRight(string(password), "\r\n")
	}
	if config.TLS, err = tlsFor(options); err != nil {
		return nil, fmt.Errorf("%s: %w", Redacted(text), err)
	} else if config.TLS != nil {
		config.TLS.ServerName = u.Hostname()
	}
	return config, nil
}

func tlsFor(options url.Values) (*tls.Config, error) {
	mode := options.Get("tls")
	switch {
	case mode == "false", mode == "" && !options.Has("tls_ca") && !options.Has("tls_cert"):
		return nil, nil
	case mode != "true" && mode != "skip-verify" && mode != "":
		return nil, fmt.Errorf("tls is %q; it must be true, false or skip-verify", mode)
	}
	return tlsconfig.Client(tlsconfig.Options{
		CAFile: options.Get("tls_ca"), ExclusiveRootPools: true, InsecureSkipVerify: mode == "skip-verify",
		CertFile: options.Get("tls_cert"), KeyFile: cmp.Or(options.Get("tls_key"), options.Get("tls_cert")),
	})
}
