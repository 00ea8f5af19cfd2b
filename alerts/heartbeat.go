package alerts

import (
	"context"
	"errors"
	"time"

	"inquest/internal/model"
)

// This file holds the messages that bypass the queue, because they are true
// only at the moment at which they are sent.

const (
	// Firing alerts are sent to a refresher every refreshInterval, and resolved
	// ones for a further refreshResolvedFor, as Alertmanager asks of its clients.
	refreshInterval    = 30 * time.Second
	refreshResolvedFor = 5 * time.Minute
)

// sendNow sends an alert past the queue, if the destination's routes match it.
func (c *dispatcher) sendNow(ctx context.Context, alert *model.Alert) error {
	if !routed(c.client.Routes, alert) {
		return nil
	}
	return unlessRefused(c.record(ctx, c.client.send(ctx, message{alert: alert})))
}

// sendStoreAlert sends the alert that the store is failing, once.
func (c *dispatcher) sendStoreAlert(ctx context.Context) error {
	if c.health == nil {
		return nil
	}
	alert := c.health.storeAlert()
	if alert == nil || alert.Key == c.sentStoreAlert {
		return nil
	}
	if err := c.sendNow(ctx, alert); err != nil {
		return err
	}
	c.sentStoreAlert = alert.Key
	return nil
}

// sendPeriodic runs when the queue is empty, so that it never overtakes a message.
func (c *dispatcher) sendPeriodic(ctx context.Context) error {
	if c.health == nil {
		return nil
	}
	now := c.Now()
	if err := c.refresh(ctx, now); err != nil {
		return err
	}
	if now.Sub(c.heartbeatAt).Abs() < c.Config.Heartbeat.Std() || !c.health.alive(now) {
		return nil
	}
	// All heartbeats share one key, and the time is their revision.
	heartbeat := newAlert(c.Cluster, model.AlertHeartbeat, "", now)
	heartbeat.Key, heartbeat.Revision = keyPart(c.Cluster)+"/heartbeat", int(now.Unix())
	heartbeat.Status, heartbeat.Title = model.AlertNotice, "inquest is running"
	heartbeat.Summary = "If these stop, inquest can no longer raise alerts."
	if err := c.sendNow(ctx, &heartbeat); err != nil {
		return err
	}
	c.heartbeatAt = now
	return nil
}

func (c *dispatcher) refresh(ctx context.Context, now time.Time) error {
	target, is := c.client.sender.(refresher)
	if !is || now.Sub(c.refreshedAt).Abs() < refreshInterval {
		return nil
	}
	alerts, err := c.alertsToRefresh(ctx, now)
	if err != nil {
		return err
	}
	if len(alerts) > 0 {
		if err := c.Store.CheckActive(ctx); err != nil {
			return err
		}
		err := c.client.call(ctx, func(ctx context.Context) error { return target.refresh(ctx, alerts) })
		if err := unlessRefused(c.record(ctx, err)); err != nil {
			return err
		}
	}
	c.refreshedAt = now
	return nil
}

// alertsToRefresh returns the alerts that the destination was sent, with the labels that they had then.
func (c *dispatcher) alertsToRefresh(ctx context.Context, now time.Time) ([]model.Alert, error) {
	records, err := c.Store.Alerts(ctx, now.Add(-refreshResolvedFor))
	if err != nil {
		return nil, err
	}
	var alerts []model.Alert
	for _, record := range records {
		d, err := trackedAlertOf(record)
		if err != nil {
			return nil, err
		}
		if last, known := d.meta.Sent[c.delivery.Destination]; known && d.Status != model.AlertNotice {
			d.Labels = last.Labels
			alerts = append(alerts, d.Alert)
		}
	}
	if alert := c.health.storeAlert(); alert != nil && alert.Key == c.sentStoreAlert && routed(c.client.Routes, alert) {
		alerts = append(alerts, *alert)
	}
	return alerts, nil
}

func unlessRefused(err error) error {
	if _, refused := errors.AsType[*refusedError](err); refused {
		return nil
	}
	return err
}
