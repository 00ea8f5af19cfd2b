package daemon

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/prometheus/client_golang/prometheus/promhttp"
	"golang.org/x/sync/errgroup"

	"inquest/daemon/access"
)

// ErrSocketInUse says that another daemon answers on the socket.
var ErrSocketInUse = errors.New("another daemon answers there")

// ListenSocket opens the unix socket to every local user: the kernel says who each one is.
func ListenSocket(path string) (net.Listener, error) {
	if SocketAnswers(path) {
		return nil, fmt.Errorf("socket %s: %w", path, ErrSocketInUse)
	}
	if info, err := os.Lstat(path); err == nil && info.Mode().Type() == fs.ModeSocket {
		_ = os.Remove(path) // left by a daemon that was killed; Listen reports it if it stays
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return nil, err
	}
	listener, err := net.Listen("unix", path)
	if err != nil {
		return nil, err
	}
	if err := os.Chmod(path, 0o666); err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	return listener, nil
}

// SocketAnswers reports whether something listens on a unix socket.
func SocketAnswers(path string) bool {
	conn, err := net.DialTimeout("unix", path, time.Second)
	return err == nil && conn.Close() == nil
}

// Handler serves every route.
func (d *Daemon) Handler() http.Handler {
	mux := http.NewServeMux()
	// Scrapes are open to anyone, and read the store, so those that come together share one reading.
	mux.Handle("GET /metrics", promhttp.HandlerFor(d.registry, promhttp.HandlerOpts{ErrorHandling: promhttp.ContinueOnError, CoalesceGather: true}))
	mux.HandleFunc("GET /healthz", serveAlive)
	mux.HandleFunc("GET /readyz", d.serveReady)
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		if handler := d.handler.Load(); handler != nil {
			(*handler).ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), healthKey{}, &d.health)))
		} else {
			http.Error(w, "starting", http.StatusServiceUnavailable)
		}
	})
	return mux
}

const shutdownGrace = 5 * time.Second

// Serve answers requests until ctx ends, and then lets those in progress finish.
func (d *Daemon) Serve(ctx context.Context, listeners ...net.Listener) error {
	server := &http.Server{
		Handler: d.Handler(), ConnContext: access.ConnContext, ErrorLog: slog.NewLogLogger(d.log.Handler(), slog.LevelDebug),
		ReadHeaderTimeout: 10 * time.Second, ReadTimeout: time.Minute, WriteTimeout: 5 * time.Minute, IdleTimeout: 2 * time.Minute,
	}
	group, ctx := errgroup.WithContext(ctx)
	for _, listener := range listeners {
		group.Go(func() error { return server.Serve(listener) })
	}
	<-ctx.Done()
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownGrace)
	defer cancel()
	if server.Shutdown(grace) != nil {
		_ = server.Close() // whoever is still waiting has had their time
	}
	if err := group.Wait(); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}
