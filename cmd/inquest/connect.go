package main

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net/url"
	"os"
	"strconv"
	"time"

	"inquest/collectors/lsf"
	"inquest/collectors/slurm"
	"inquest/daemon"
	"inquest/daemon/access"
	"inquest/daemon/api"
	"inquest/daemon/client"
	"inquest/daemon/pipeline"
	"inquest/daemon/query"
	"inquest/internal/model"
	"inquest/internal/mysqlurl"
	"inquest/internal/store"
)

var errNoDaemon = errors.New("no daemon is running here; start `inquest serve`, or name one with --socket or --server, or a store with --db")

// connection is a way to ask the API.
type connection struct {
	*client.Client
	// Close releases the store, if the connection opened one.
	Close func()
}

// connect reaches what the flags name. Without any, it takes the first that is
// there of a daemon on this host, the config's server, and the store.
func (a *app) connect(ctx context.Context) (connection, error) {
	switch {
	case a.flags.db != "":
		return a.connectToStore(ctx)
	case a.flags.socket != "":
		return connection{client.OverSocket(a.flags.socket), func() {}}, nil
	case a.flags.server != "":
		return a.connectToServer()
	}
	for _, socket := range []string{a.socketPath(), cmp.Or(a.config.Socket, systemSocket)} {
		if daemon.SocketAnswers(socket) {
			return connection{client.OverSocket(socket), func() {}}, nil
		}
	}
	if a.config.Server != "" {
		return a.connectToServer()
	}
	if location := a.storeLocation(); mysqlurl.Is(location) || readable(location) {
		return a.connectToStore(ctx)
	}
	return connection{}, errNoDaemon
}

// namesTarget reports whether the flags say whom to ask.
func (f *globalFlags) namesTarget() bool { return f.db != "" || f.socket != "" || f.server != "" }

func readable(path string) bool {
	file, err := os.Open(path)
	return err == nil && file.Close() == nil
}

func (a *app) connectToStore(ctx context.Context) (connection, error) {
	examiner, err := a.examiner()
	if err != nil {
		return connection{}, err
	}
	s, err := a.openStore(ctx, false)
	if err != nil {
		return connection{}, err
	}
	return a.connectInProcess(ctx, s, examiner), nil
}

// connectInProcess treats the caller as an admin: whoever can open the store can read and change all of it.
func (a *app) connectInProcess(ctx context.Context, s *store.Store, examiner *pipeline.Examiner) connection {
	caller := access.Caller{Name: "uid " + strconv.Itoa(os.Getuid()), Role: access.Admin}
	if user, err := a.accounts.ByUID(ctx, uint32(os.Getuid())); err == nil {
		caller.Name = user.Name
	}
	routes := api.API{Service: &query.Service{Store: s, Examiner: examiner, Now: time.Now}, Log: slog.New(slog.DiscardHandler)}
	return connection{client.InProcess(routes.Handler(), caller), func() { _ = s.Close() }}
}

func (a *app) openStore(ctx context.Context, create bool) (*store.Store, error) {
	return store.Open(ctx, a.storeLocation(), store.Options{Create: create, Lease: a.config.Lease.Std()})
}

func (a *app) examiner() (*pipeline.Examiner, error) {
	catalogue, err := a.loadRules()
	if err != nil {
		return nil, err
	}
	return a.examinerWith(catalogue), nil
}

func (a *app) examinerWith(rules model.RuleBook) *pipeline.Examiner {
	return &pipeline.Examiner{Rules: rules, Dialects: map[model.Scheduler]model.Dialect{
		model.Slurm: slurm.Dialect{},
		model.LSF:   lsf.New(a.config.LSF, a.runner).Dialect(),
	}}
}

// params begins a request's parameters with the cluster that the flag picks.
func (a *app) params() url.Values {
	params := url.Values{}
	if a.flags.cluster != "" {
		params.Set("cluster", a.flags.cluster)
	}
	return params
}
