package lsf

import (
	"cmp"
	"context"
	"sync"

	"inquest/internal/capacity"
	"inquest/internal/model"
)

// hostSizes is how many slots each host has, which no log says.
type hostSizes struct {
	first sync.Once
	mutex sync.Mutex
	slots capacity.CPUs
}

func (s *hostSizes) record(nodes []model.Node) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.slots == nil {
		s.slots = capacity.CPUs{}
	}
	s.slots.Learn(nodes)
}

func (s *hostSizes) setShares(attempts []model.Attempt) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for i := range attempts {
		attempts[i].Share = cmp.Or(attempts[i].Share, s.slots.Share(&attempts[i]))
	}
}

// setShares asks bhosts the first time, since a backfill may begin before it is polled.
func (c *Collector) setShares(ctx context.Context, attempts []model.Attempt) {
	if len(attempts) == 0 {
		return
	}
	c.sizes.first.Do(func() {
		if c.has("bhosts") {
			_, _ = c.snapshot(ctx, c.now()) // without it, a job counts as holding all of its hosts
		}
	})
	c.sizes.setShares(attempts)
}
