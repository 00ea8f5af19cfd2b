package site

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"net/http"
	"os"
	"strconv"
	"strings"
	"sync"
	"time"

	"inquest/daemon"
	"inquest/daemon/access"
	"inquest/daemon/api"
	"inquest/daemon/client"
	"inquest/daemon/pipeline"
	"inquest/daemon/query"
	"inquest/internal/mysqlurl"
	"inquest/internal/store"
)

// ErrNoDaemon says that Connect found nothing to connect to.
var ErrNoDaemon = errors.New("no daemon is running here; start `inquest serve`, or name one with --socket or --server, or a store with --db")

// Connection is a way to ask the API.
type Connection struct {
	*client.Client
	// Close releases the store, if the connection opened one.
	Close func()
	// ToStore says that no daemon is behind it, but the store itself.
	ToStore bool
}

// Connect reaches the target. Without one, it takes the first that is
// there of a daemon on this host, the config's server, and the store.
func (s *Site) Connect(ctx context.Context, target Target) (Connection, error) {
	if target.DB != "" {
		return s.connectToStore(ctx)
	}
	conn, err := s.connectToDaemon(target)
	if location := s.StoreLocation(); errors.Is(err, ErrNoDaemon) && (mysqlurl.Is(location) || readable(location)) {
		return s.connectToStore(ctx)
	}
	return conn, err
}

func (s *Site) connectToDaemon(target Target) (Connection, error) {
	switch {
	case target.Socket != "":
		return Connection{Client: client.OverSocket(target.Socket), Close: func() {}}, nil
	case target.Server != "":
		return s.connectToServer()
	}
	for _, socket := range []string{s.socketPath(), cmp.Or(s.Config.Socket, SystemSocket)} {
		if daemon.SocketAnswers(socket) {
			return Connection{Client: client.OverSocket(socket), Close: func() {}}, nil
		}
	}
	if s.Config.Server != "" {
		return s.connectToServer()
	}
	return Connection{}, ErrNoDaemon
}

func readable(path string) bool {
	file, err := os.Open(path)
	return err == nil && file.Close() == nil
}

// ConnectInProcess treats the caller as an admin: whoever can open the store can read and change all of it.
func (s *Site) ConnectInProcess(ctx context.Context, db *store.Store, examiner *pipeline.Examiner) Connection {
	return Connection{Client: client.InProcess(s.localAPI(db, examiner), s.localAdmin(ctx)), Close: func() { _ = db.Close() }, ToStore: true}
}

func (s *Site) localAdmin(ctx context.Context) access.Caller {
	caller := access.Caller{Name: "uid " + strconv.Itoa(os.Getuid()), Role: access.Admin}
	if user, err := s.Accounts.ByUID(ctx, uint32(os.Getuid())); err == nil {
		caller.Name = user.Name
	}
	return caller
}

func (s *Site) localAPI(db *store.Store, examiner *pipeline.Examiner) http.Handler {
	routes := api.API{Service: &query.Service{Store: db, Examiner: examiner, Mail: s.mail(examiner), Now: time.Now}, Log: slog.New(slog.DiscardHandler)}
	return routes.Handler()
}

// Target is what the command line names to connect to. All of it may be empty.
type Target struct{ DB, Socket, Server string }

// Named reports whether the command line names anything.
func (t Target) Named() bool { return t != Target{} }

func (s *Site) connectToStore(ctx context.Context) (Connection, error) {
	rules, err := s.Rules()
	if err != nil {
		return Connection{}, err
	}
	db, err := s.ReadStore(ctx)
	if err != nil {
		return Connection{}, err
	}
	local := &localStore{site: s, examiner: s.Examiner(rules), db: db}
	local.handler = s.localAPI(db, local.examiner)
	return Connection{Client: client.InProcess(local, s.localAdmin(ctx)), Close: func() { _ = local.db.Close() }, ToStore: true}, nil
}

// localStore serves the API from a store that stays read-only until a request
// changes something, so that no command that only reads migrates it.
type localStore struct {
	site     *Site
	examiner *pipeline.Examiner

	mu       sync.Mutex
	db       *store.Store
	handler  http.Handler
	writable bool
}

func (l *localStore) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.writable && r.Method != http.MethodGet && !strings.HasPrefix(r.URL.Path, api.InternalPrefix+"/verdicts/") {
		_ = l.db.Close() // it only read
		db, err := l.site.OpenStore(r.Context(), false)
		if err != nil {
			w.WriteHeader(http.StatusServiceUnavailable)
			_ = json.NewEncoder(w).Encode(api.Failure{Error: err.Error()}) // to a buffer
			return
		}
		l.db, l.handler, l.writable = db, l.site.localAPI(db, l.examiner), true
	}
	l.handler.ServeHTTP(w, r)
}
