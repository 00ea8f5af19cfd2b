package store_test

import (
	"testing"
	"time"

	"inquest/internal/model"
	"inquest/internal/store"
	"inquest/internal/store/storetest"
)

func TestAnAlertOfFormat6HasTheTimeAtWhichItOpened(t *testing.T) {
	alerting := store.Alerting{Cluster: storetest.Cluster(t, storetest.Open(t, storetest.Location(t), time.Now), "lab")}
	storetest.Must(t, alerting.SavePlan(t.Context(), model.AlertPlan{Records: []model.AlertRecord{{
		Alert: model.Alert{Key: "k", Status: model.AlertFiring, UpdatedAt: storetest.Noon.Add(time.Hour)}, Meta: []byte(`{"opened_at": "2026-09-03T12:00:00Z"}`),
	}}}))
	if alert, err := alerting.Alert(t.Context(), "k"); err != nil || !alert.OpenedAt.Equal(storetest.Noon) {
		t.Errorf("it opened at %v: %v", alert.OpenedAt, err)
	}
}
