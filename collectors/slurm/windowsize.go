package slurm

import (
	"cmp"
	"time"
)

// slurmdbd and sacct each hold a query's whole answer in memory, at about 2 KB
// a job, so windows are sized to hold about rowsPerWindow jobs.
const (
	rowsPerWindow = 20_000
	firstWindow   = time.Hour
	leastWindow   = time.Minute
	widestWindow  = 48 * time.Hour
)

// windowSize sizes the windows of sacct's queries from the answers so far.
type windowSize struct {
	next time.Duration
	// limit is the longest window that slurmdbd is thought to accept, or 0.
	limit time.Duration
	// rows and span sum up the windows that held jobs, so that a quiet spell
	// does not lead to a window that is far too wide for the busy one beyond it.
	rows int
	span time.Duration
}

func (p *windowSize) width() time.Duration {
	return min(cmp.Or(p.next, firstWindow), p.longest())
}

func (p *windowSize) longest() time.Duration { return cmp.Or(p.limit, 7*24*time.Hour) }

// learn takes the size of a full window's answer.
func (p *windowSize) learn(span time.Duration, rows int) {
	next := min(4*p.width(), widestWindow)
	if rows > 0 {
		p.rows, p.span = p.rows+rows, p.span+span
		next = min(next, spanOf(span, rows))
	}
	if p.rows > 0 {
		next = min(next, spanOf(p.span, p.rows))
	}
	p.next = max(next, leastWindow).Truncate(time.Second)
}

// spanOf returns how long a window must be to hold rowsPerWindow, at the given rate.
func spanOf(span time.Duration, rows int) time.Duration {
	return time.Duration(min(float64(span)*rowsPerWindow/float64(rows), float64(widestWindow)))
}

// narrow is for a window that took too long, or was too large for slurmdbd.
func (p *windowSize) narrow() { p.next = max(p.width()/2, leastWindow).Truncate(time.Second) }

// refuse is for a window that was longer than slurmdbd allows. It reports whether a shorter one is left to try.
func (p *windowSize) refuse(span time.Duration) bool {
	p.limit = max(span/2, leastWindow).Truncate(time.Second)
	return span > leastWindow
}
