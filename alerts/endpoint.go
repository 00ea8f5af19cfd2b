package alerts

import (
	"crypto/tls"
	"encoding/base64"
	"fmt"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/docker/go-connections/tlsconfig"

	"inquest/config"
)

// endpoint is a destination's address and credentials.
type endpoint struct {
	config.Destination
	now     func() time.Time
	timeout time.Duration
	secrets []string // all that have been read, the longest first
}

// credentials are an endpoint's settings with their files and variables read.
type credentials struct {
	urls     []*url.URL
	password string
	token    string
	tls      *tls.Config // nil for the defaults
}

// credentials reads the secrets anew, so that replacing one needs no restart.
func (e *endpoint) credentials() (a credentials, err error) {
	address := e.URL
	if address == "" {
		if address, err = readSecret("url", e.URLFile, e.URLEnv); err != nil {
			return a, err
		}
	}
	if a.urls, err = e.ParseURLs(address); err != nil {
		return a, fmt.Errorf("the url %w", err)
	}
	if a.password, err = readSecret("password", e.PasswordFile, e.PasswordEnv); err != nil {
		return a, err
	}
	if a.token, err = readSecret("token", e.TokenFile, e.TokenEnv); err != nil {
		return a, err
	}
	e.addSecret(a.token)
	e.addLoginSecrets(e.User, a.password)
	for _, u := range a.urls {
		e.addURLSecrets(u)
	}
	if e.CAFile != "" || e.CertFile != "" {
		a.tls, err = tlsconfig.Client(tlsconfig.Options{CAFile: e.CAFile, ExclusiveRootPools: true, CertFile: e.CertFile, KeyFile: e.KeyFile})
	}
	return a, err
}

func readSecret(key, file, variable string) (string, error) {
	secret, origin := "", ""
	switch {
	case file != "":
		content, err := os.ReadFile(file)
		if err != nil {
			return "", fmt.Errorf("%s_file: %w", key, err)
		}
		secret, origin = string(content), key+"_file: "+file
	case variable != "":
		secret, origin = os.Getenv(variable), key+"_env: $"+variable
	default:
		return "", nil
	}
	if secret = strings.TrimSpace(strings.TrimPrefix(secret, "\ufeff")); secret == "" {
		return "", fmt.Errorf("%s is empty", origin)
	}
	if strings.ContainsAny(secret, "\r\n") {
		return "", fmt.Errorf("%s must hold one line", origin)
	}
	return secret, nil
}

// minSecretInURL is the length from which a part of a URL's path or query is
// taken for a key, as Slack's is. Shorter ones are words, such as "hooks".
const minSecretInURL = 12

func (e *endpoint) addURLSecrets(u *url.URL) {
	if password, set := u.User.Password(); set {
		e.addLoginSecrets(u.User.Username(), password)
	} else {
		e.addSecret(u.User.Username()) // alone, it is a token
	}
	if e.Type == config.DestinationAlertmanager {
		return // its path is only a prefix
	}
	for _, part := range strings.FieldsFunc(u.RequestURI(), func(r rune) bool { return strings.ContainsRune("/?&=", r) }) {
		if len(part) >= minSecretInURL {
			e.addSecret(part)
		}
	}
}

// addLoginSecrets also hides the encodings in which a server may echo a password.
func (e *endpoint) addLoginSecrets(user, password string) {
	if password == "" {
		return
	}
	e.addSecret(password)
	for _, login := range []string{password, user + ":" + password, "\x00" + user + "\x00" + password} {
		e.addSecret(base64.StdEncoding.EncodeToString([]byte(login)))
	}
}

func (e *endpoint) addSecret(secret string) {
	if secret != "" && !slices.Contains(e.secrets, secret) {
		e.secrets = append(e.secrets, secret)
		slices.SortFunc(e.secrets, func(a, b string) int { return len(b) - len(a) })
	}
}

// redact returns err with a text that is fit for a log, and the same meaning.
func (e *endpoint) redact(err error) error {
	if err == nil {
		return nil
	}
	text := err.Error()
	for _, secret := range e.secrets {
		text = strings.ReplaceAll(text, secret, "[secret]")
	}
	return &redactedError{cause: err, text: clip(text, maxLine)}
}

type redactedError struct {
	cause error
	text  string
}

func (e *redactedError) Error() string { return e.text }
func (e *redactedError) Unwrap() error { return e.cause }
