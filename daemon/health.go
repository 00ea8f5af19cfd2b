package daemon

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"inquest/internal/safetext"
)

// health is what keeps the daemon from being ready. It is kept in memory, since
// the store may be what fails.
type health struct {
	discovered atomic.Bool

	mu       sync.Mutex
	problems map[string]string
	probes   map[string]func() error
}

// report notes how a part is doing, and returns whether that changed.
func (h *health) report(part string, err error) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	before := h.problems[part]
	if err == nil {
		delete(h.problems, part)
		return before != ""
	}
	if h.problems == nil {
		h.problems = map[string]string{}
	}
	h.problems[part] = err.Error()
	return before != err.Error()
}

// probe adds a check for a problem that the part cannot report itself, because it hangs.
func (h *health) probe(part string, check func() error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.probes == nil {
		h.probes = map[string]func() error{}
	}
	h.probes[part] = check
}

// forget drops the parts whose names begin with prefix.
func (h *health) forget(prefix string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	maps.DeleteFunc(h.problems, func(part, _ string) bool { return strings.HasPrefix(part, prefix) })
	maps.DeleteFunc(h.probes, func(part string, _ func() error) bool { return strings.HasPrefix(part, prefix) })
}

func (h *health) reset() { h.forget("") }

func (h *health) list() []string {
	h.mu.Lock()
	defer h.mu.Unlock()
	problems := map[string]string{}
	maps.Copy(problems, h.problems)
	for part, check := range h.probes {
		if err := check(); err != nil {
			problems[part] = err.Error()
		}
	}
	if len(problems) == 0 && !h.discovered.Load() {
		problems["scheduler"] = errStarting.Error()
	}
	var lines []string
	for _, part := range slices.Sorted(maps.Keys(problems)) {
		lines = append(lines, part+": "+safetext.Printable(problems[part]))
	}
	return lines
}

const pingTimeout = 3 * time.Second

func (d *Daemon) serveReady(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithTimeout(r.Context(), pingTimeout)
	defer cancel()
	problems := d.health.list()
	if err := d.store.Ping(ctx); err != nil {
		problems = append(problems, safetext.Printable(err.Error()))
	}
	if len(problems) > 0 {
		http.Error(w, "not ready\n"+strings.Join(problems, "\n"), http.StatusServiceUnavailable)
		return
	}
	fmt.Fprintln(w, "ready")
}

func serveAlive(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "ok") }

type healthKey struct{}

// NotReady returns what /readyz would complain of, to the handler of a request that the daemon has passed on.
func NotReady(ctx context.Context) []string {
	if h, ok := ctx.Value(healthKey{}).(*health); ok {
		return h.list()
	}
	return nil
}
