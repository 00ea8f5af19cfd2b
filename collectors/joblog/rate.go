package joblog

import (
	"context"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

// refundableLimiter is a rate limit whose charges can be given back in part.
type refundableLimiter struct {
	limiter *rate.Limiter

	mu     sync.Mutex
	credit int
}

func newRefundableLimiter(perSecond int) *refundableLimiter {
	return &refundableLimiter{limiter: rate.NewLimiter(rate.Limit(perSecond), perSecond)}
}

// wait pays from what was given back, and waits for the rest.
func (a *refundableLimiter) wait(ctx context.Context, cost int) error {
	a.mu.Lock()
	paid := min(cost, a.credit)
	a.credit -= paid
	a.mu.Unlock()
	return a.limiter.WaitN(ctx, cost-paid)
}

// charge is for what has been done already, so it is the next caller that waits.
func (a *refundableLimiter) charge(cost int) {
	for burst := a.limiter.Burst(); cost > 0; cost -= burst {
		a.limiter.ReserveN(time.Now(), min(cost, burst))
	}
}

func (a *refundableLimiter) refund(amount int) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.credit = min(a.credit+amount, a.limiter.Burst())
}
