// Package actions drains the nodes of incidents, or records that it would have.
//
// Every step starts from the store and from what the scheduler says now. A drain
// is committed as pending before its command runs, so after a crash the next step
// finds out from the scheduler how far it got.
package actions

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"inquest/config"
	"inquest/internal/model"
	"inquest/internal/store"
)

// Drainer acts on one cluster. It must run only while this daemon is the active
// one, and is not safe for concurrent use.
type Drainer struct {
	Config config.Drain
	// Controller is used only if Config is enabled, or once was.
	Controller model.NodeController
	// Poll is the least time between two questions to the scheduler about one drain.
	Poll time.Duration
	Log  *slog.Logger
	Now  func() time.Time

	// These only save work, and may be lost.
	planned map[model.IncidentID]planned
	asked   map[int64]time.Time // by the drain's id
}

// step is one look at a cluster.
type step struct {
	*Drainer
	cluster *store.Cluster
	now     time.Time
	state   model.DrainState
}

// Step follows up the active drains, and then decides on new ones.
func (d *Drainer) Step(ctx context.Context, cluster *store.Cluster) (err error) {
	if d.planned == nil {
		d.planned, d.asked = map[model.IncidentID]planned{}, map[int64]time.Time{}
	}
	s := &step{Drainer: d, cluster: cluster, now: d.Now().UTC().Truncate(time.Second)}
	if s.state, err = cluster.DrainState(ctx); err != nil {
		return err
	}
	if s.state.WatchedSince.IsZero() || s.state.Enabled != d.Config.Enabled {
		if err := cluster.Update(ctx, func(tx *store.Tx) error { return s.noteConfig(ctx, tx) }); err != nil {
			return err
		}
	}
	return errors.Join(s.followUp(ctx), s.plan(ctx))
}

func (s *step) noteConfig(ctx context.Context, tx *store.Tx) (err error) {
	s.state, err = tx.ChangeDrainState(ctx, func(state *model.DrainState) {
		if state.Enabled = s.Config.Enabled; state.WatchedSince.IsZero() {
			state.WatchedSince = s.now
		}
	})
	return err
}

// outcome is a status with its explanation.
type outcome struct {
	status model.DrainStatus
	detail string
}

// outcomes sorts nodes by what becomes of them, in the order in which they were added.
type outcomes struct {
	order []outcome
	nodes map[outcome][]string
}

func (o *outcomes) add(status model.DrainStatus, detail string, nodes ...string) {
	key := outcome{status, detail}
	if o.nodes == nil {
		o.nodes = map[outcome][]string{}
	}
	if o.nodes[key] == nil && len(nodes) > 0 {
		o.order = append(o.order, key)
	}
	o.nodes[key] = append(o.nodes[key], nodes...)
}

// save gives new drains their ids, and commits them all, with a stop of all draining unless that is nil.
func (s *step) save(ctx context.Context, drains []model.Drain, stop *model.DrainStop) error {
	if len(drains) == 0 && stop == nil {
		return nil
	}
	last, err := s.cluster.LastDrainID(ctx) // outside the transaction, which may run twice
	if err != nil {
		return err
	}
	for i := range drains {
		if drains[i].Cluster = s.cluster.Name(); drains[i].ID == 0 {
			last++
			drains[i].ID = last
		}
	}
	err = s.cluster.Update(ctx, func(tx *store.Tx) (err error) {
		if err = tx.PutDrains(ctx, drains); err == nil && stop != nil {
			s.state, err = tx.ChangeDrainState(ctx, func(state *model.DrainState) { state.Stop = stop })
		}
		return err
	})
	for i := 0; i < len(drains) && err == nil; i++ {
		s.Log.Info("drain", "status", drains[i].Status, "nodes", drains[i].Nodes, "incident", drains[i].Incident, "detail", drains[i].Detail)
	}
	return err
}
