package actions

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"inquest/internal/hostlist"
	"inquest/internal/model"
	"inquest/internal/render"
	"inquest/internal/safetext"
	"inquest/internal/store"
)

const (
	// pendingFor is how long a drain is tried.
	pendingFor = 10 * time.Minute
	maxDetail  = 300
)

// carryOut drains a pending drain's nodes. Schedulers have no compare-and-set,
// so it reads them just before, and again afterwards.
func (s *step) carryOut(ctx context.Context, drain model.Drain, incident *model.Incident) error {
	nodes, err := s.read(ctx, drain.ID, hostlist.Names(drain.Nodes))
	if err != nil {
		return s.postpone(ctx, drain, err)
	}
	events, err := s.cluster.NodeEvents(ctx, drain.At, time.Time{})
	if err != nil {
		return err
	}
	var changed outcomes
	var ready []string
	for _, node := range nodes {
		if o := s.obstacle(&drain, incident, &node, events); o.status != "" {
			changed.add(o.status, o.detail, node.Name)
		} else {
			ready = append(ready, node.Name)
		}
	}
	if len(ready) > 0 {
		// A daemon that was paused must not act beside its successor.
		if err := (store.Alerting{Cluster: s.cluster}).CheckActive(ctx); err != nil {
			return err
		}
		drainErr := s.Controller.DrainNodes(ctx, ready, drain.Reason)
		after, readErr := s.read(ctx, drain.ID, ready)
		for _, node := range after {
			if hasReason(&node, &drain) {
				changed.add(model.DrainDone, "", node.Name)
			}
		}
		drain.Detail = detailOf(cmp.Or(drainErr, readErr, errors.New("the scheduler does not show the drain")))
	}
	return s.split(ctx, drain, changed)
}

// obstacle says why a node of a pending drain is not to be drained now, or returns nothing.
func (s *step) obstacle(drain *model.Drain, incident *model.Incident, node *model.Node, events []model.NodeEvent) outcome {
	meanwhile := slices.IndexFunc(events, func(e model.NodeEvent) bool { return e.Node == node.Name && !e.Start.Before(drain.At) })
	switch {
	case hasReason(node, drain):
		return outcome{status: model.DrainDone}
	case !drainable(node):
		return outcome{model.DrainAborted, "out of service or not ready for jobs: " + stateOf(node)}
	case meanwhile >= 0 && events[meanwhile].Reason == drain.Reason:
		return outcome{status: model.DrainResumed}
	case meanwhile >= 0:
		return outcome{model.DrainAborted, "it left service and was returned meanwhile"}
	case !s.Config.Enabled:
		return outcome{model.DrainAborted, "draining was turned off"}
	case s.state.Stop != nil:
		return outcome{model.DrainAborted, stoppedDetail}
	case !drainHelps(incident):
		return outcome{model.DrainAborted, "the incident no longer calls for it"}
	case s.now.Sub(drain.At) > pendingFor:
		return outcome{model.DrainFailed, cmp.Or(drain.Detail, "the daemon was stopped before it could act")}
	default:
		return outcome{}
	}
}

func hasReason(node *model.Node, drain *model.Drain) bool {
	return node.Availability != model.NodeInService && node.Reason == drain.Reason
}

func stateOf(node *model.Node) string {
	return render.Cut(safetext.Printable(cmp.Or(node.Reason, node.State)), maxDetail)
}

func detailOf(err error) string { return render.Cut(safetext.Printable(err.Error()), maxDetail) }

// read returns exactly the named nodes. An answer that lacks one is a failure:
// nothing may be done to a node whose state is not known.
func (s *step) read(ctx context.Context, drain int64, names []string) ([]model.Node, error) {
	defer func() { s.asked[drain] = s.Now() }()
	nodes, err := s.Controller.ReadNodes(ctx, names)
	if err != nil {
		return nil, fmt.Errorf("read the nodes: %w", err)
	}
	missing := hostlist.NewSet(names...)
	nodes = slices.DeleteFunc(nodes, func(node model.Node) bool {
		defer delete(missing, node.Name)
		return !missing.Has(node.Name)
	})
	if len(missing) > 0 {
		return nil, fmt.Errorf("the scheduler said nothing of %s", missing)
	}
	return nodes, nil
}

// postpone notes why nothing could be done. A node that has left the cluster must not hold up the others.
func (s *step) postpone(ctx context.Context, drain model.Drain, cause error) error {
	var changed outcomes
	for _, name := range hostlist.Names(drain.Nodes) {
		if _, err := s.cluster.Node(ctx, name); errors.Is(err, store.ErrNotFound) {
			changed.add(model.DrainOverridden, "the scheduler no longer has the node", name)
		} else if err != nil {
			return err
		}
	}
	if drain.Status != model.DrainDone {
		drain.Detail = detailOf(cause)
	}
	return s.split(ctx, drain, changed)
}

// split stores a drain's changed nodes as drains of their own. The rest keep its
// id, status and detail; if none are left, the first of the others takes the id.
func (s *step) split(ctx context.Context, drain model.Drain, changed outcomes) error {
	rest := hostlist.SetOf(drain.Nodes)
	var parts []model.Drain
	for _, o := range changed.order {
		part := drain
		part.ID, part.Nodes, part.Status, part.Detail = 0, hostlist.Compress(changed.nodes[o]), o.status, o.detail
		part.UpdatedAt = s.Now().UTC().Truncate(time.Second)
		parts = append(parts, part)
		for _, name := range changed.nodes[o] {
			delete(rest, name)
		}
	}
	if drain.Nodes = rest.String(); len(rest) == 0 {
		parts[0].ID = drain.ID
	} else {
		parts = append([]model.Drain{drain}, parts...)
	}
	return s.save(ctx, parts, nil)
}
