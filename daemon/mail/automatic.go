package mail

import (
	"context"
	"errors"
	"time"

	"inquest/daemon/actions"
	"inquest/internal/model"
	"inquest/internal/store"
)

const (
	// automaticSince names the state that holds when automatic notices were turned on.
	automaticSince = "automatic-notices"
	// noticeFor is how long after its end an incident is still reported automatically.
	noticeFor = 24 * time.Hour
)

// Worker is the daemon's part in one cluster's mail. It is not safe for concurrent use.
type Worker struct {
	*Service
	notified map[model.IncidentID]int // the revision whose notices are queued
}

// Step queues the automatic notices that are due, and sends what is in the queue.
func (w *Worker) Step(ctx context.Context, cluster *store.Cluster) error {
	return errors.Join(w.queueAutomatic(ctx, cluster), w.Deliver(ctx, cluster, time.Minute))
}

func (w *Worker) queueAutomatic(ctx context.Context, cluster *store.Cluster) error {
	since, err := w.since(ctx, cluster)
	if err != nil || since.IsZero() {
		return err
	}
	now := w.Now()
	incidents, err := cluster.Incidents(ctx, now.Add(-noticeFor), time.Time{})
	notified := map[model.IncidentID]int{}
	for i := 0; i < len(incidents) && err == nil; i++ {
		incident := &incidents[i]
		certain := !incident.Void() && incident.Confidence == model.ConfidenceHigh && actions.Corroborated(incident)
		due := !incident.Open() || now.Sub(incident.DetectedAt) >= w.Config.Notices.Wait.Std()
		if !certain || !due || incident.DetectedAt.Before(since) {
			continue
		}
		if w.notified[incident.ID] != incident.Revision {
			err = w.QueueNotices(ctx, cluster, incident, false)
		}
		if err == nil {
			notified[incident.ID] = incident.Revision
		}
	}
	w.notified = notified
	return err
}

// since returns when automatic notices were turned on, or zero if they are off. Nobody is told of older incidents.
func (w *Worker) since(ctx context.Context, cluster *store.Cluster) (since time.Time, err error) {
	stored, err := cluster.State(ctx, automaticSince)
	switch on := w.Config.Notices.Automatic; {
	case err != nil || !on && len(stored) == 0:
		return since, err
	case on && len(stored) > 0:
		return time.Parse(time.RFC3339, string(stored))
	case on:
		since = w.Now().UTC().Truncate(time.Second)
		stored = []byte(since.Format(time.RFC3339))
	default:
		stored = nil
	}
	return since, cluster.Update(ctx, func(tx *store.Tx) error { return tx.PutState(ctx, automaticSince, stored) })
}
