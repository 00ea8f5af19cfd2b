package access

import (
	"context"
	"fmt"
	"maps"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"
)

const (
	// burstSeconds is how many seconds' worth of its rate a caller may use at once.
	burstSeconds = 10
	// maxWorking requests are worked on at a time. They take fewer connections
	// than the store has, so that the pipeline never waits for one.
	maxWorking = 3
	// maxWorkingPerCaller leaves room for the others while one caller asks slow questions.
	maxWorkingPerCaller = 2
	// maxWaiting is how many requests one caller may have unanswered. It holds back one who asks
	// for more than the daemon can answer, though that is less than the rate.
	maxWaiting = 100
	// refusalPause keeps a client that retries at once from using up the processor.
	refusalPause = 100 * time.Millisecond
	// sweepEvery is how often the callers who have gone are forgotten.
	sweepEvery = time.Minute
)

// RateError says that a caller has made too many requests.
type RateError struct{ PerSecond int }

func (e *RateError) Error() string {
	return fmt.Sprintf("too many requests: each caller may make %d a second (access.rate_limit), and wait for %d at a time", e.PerSecond, maxWaiting)
}

// semaphore serves those who wait for it in order.
type semaphore chan struct{}

func (s semaphore) acquire(ctx context.Context) (release func(), err error) {
	select {
	case s <- struct{}{}:
		return sync.OnceFunc(func() { <-s }), nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// quota is one caller's share of the daemon.
type quota struct {
	rate    *rate.Limiter
	working semaphore
	// waiting counts its unanswered requests.
	waiting atomic.Int32
}

// quotas holds the quota of each recent caller.
type quotas struct {
	mu       sync.Mutex
	byCaller map[string]*quota
	swept    time.Time
	working  semaphore
}

// charge counts a request, which its caller must take off waiting when it is answered.
// A perSecond of 0 allows any rate.
func (q *quotas) charge(caller string, perSecond int, now time.Time) (*quota, error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.byCaller == nil {
		q.byCaller, q.working = map[string]*quota{}, make(semaphore, maxWorking)
	}
	if now.Sub(q.swept) > sweepEvery {
		q.swept = now
		maps.DeleteFunc(q.byCaller, func(_ string, old *quota) bool {
			return old.waiting.Load() == 0 && old.rate.TokensAt(now) >= float64(old.rate.Burst())
		})
	}
	own := q.byCaller[caller]
	if own == nil {
		own = &quota{rate: rate.NewLimiter(rate.Limit(perSecond), perSecond*burstSeconds), working: make(semaphore, maxWorkingPerCaller)}
		q.byCaller[caller] = own
	}
	if perSecond > 0 && (own.waiting.Load() >= maxWaiting || !own.rate.AllowN(now, 1)) {
		return nil, &RateError{PerSecond: perSecond}
	}
	own.waiting.Add(1)
	return own, nil
}

// quotaKey tells known callers apart by name, and the others by address.
func quotaKey(r *http.Request, caller Caller) string {
	if caller.Role > Anonymous {
		return "user " + caller.Name
	}
	address, _, _ := net.SplitHostPort(r.RemoteAddr) // a unix socket has none
	return address
}

// releasingWriter gives up a request's turn when its answer begins, so that a
// client that reads slowly holds up nobody else.
type releasingWriter struct {
	http.ResponseWriter
	release func()
}

func (w releasingWriter) Write(p []byte) (int, error) {
	w.release()
	return w.ResponseWriter.Write(p)
}

// Unwrap is for http.ResponseController.
func (w releasingWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }
