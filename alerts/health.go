package alerts

import (
	"sync"
	"time"

	"inquest/internal/model"
)

// healthyFor is how long after a successful pass heartbeats are still sent.
const healthyFor = 6 * passInterval

// health is the planner's state. Dispatchers read it for the two messages that
// cannot go through the store: the heartbeat, and the alert that the store fails.
type health struct {
	cluster string
	wait    time.Duration // before a failure raises the alert

	mutex        sync.Mutex
	plannedAt    time.Time
	failingSince time.Time
	alert        *model.Alert
}

func (v *health) succeed(now time.Time) {
	v.mutex.Lock()
	defer v.mutex.Unlock()
	v.plannedAt, v.failingSince, v.alert = now, time.Time{}, nil
}

// fail records a failed pass, and reports whether it is the first in a row.
func (v *health) fail(now time.Time, cause error) (first bool) {
	v.mutex.Lock()
	defer v.mutex.Unlock()
	if first = v.failingSince.IsZero(); first {
		v.failingSince = now
	}
	if v.alert == nil && now.Sub(v.failingSince) >= v.wait {
		alert := newAlert(v.cluster, model.AlertSource, "store", v.failingSince)
		alert.Severity, alert.Source = model.AlertCritical, "store"
		alert.Title = "The store is failing"
		alert.Summary = "inquest can record nothing and raise no other alert until this is fixed. It will then catch up by itself."
		alert.Evidence = []model.Evidence{daemonEvidence(alert.Since, cause.Error())}
		alert.Advice = []model.Advice{{Text: "Check the store's disk, or its database server.", Command: "inquest check"}}
		v.alert = &alert
	}
	return first
}

func (v *health) alive(now time.Time) bool {
	v.mutex.Lock()
	defer v.mutex.Unlock()
	return v.failingSince.IsZero() && now.Sub(v.plannedAt) < healthyFor
}

// storeAlert returns the alert about the store, or nil. It must not be changed.
func (v *health) storeAlert() *model.Alert {
	v.mutex.Lock()
	defer v.mutex.Unlock()
	return v.alert
}
