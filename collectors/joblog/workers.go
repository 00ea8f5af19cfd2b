package joblog

import (
	"errors"
	"slices"
	"sync"
	"time"

	"inquest/internal/scan"
)

const (
	// maxIdle readers wait for their user's next job, each for up to idleTimeout.
	maxIdle     = 8
	idleTimeout = time.Minute
)

var errClosed = errors.New("the daemon is stopping")

// workers starts readers, and caches the latest few, since one user's jobs often fail together.
type workers struct {
	start func(setup) (reader, error)
	rules scan.Packed

	mu     sync.Mutex
	idle   []*worker // longest idle first
	closed bool
}

// worker is a reader, and who it runs as.
type worker struct {
	reader
	identity  string
	idleTimer *time.Timer
}

// get returns a reader that nobody else is using.
func (c *workers) get(as identity) (*worker, error) {
	c.mu.Lock()
	closed, key := c.closed, as.key()
	kept := c.takeIdle(func(m *worker) bool { return m.identity == key })
	c.mu.Unlock()
	switch {
	case closed:
		return nil, errClosed
	case kept != nil:
		return kept, nil
	}
	started, err := c.start(setup{As: as, Rules: c.rules})
	return &worker{reader: started, identity: key}, err
}

func (c *workers) takeIdle(wanted func(*worker) bool) *worker {
	at := slices.IndexFunc(c.idle, wanted)
	if at < 0 {
		return nil
	}
	m := c.idle[at]
	c.idle = slices.Delete(c.idle, at, at+1)
	m.idleTimer.Stop()
	return m
}

// put takes back a reader that can be used again.
func (c *workers) put(m *worker) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.closed {
		go m.stop()
		return
	}
	m.idleTimer = time.AfterFunc(idleTimeout, func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.evict(m)
	})
	if c.idle = append(c.idle, m); len(c.idle) > maxIdle {
		c.evict(c.idle[0])
	}
}

func (c *workers) evict(idle *worker) {
	if c.takeIdle(func(m *worker) bool { return m == idle }) != nil {
		go idle.stop()
	}
}

func (c *workers) close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.closed = true
	for len(c.idle) > 0 {
		c.evict(c.idle[0])
	}
}
