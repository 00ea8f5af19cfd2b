package site

import (
	"crypto/tls"
	"fmt"
	"net"
	"net/http"
	"time"

	"inquest/config"
	"inquest/daemon/access"
	"inquest/daemon/pipeline"
	"inquest/daemon/query"
	"inquest/daemon/web"
	"inquest/internal/store"
)

// Handler serves the API and the pages to callers whom it has identified.
func (s *Site) Handler(db *store.Store, examiner *pipeline.Examiner) (http.Handler, error) {
	service := &query.Service{Store: db, Examiner: examiner, Mail: s.mail(examiner), Now: time.Now}
	gate := &access.Gate{
		Config: s.Config.Access, Accounts: s.Accounts, Tokens: service.Store,
		MUNGE: access.NewMUNGE(s.Config.Access.MUNGE, s.Runner), Now: service.Now, Log: s.Log,
	}
	return web.New(web.Options{Service: service, Gate: gate, ExternalURL: s.Config.ExternalURL, Poll: s.Config.Poll.Std(), Version: s.Version, Log: s.Log})
}

// listenTCP opens the daemon's port, and returns its URL.
func (s *Site) listenTCP() (listener net.Listener, url string, err error) {
	var secured *tls.Config
	if settings := s.Config.Access.TLS; settings.CertFile != "" {
		if secured, err = access.ServerTLS(settings, s.Log); err != nil {
			return nil, "", err
		}
	}
	if listener, err = net.Listen("tcp", s.Config.Listen); err != nil {
		return nil, "", fmt.Errorf("%w; choose another address with --listen", err)
	}
	address := *listener.Addr().(*net.TCPAddr)
	if !address.IP.IsLoopback() {
		s.warnOfExposure(secured != nil)
	}
	if address.IP.IsUnspecified() {
		address.IP = net.IPv4(127, 0, 0, 1) // browsers refuse 0.0.0.0
	}
	if secured != nil {
		return tls.NewListener(listener, secured), "https://" + address.String(), nil
	}
	return listener, "http://" + address.String(), nil
}

func (s *Site) warnOfExposure(secured bool) {
	if role := s.Config.Access.Anonymous; role != config.AnonymousNone {
		s.Log.Warn("anyone who reaches the port reads everyone's jobs", "listen", s.Config.Listen, "access.anonymous", role)
	}
	if !secured {
		s.Log.Warn("tokens and job output cross the network unencrypted; set access.tls", "listen", s.Config.Listen)
	}
}
