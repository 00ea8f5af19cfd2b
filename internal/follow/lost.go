package follow

import (
	"context"
	"slices"
)

// checkForLoss finds out, once the archives have been read, whether a file was
// deleted before it was read to its end. It reports each loss once.
func (p *pass) checkForLoss(ctx context.Context, live *file) error {
	lost := func() bool { return p.hole || slices.ContainsFunc(p.position.Marks, p.orphaned) }
	if lost() { // the first look may have fallen between two renames
		if err := p.readArchives(ctx, live); err != nil || p.result.Behind {
			return err
		}
	}
	p.result.Lost = lost()
	p.position.Marks = slices.DeleteFunc(slices.Clone(p.position.Marks), p.orphaned)
	p.position.Oldest = 0
	return nil
}

// orphaned reports whether a mark is that of an unfinished file which no longer exists under any name.
func (p *pass) orphaned(mark Mark) bool {
	return mark.Stamp == 0 && !slices.Contains(p.found, mark) && !slices.ContainsFunc(p.position.Marks, func(finished Mark) bool {
		return finished.Stamp != 0 && finished.Head == mark.Head && finished.Offset >= mark.Offset
	})
}

// skipsANumber reports whether, of the numbered archives from oldest down to 1, one is missing.
// Number 0 is what LSF calls the newest while it moves the others up.
func skipsANumber(archives []Archive, oldest uint64) bool {
	if oldest >= 1970 { // a year
		return false
	}
	present := map[uint64]bool{}
	for _, archive := range archives {
		present[archive.generation()] = true
	}
	for number := uint64(1); number < oldest && !present[0]; number++ {
		if !present[number] {
			return true
		}
	}
	return false
}
