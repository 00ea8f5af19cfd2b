package config

import (
	"cmp"
	"errors"
	"fmt"
	"net/mail"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// DestinationType is the protocol that a destination speaks.
type DestinationType string

// The types of destination.
const (
	DestinationNATS         DestinationType = "nats"
	DestinationAlertmanager DestinationType = "alertmanager"
	DestinationSlack        DestinationType = "slack"
	DestinationWebhook      DestinationType = "webhook"
	DestinationSMTP         DestinationType = "smtp"
)

// DestinationTypes lists every type of destination.
func DestinationTypes() []DestinationType {
	return []DestinationType{DestinationNATS, DestinationAlertmanager, DestinationSlack, DestinationWebhook, DestinationSMTP}
}

// Use says whether to use something that a server may offer. Empty is UseAuto.
type Use string

// The choices.
const (
	UseAuto     Use = "auto"
	UseRequired Use = "required"
	UseNever    Use = "never"
)

// Destination is one place to which alerts are sent.
type Destination struct {
	// Name keys the destination's position in the store. It defaults to Type.
	Name    string          `yaml:"name"`
	Type    DestinationType `yaml:"type"`
	Timeout Duration        `yaml:"timeout"`
	// Routes pick its alerts. With none, it gets all but heartbeats.
	Routes []Route `yaml:"routes"`

	URL          string `yaml:"url"`
	URLFile      string `yaml:"url_file"`
	URLEnv       string `yaml:"url_env"`
	User         string `yaml:"user"`
	PasswordFile string `yaml:"password_file"`
	PasswordEnv  string `yaml:"password_env"`
	TokenFile    string `yaml:"token_file"`
	TokenEnv     string `yaml:"token_env"`
	CAFile       string `yaml:"ca_file"`
	CertFile     string `yaml:"cert_file"`
	KeyFile      string `yaml:"key_file"`

	// For NATS.
	CredentialsFile string `yaml:"credentials_file"`
	JetStream       Use    `yaml:"jetstream"`
	Replicas        int    `yaml:"replicas"`
	MaxBytes        Size   `yaml:"max_bytes"`
	Verdicts        *bool  `yaml:"verdicts"`

	// For SMTP.
	From     string   `yaml:"from"`
	To       []string `yaml:"to"`
	StartTLS Use      `yaml:"starttls"`
}

// Label returns the destination's name, or its type if it has none.
func (d *Destination) Label() string { return cmp.Or(d.Name, string(d.Type)) }

// WantsVerdicts reports whether verdicts are published to it too.
func (d *Destination) WantsVerdicts() bool {
	return d.Type == DestinationNATS && (d.Verdicts == nil || *d.Verdicts)
}

// ParseURLs reads the destination's address, which for NATS may list several
// servers. Its errors do not quote the text, which may be a secret.
func (d *Destination) ParseURLs(text string) ([]*url.URL, error) {
	addresses, schemes := []string{text}, []string{"https", "http"}
	switch d.Type {
	case DestinationNATS:
		addresses, schemes = strings.Split(text, ","), []string{"nats", "tls", "ws", "wss"}
	case DestinationSMTP:
		schemes = []string{"smtp", "smtps"}
	}
	var urls []*url.URL
	for _, address := range addresses {
		address = strings.TrimSpace(address)
		if d.Type == DestinationNATS && !strings.Contains(address, "://") {
			address = "nats://" + address // as NATS's own tools allow
		}
		parsed, err := url.Parse(address)
		if err != nil || parsed.Hostname() == "" || !slices.Contains(schemes, parsed.Scheme) {
			return nil, fmt.Errorf("must be a URL that begins with %s://", strings.Join(schemes, ":// or "))
		}
		if d.Type == DestinationSMTP && parsed.User != nil {
			return nil, errors.New("must hold no user; set user and password_file")
		}
		urls = append(urls, parsed)
	}
	return urls, nil
}

// Names are lower case because MySQL may compare them without regard to case.
var destinationName = regexp.MustCompile(`^[a-z0-9][a-z0-9_.-]{0,63}$`)

// maxReplicas is JetStream's own limit.
const maxReplicas = 5

func (d *Destination) validate(p *problems, key string) {
	if !slices.Contains(DestinationTypes(), d.Type) {
		checkOneOf(p, key+".type", d.Type, DestinationTypes())
		return
	}
	if !destinationName.MatchString(d.Label()) {
		p.add(key+".name", "use up to 64 lower-case letters, digits, dots, dashes and underscores")
	}
	if countSet(d.URL, d.URLFile, d.URLEnv) != 1 {
		p.add(key+".url", "set one of url, url_file and url_env")
	} else if _, err := d.ParseURLs(d.URL); d.URL != "" && err != nil {
		p.add(key+".url", "%v", err)
	}
	d.validateCredentials(p, key)
	d.validateOwnKeys(p, key)
	if d.Type == DestinationSMTP {
		d.validateMail(p, key)
	}
	for i := range d.Routes {
		d.Routes[i].validate(p, key+".routes."+strconv.Itoa(i))
	}
}

func (d *Destination) validateCredentials(p *problems, key string) {
	if countSet(d.PasswordFile, d.PasswordEnv, d.TokenFile, d.TokenEnv, d.CredentialsFile) > 1 {
		p.add(key, "set at most one password, token or credentials_file")
	}
	if (d.User == "") != (d.PasswordFile+d.PasswordEnv == "") {
		p.add(key+".user", "user goes together with password_file or password_env")
	}
	if (d.CertFile == "") != (d.KeyFile == "") {
		p.add(key+".cert_file", "cert_file goes together with key_file")
	}
}

// validateOwnKeys checks the keys that belong to one type.
func (d *Destination) validateOwnKeys(p *problems, key string) {
	for _, own := range []struct {
		key   string
		set   bool
		owner DestinationType
	}{
		{"credentials_file", d.CredentialsFile != "", DestinationNATS},
		{"jetstream", d.JetStream != "", DestinationNATS},
		{"replicas", d.Replicas != 0, DestinationNATS},
		{"max_bytes", d.MaxBytes != 0, DestinationNATS},
		{"verdicts", d.Verdicts != nil, DestinationNATS},
		{"from", d.From != "", DestinationSMTP},
		{"to", d.To != nil, DestinationSMTP},
		{"starttls", d.StartTLS != "", DestinationSMTP},
	} {
		if own.set && own.owner != d.Type {
			p.add(key+"."+own.key, "is only for type %s", own.owner)
		}
	}
	uses := []Use{UseAuto, UseRequired, UseNever}
	checkOneOf(p, key+".jetstream", cmp.Or(d.JetStream, UseAuto), uses)
	checkOneOf(p, key+".starttls", cmp.Or(d.StartTLS, UseAuto), uses)
	if d.Replicas < 0 || d.Replicas > maxReplicas {
		p.add(key+".replicas", "must be from 1 to %d", maxReplicas)
	}
}

func (d *Destination) validateMail(p *problems, key string) {
	if d.TokenFile+d.TokenEnv != "" {
		p.add(key, "SMTP takes a user and a password, not a token")
	}
	if _, err := mail.ParseAddress(d.From); err != nil {
		p.add(key+".from", "must be a mail address, such as inquest@example.org")
	}
	if len(d.To) == 0 {
		p.add(key+".to", "must list at least one mail address")
	}
	for i, address := range d.To {
		if _, err := mail.ParseAddress(address); err != nil {
			p.add(key+".to."+strconv.Itoa(i), "%q is not one mail address", address)
		}
	}
}

func countSet(values ...string) int {
	return len(slices.DeleteFunc(values, func(value string) bool { return value == "" }))
}
