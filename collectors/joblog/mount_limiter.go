package joblog

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"
)

const (
	// maxReaders caps the readers on all mounts together, stuck ones included.
	maxReaders = 64
	// overdueAfter is how long a read may take before nobody waits for its place.
	overdueAfter = 3 * time.Second
)

var errStuck = errors.New("earlier reads have not returned")

// mountLimiter caps the readers on each mount. A read waits for its turn while those
// ahead of it make progress, and is turned away once they are all overdue.
type mountLimiter struct {
	perMount int

	mu    sync.Mutex
	slots []*slot
	freed chan struct{} // closed and replaced when a slot is released
}

// slot is one reader's place.
type slot struct {
	mount   string
	uid     uint32
	overdue time.Time
}

func newMountLimiter(perMount int) *mountLimiter {
	return &mountLimiter{perMount: perMount, freed: make(chan struct{})}
}

func (g *mountLimiter) acquire(ctx context.Context, mount string, uid uint32) (*slot, error) {
	for {
		wanted := &slot{mount: mount, uid: uid, overdue: time.Now().Add(overdueAfter)}
		ahead, freed := g.take(wanted)
		if len(ahead) == 0 {
			return wanted, nil
		}
		wait := time.Until(slices.MaxFunc(ahead, func(a, b *slot) int { return a.overdue.Compare(b.overdue) }).overdue)
		if wait <= 0 {
			return nil, errStuck
		}
		select {
		case <-freed:
		case <-time.After(wait):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// take gives a reader its slot, or returns the slots that are in its way. One user gets
// half of a mount's slots, since their links can lead to another that hangs.
func (g *mountLimiter) take(wanted *slot) (ahead []*slot, freed <-chan struct{}) {
	g.mu.Lock()
	defer g.mu.Unlock()
	all := slices.Clone(g.slots)
	onMount := slices.DeleteFunc(slices.Clone(all), func(s *slot) bool { return s.mount != wanted.mount })
	ofUser := slices.DeleteFunc(slices.Clone(onMount), func(s *slot) bool { return s.uid != wanted.uid })
	switch {
	case len(ofUser) >= (g.perMount+1)/2:
		return ofUser, g.freed
	case len(onMount) >= g.perMount:
		return onMount, g.freed
	case len(all) >= max(maxReaders, g.perMount):
		return all, g.freed
	}
	g.slots = append(g.slots, wanted)
	return nil, nil
}

func (g *mountLimiter) release(left *slot) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.slots = slices.DeleteFunc(g.slots, func(s *slot) bool { return s == left })
	close(g.freed)
	g.freed = make(chan struct{})
}
