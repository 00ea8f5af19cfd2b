package alerts

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"inquest/internal/model"
)

const (
	// firingTTL is how long Alertmanager holds an alert that is not repeated.
	// It is long, so that a daemon's restart is not taken for the fault's end.
	firingTTL = time.Hour
	// noticeTTL is how long a digest, a test or a heartbeat shows there.
	noticeTTL = 5 * time.Minute
)

// alertmanagerSender speaks Alertmanager's v2 API.
type alertmanagerSender struct{ httpSender }

type postableAlert struct {
	Labels       map[string]string `json:"labels"`
	Annotations  map[string]string `json:"annotations"`
	StartsAt     time.Time         `json:"startsAt"`
	EndsAt       time.Time         `json:"endsAt"`
	GeneratorURL string            `json:"generatorURL,omitempty"`
}

func (a *alertmanagerSender) send(ctx context.Context, m message) error {
	batch := []postableAlert{a.postable(m.alert)}
	if m.alert.Formerly != (model.Labels{}) {
		// Alertmanager identifies an alert by its labels, so the old ones must be ended.
		former := *m.alert
		former.Labels, former.Status = former.Formerly, model.AlertResolved
		former.Summary = fmt.Sprintf("Continues under the same key, with kind %s and severity %s.", m.alert.Kind, m.alert.Severity)
		batch = append(batch, a.postable(&former))
	}
	return a.postAlerts(ctx, batch)
}

func (a *alertmanagerSender) refresh(ctx context.Context, alerts []model.Alert) error {
	batch := make([]postableAlert, len(alerts))
	for i := range alerts {
		batch[i] = a.postable(&alerts[i])
	}
	return a.postAlerts(ctx, batch)
}

func (a *alertmanagerSender) postAlerts(ctx context.Context, batch []postableAlert) error {
	body, err := json.Marshal(batch)
	if err != nil {
		return &refusedError{err}
	}
	return a.post(ctx, "api/v2/alerts", body, nil)
}

func (a *alertmanagerSender) postable(alert *model.Alert) postableAlert {
	now := a.now()
	posted := postableAlert{
		Labels: map[string]string{
			"alertname": "Inquest" + strings.ToUpper(string(alert.Kind[:1])) + string(alert.Kind[1:]),
			"cluster":   alert.Cluster,
			"key":       alert.Key,
			"kind":      string(alert.Kind),
			"severity":  string(alert.Severity),
		},
		Annotations:  annotations(alert, now.Location()),
		StartsAt:     alert.Since,
		GeneratorURL: alert.URL,
	}
	switch {
	case alert.Status == model.AlertFiring:
		posted.EndsAt = now.Add(firingTTL)
	case alert.Status == model.AlertNotice:
		posted.EndsAt = now.Add(noticeTTL)
	case alert.ResolvedAt != nil && alert.ResolvedAt.Before(now):
		posted.EndsAt = *alert.ResolvedAt
	default:
		posted.EndsAt = now
	}
	if posted.StartsAt.After(posted.EndsAt) { // which Alertmanager would refuse
		posted.StartsAt = posted.EndsAt
	}
	return posted
}

// annotations hold all that may change while an alert fires.
func annotations(alert *model.Alert, zone *time.Location) map[string]string {
	found := map[string]string{"summary": clip(alert.Title, maxLine), "description": Body(alert, zone)}
	if alert.Nodes != "" {
		found["nodes"] = alert.Nodes
	}
	if len(alert.Partitions) > 0 {
		found["partitions"] = strings.Join(alert.Partitions, ",")
	}
	if alert.Incident != nil {
		found["incident"] = strconv.FormatInt(int64(*alert.Incident), 10)
	}
	if len(alert.Advice) > 0 && alert.Advice[0].Command != "" {
		found["command"] = alert.Advice[0].Command
	}
	// Alertmanager's usual templates hand annotations to Slack as they are.
	unmention := strings.NewReplacer("<!", "<\u200b!", "<@", "<\u200b@\u200b", "@", "@\u200b")
	for _, name := range []string{"summary", "description"} {
		found[name] = unmention.Replace(found[name])
	}
	return found
}

func (a *alertmanagerSender) probe(ctx context.Context) (string, error) {
	reply, err := a.request(ctx, http.MethodGet, "api/v2/status", nil, nil)
	if err != nil {
		return "", err
	}
	if err := a.classify(reply); err != nil {
		return "", err
	}
	var status struct {
		VersionInfo struct{ Version string }
	}
	if json.Unmarshal(reply.body, &status) != nil || status.VersionInfo.Version == "" {
		return "", errors.New("the server is not an Alertmanager; give its base URL, without /api/v2")
	}
	return "Alertmanager " + status.VersionInfo.Version + " at " + reply.host, nil
}
