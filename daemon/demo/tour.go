package demo

import (
	"context"
	"fmt"
	"time"

	"inquest/internal/model"
	"inquest/internal/safetext"
	"inquest/internal/store"
)

// Tour is what the demo found, and what to try on it.
type Tour struct {
	Attempts, Incidents int
	Stops               []Stop
}

// Stop is a command to try, and what it shows.
type Stop struct{ Command, Shows string }

// victimsTried is how many of an incident's victims are searched for one that makes a good example.
const victimsTried = 50

func planTour(ctx context.Context, s *store.Store, name string) (t Tour, err error) {
	cluster, err := s.ClusterByKey(ctx, model.KeyOf(name))
	if err != nil {
		return t, err
	}
	summary, err := cluster.Summary(ctx, time.Time{}, time.Time{}, "")
	if err != nil {
		return t, err
	}
	for _, usage := range summary {
		t.Attempts += usage.Jobs
	}
	incidents, err := cluster.Incidents(ctx, time.Time{}, time.Time{})
	if err != nil {
		return t, err
	}
	t.Incidents, t.Stops = len(incidents), []Stop{{"incidents", "what broke"}}
	for _, kind := range []model.IncidentKind{model.IncidentSwitch, model.IncidentNode} {
		stops, err := stopsAt(ctx, cluster, newestOf(incidents, kind))
		if err != nil {
			return t, err
		}
		t.Stops = append(t.Stops, stops...)
	}
	t.Stops = append(t.Stops, Stop{"jobs", "the last day's failures"}, Stop{"report", "what it all cost"})
	return t, nil
}

// newestOf prefers an open incident, and returns nil if there is none of the kind.
func newestOf(incidents []model.Incident, kind model.IncidentKind) (newest *model.Incident) {
	for i := range incidents {
		if incident := &incidents[i]; incident.Kind == kind && (newest == nil || incident.Open() || !newest.Open()) {
			newest = incident
		}
	}
	return newest
}

func stopsAt(ctx context.Context, cluster *store.Cluster, incident *model.Incident) ([]Stop, error) {
	if incident == nil {
		return nil, nil
	}
	stops := []Stop{{fmt.Sprint("incidents ", incident.ID), fmt.Sprintf("the evidence against %s %s", incident.Kind, incident.Name)}}
	victims, _, err := cluster.Search(ctx, store.Filter{Incident: incident.ID}, store.Position{}, victimsTried)
	for _, victim := range victims {
		if victim.Symptom.OutputRead && !victim.Symptom.Weak {
			return append(stops, Stop{"why " + safetext.ShellWord(victim.Attempt.Job), "a job that it killed"}), nil
		}
	}
	return stops, err
}
