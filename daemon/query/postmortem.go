package query

import (
	"cmp"
	"context"
	"slices"

	"inquest/internal/hostlist"
	"inquest/internal/model"
)

// PostMortem is a verdict with the record that it is about.
type PostMortem struct {
	Verdict model.Verdict
	Attempt model.Attempt
	// Events are those on its nodes while it ran, and soon after.
	Events []model.NodeEvent
	// OutOfService holds those of the cluster's nodes that are so now.
	OutOfService hostlist.Set
	Overruled    bool
	// Incident, if it has one, lists neither victims nor evidence.
	Incident *model.Incident
}

// PostMortem returns all that is known of one attempt.
func (s *Service) PostMortem(ctx context.Context, id model.AttemptID) (PostMortem, error) {
	found, err := s.find(ctx, id)
	if err != nil {
		return PostMortem{}, err
	}
	verdicts, verdictErr := s.verdictsOf(ctx, []row{found})
	if found.waits != nil && verdictErr == nil {
		return PostMortem{Verdict: verdicts[0], Attempt: found.Attempt}, nil
	}
	cases, casesErr := s.Examiner.Cases(ctx, &found.cluster.View, []*model.Attempt{&found.Attempt})
	if err := cmp.Or(verdictErr, casesErr); err != nil {
		return PostMortem{}, err
	}
	c := &cases[0]
	p := PostMortem{Verdict: verdicts[0], Attempt: found.Attempt, OutOfService: c.OutOfService, Overruled: c.Overruling != nil}
	if err := noteAlike(ctx, &found, &p.Verdict); err != nil {
		return p, err
	}
	byNode := map[string][]model.NodeEvent{}
	for _, event := range c.Events {
		byNode[event.Node] = append(byNode[event.Node], event)
	}
	for _, events := range byNode {
		p.Events = append(p.Events, withoutEchoes(events)...)
	}
	slices.SortFunc(p.Events, func(a, b model.NodeEvent) int {
		return cmp.Or(a.Start.Compare(b.Start), hostlist.Compare(a.Node, b.Node))
	})
	if c.Incident != nil && p.Verdict.Incident != nil {
		p.Incident = new(VisibleIncident(ctx, *c.Incident))
		p.Incident.Evidence, p.Incident.Actions = nil, nil
	}
	return p, nil
}
