package site

import (
	"bytes"
	"context"
	"net"
	"net/http"
	"sync/atomic"
	"time"

	"inquest/config"
	"inquest/daemon"
	"inquest/daemon/access"
	"inquest/daemon/query"
	"inquest/daemon/web"
	"inquest/internal/model"
)

// View serves the pages and the API from the store until ctx ends. It polls nothing,
// sends nothing and writes nothing. Without listen, it takes a free port on loopback.
// It gives announce its URL, and a token for a browser that the kernel cannot vouch for.
func (s *Site) View(ctx context.Context, listen string, zone *time.Location, announce func(url, token string)) error {
	rules, err := s.Rules()
	if err != nil {
		return err
	}
	db, err := s.ReadStore(ctx)
	if err != nil {
		return err
	}
	defer db.Close()

	// The store's own tokens are not accepted: a backup holds those that have been revoked since.
	secret, hash, _ := access.NewSecret()
	gate := &access.Gate{
		Config: s.Config.Access, Accounts: s.Accounts, Tokens: ownToken{hash, s.localAdmin(ctx).Name}, ReadOnly: true,
		MUNGE: access.NewMUNGE(s.Config.Access.MUNGE, s.Runner), Now: time.Now, Log: s.Log,
	}
	examiner := s.Examiner(rules)
	var last atomic.Pointer[time.Time]
	service := &query.Service{Store: db, Examiner: examiner, Mail: s.mail(examiner), Now: func() time.Time { return *last.Load() }}
	service.Mail = s.mail(service.Examiner) // only to show notices: the gate refuses every change
	pages, err := web.New(web.Options{Service: service, Gate: gate, History: true, Zone: zone, Version: s.Version, Log: s.Log})
	if err != nil {
		return err
	}
	// A daemon or an import may still be writing to the store.
	handler := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if moment, err := service.LastRecorded(r.Context()); err == nil {
			last.Store(&moment)
		}
		pages.ServeHTTP(w, r)
	})
	last.Store(new(time.Now()))

	if s.Config.Listen = listen; listen == "" {
		s.Config.Listen, s.Config.Access.TLS = "127.0.0.1:0", config.TLS{}
		if probe, err := net.Listen("tcp", viewAddress); err == nil && probe.Close() == nil {
			s.Config.Listen = viewAddress
		}
	}
	port, url, err := s.listenTCP()
	if err != nil {
		return err
	}
	defer port.Close()
	announce(url, secret)
	d := daemon.New(db, s.Log, s.Version)
	plan := &daemon.Plan{Config: s.Config, Handler: handler, Discover: func(context.Context) ([]daemon.Watch, error) { return nil, nil }}
	if err := d.Run(ctx, plan, nil); err != nil { // with nothing to watch, it returns at once
		return err
	}
	return d.Serve(ctx, port)
}

// viewAddress is not the daemon's, which may be about to start.
const viewAddress = "127.0.0.1:9748"

// ownToken is a single token, of the user who started the view.
type ownToken struct {
	hash []byte
	user string
}

func (t ownToken) TokenByHash(_ context.Context, hash []byte) (*model.Token, error) {
	if !bytes.Equal(hash, t.hash) {
		return nil, nil
	}
	return &model.Token{User: t.user}, nil
}
