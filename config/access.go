package config

import (
	"fmt"
	"net/netip"
	"regexp"
	"slices"
)

// Access says how callers are known, and who may see and do what.
type Access struct {
	// AdminGroup reads and changes everything, as root does.
	AdminGroup string `yaml:"admin_group"`
	// HelpdeskGroup reads everything.
	HelpdeskGroup string `yaml:"helpdesk_group"`
	// Anonymous is what anyone who reaches the daemon may do, known or not.
	Anonymous AnonymousRole `yaml:"anonymous"`
	// TokenFile holds the token that commands send to the server.
	TokenFile string `yaml:"token_file"`
	// RateLimit is how many requests a second each caller may make; 0 allows any number.
	RateLimit int `yaml:"rate_limit"`

	MUNGE MUNGE `yaml:"munge"`
	Proxy Proxy `yaml:"proxy"`
	TLS   TLS   `yaml:"tls"`
}

// AnonymousRole is the role of a caller who is not known.
type AnonymousRole string

// The roles that can be given to everyone.
const (
	AnonymousNone     AnonymousRole = "none"
	AnonymousHelpdesk AnonymousRole = "helpdesk"
	AnonymousAdmin    AnonymousRole = "admin"
)

// MUNGE is how users on other hosts of the cluster are known.
type MUNGE struct {
	Enabled bool `yaml:"enabled"`
	// Socket is munged's, if it is not the default.
	Socket string `yaml:"socket"`
	// DaemonUser, if set, is the only user who can decode a command's credential.
	DaemonUser string `yaml:"daemon_user"`
}

// Proxy is a web server that signs people in, and names them in a header.
type Proxy struct {
	Header string `yaml:"header"`
	// User is the proxy's account, if it runs on the daemon's host.
	User string `yaml:"user"`
	// Addresses are the proxy's, if it runs elsewhere.
	Addresses []Network `yaml:"addresses"`
}

// TLS secures the daemon's port.
type TLS struct {
	CertFile string `yaml:"cert_file"`
	KeyFile  string `yaml:"key_file"`
	// CAFile is what commands trust, besides the system's authorities.
	CAFile string `yaml:"ca_file"`
}

// Network is an IP address, or a range of them.
type Network netip.Prefix

// UnmarshalText implements encoding.TextUnmarshaler.
func (n *Network) UnmarshalText(text []byte) error {
	prefix, err := netip.ParsePrefix(string(text))
	if address, addressErr := netip.ParseAddr(string(text)); addressErr == nil {
		prefix, err = address.Prefix(address.BitLen())
	}
	if err != nil {
		return fmt.Errorf("%q is not an address such as 10.0.0.5 or 10.0.0.0/28", text)
	}
	*n = Network(prefix)
	return nil
}

// Contains reports whether the address is in the network.
func (n Network) Contains(address netip.Addr) bool { return netip.Prefix(n).Contains(address) }

func defaultAccess() Access {
	return Access{Anonymous: AnonymousNone, RateLimit: 50, MUNGE: MUNGE{Enabled: true}}
}

var headerName = regexp.MustCompile(`^[A-Za-z0-9_-]+$`)

func (a *Access) validate(p *problems) {
	if !slices.Contains([]AnonymousRole{AnonymousNone, AnonymousHelpdesk, AnonymousAdmin}, a.Anonymous) {
		p.add("access.anonymous", "must be none, helpdesk or admin")
	}
	if (a.TLS.CertFile == "") != (a.TLS.KeyFile == "") {
		p.add("access.tls", "needs both cert_file and key_file")
	}
	if a.RateLimit < 0 || a.RateLimit > 1_000_000 {
		p.add("access.rate_limit", "must be from 1 to 1000000 requests a second, or 0 for no limit")
	}
	a.Proxy.validate(p)
}

func (x *Proxy) validate(p *problems) {
	switch named := x.User != "" || len(x.Addresses) > 0; {
	case named && !headerName.MatchString(x.Header):
		p.add("access.proxy.header", "must be the name of a header, such as X-Remote-User")
	case !named && x.Header != "":
		p.add("access.proxy", "anyone can send a header: say who the proxy is, with user or addresses")
	}
	for _, network := range x.Addresses {
		if network.Contains(netip.AddrFrom4([4]byte{127, 0, 0, 1})) || network.Contains(netip.IPv6Loopback()) {
			p.add("access.proxy.addresses", "every local user has %s; name a local proxy's account with access.proxy.user", netip.Prefix(network))
		}
	}
}
