package pipeline

import (
	"context"
	"slices"

	"inquest/correlate/verdict"
	"inquest/internal/hostlist"
	"inquest/internal/model"
	"inquest/internal/store"
)

// maxNeighbours is how many later attempts are searched for one that shared a node.
// Where there are more, the node counts as shared.
const maxNeighbours = 2000

// addSharing says whom else a line of a node's log may be about, where the attempt's record does not.
func (s *caseFacts) addSharing(ctx context.Context, v *store.View, c *verdict.Case) error {
	a := &c.Attempt
	if a.Share == 1 {
		return nil
	}
	if s.tracksGPUs == nil {
		tracks, err := v.TracksGPUs(ctx)
		if err != nil {
			return err
		}
		s.tracksGPUs = &tracks
	}
	c.GPUsUntracked = !*s.tracksGPUs
	if a.Share != 0 || !slices.ContainsFunc(c.NodeLogs, func(line model.NodeLog) bool { return !line.NamesJob() }) {
		return nil
	}
	if s.hasLive || !a.Finished() {
		c.OtherUsers = true // those that still run are not in the history
		return nil
	}
	neighbours, complete, err := v.Neighbours(ctx, a, a.End.Add(-verdict.LogsBefore), maxNeighbours)
	c.OtherUsers = !complete || slices.ContainsFunc(neighbours, hostlist.SetOf(a.Nodes).Overlaps)
	return err
}
