package query

import (
	"context"
	"errors"
	"time"

	"inquest/alerts"
	"inquest/daemon/access"
	"inquest/internal/model"
	"inquest/internal/store"
)

// SilenceRequest asks for a silence. The service sets its id, cluster, author and creation.
type SilenceRequest struct {
	model.Silence
	// Everything must be set for a silence that names nothing, so that a misspelt field does not make one.
	Everything bool `json:"everything,omitempty"`
}

// Silences lists those in force, or all.
func (s *Service) Silences(ctx context.Context, cluster string, all bool, paging Paging) (Page[model.Silence], error) {
	var at time.Time
	if !all {
		at = s.Now()
	}
	return pageForStaff(ctx, s, cluster, paging, func(c *store.Cluster) ([]model.Silence, error) { return c.Silences(ctx, at) })
}

// AddSilence stores a silence in the caller's name.
func (s *Service) AddSilence(ctx context.Context, cluster string, request SilenceRequest) (stored model.Silence, err error) {
	caller, err := Require(ctx, access.Admin)
	if err != nil {
		return stored, err
	}
	silence := request.Silence
	silence.By, silence.CreatedAt = caller.Name, s.Now().UTC().Truncate(time.Second)
	silence.ExpiresAt = silence.ExpiresAt.UTC().Truncate(time.Second)
	if silence.MatchesAll() != request.Everything {
		return stored, Refuse(Invalid, "silence either everything, or some of key, kind, incident, partition and nodes")
	}
	if silence.ExpiresAt.Year() > model.LastYear {
		return stored, Refuse(Invalid, "a silence must expire by the year %d", model.LastYear)
	}
	if err := alerts.CheckSilence(&silence); err != nil {
		return stored, Refuse(Invalid, "%v", err)
	}
	if silence.Key != "" {
		alert, err := s.Alert(ctx, cluster, silence.Key)
		if err != nil {
			return stored, err
		}
		cluster = alert.Cluster
	}
	c, err := s.Cluster(ctx, cluster)
	if err != nil {
		return stored, err
	}
	err = c.Update(ctx, func(tx *store.Tx) (err error) {
		stored, err = tx.AddSilence(ctx, silence)
		return err
	})
	return stored, err
}

// EndSilence makes a silence expire now.
func (s *Service) EndSilence(ctx context.Context, cluster string, id model.SilenceID) (ended model.Silence, err error) {
	if _, err := Require(ctx, access.Admin); err != nil {
		return ended, err
	}
	c, err := s.Cluster(ctx, cluster)
	if err != nil {
		return ended, err
	}
	err = c.Update(ctx, func(tx *store.Tx) (err error) {
		ended, err = tx.EndSilence(ctx, id)
		return err
	})
	if errors.Is(err, store.ErrNotFound) {
		return ended, Refuse(NotFound, "cluster %s has no silence %d", c.Name(), id)
	}
	return ended, err
}
