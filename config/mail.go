package config

import (
	"path/filepath"
	"regexp"
	"time"
)

// Mail is how mail reaches the owners of jobs. Without a URL, none is sent.
type Mail struct {
	// These have the meaning that they have for an alert's destination.
	URL          string   `yaml:"url"`
	From         string   `yaml:"from"`
	StartTLS     Use      `yaml:"starttls"`
	User         string   `yaml:"user"`
	PasswordFile string   `yaml:"password_file"`
	PasswordEnv  string   `yaml:"password_env"`
	CAFile       string   `yaml:"ca_file"`
	Timeout      Duration `yaml:"timeout"`

	// Domain makes a user's own address: USER@Domain.
	Domain string `yaml:"domain"`
	// Expire is how long a mail is tried before it is given up.
	Expire Duration `yaml:"expire"`

	// SlurmUser runs `inquest mail`. No other user but an admin may hand mail over.
	SlurmUser string `yaml:"slurm_user"`
	// Chain is the site's earlier MailProg.
	Chain string `yaml:"chain"`
	// ArrayWait is how long the first mail about an array waits for further tasks.
	ArrayWait Duration `yaml:"array_wait"`

	Notices Notices `yaml:"notices"`
}

// Notices are the mails that tell owners of an incident.
type Notices struct {
	Automatic bool `yaml:"automatic"`
	// Wait is how long after its detection an incident that is still open is reported automatically.
	Wait Duration `yaml:"wait"`
	// Template is the path of a text/template that replaces the built-in one.
	Template string `yaml:"template"`
}

func defaultMail() Mail {
	return Mail{Expire: Day, SlurmUser: "slurm", ArrayWait: Duration(time.Minute), Notices: Notices{Wait: Duration(30 * time.Minute)}}
}

// Server returns the SMTP server's settings.
func (m *Mail) Server() Destination {
	return Destination{
		Type: DestinationSMTP, URL: m.URL, From: m.From, StartTLS: m.StartTLS, Timeout: m.Timeout,
		User: m.User, PasswordFile: m.PasswordFile, PasswordEnv: m.PasswordEnv, CAFile: m.CAFile,
	}
}

var mailDomain = regexp.MustCompile(`^[A-Za-z0-9]([A-Za-z0-9.-]*[A-Za-z0-9])?$`)

func (m *Mail) validate(p *problems) {
	if m.Chain != "" && !filepath.IsAbs(m.Chain) {
		p.add("mail.chain", "must be a program's absolute path: Slurm gives MailProg no PATH")
	}
	if m.Expire.Std() < time.Minute {
		p.add("mail.expire", "must be at least 1m")
	}
	if (m.URL != "" || m.Domain != "") && !mailDomain.MatchString(m.Domain) {
		p.add("mail.domain", "must be the domain of the users' own addresses, such as example.org")
	}
	if m.URL == "" {
		if m.Notices.Automatic {
			p.add("mail.notices.automatic", "needs a mail server: set mail.url")
		}
		return
	}
	server := m.Server()
	server.To = []string{"user@example.org"} // each mail has its own
	server.validate(p, "mail")
}
