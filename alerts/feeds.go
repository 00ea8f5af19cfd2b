package alerts

import (
	"context"
	"maps"
	"slices"

	"inquest/config"
	"inquest/internal/isolate"
	"inquest/internal/model"
)

// How many messages are sent between two savings of a position, and so how many
// a crash can repeat. People read alerts; programs read verdicts.
const (
	alertsPerSave   = 1
	verdictsPerSave = 200
)

func newAlertDispatcher(service Service, destination config.Destination, health *health) *dispatcher {
	c := newDispatcher(service, newClient(destination, service.Now), model.FeedAlerts)
	c.health = health
	c.fetch = func(ctx context.Context, after int64) ([]item, error) {
		dispatches, err := service.Store.Dispatches(ctx, destination.Label(), after, alertsPerSave)
		items := make([]item, len(dispatches))
		for i := range dispatches {
			items[i] = item{number: dispatches[i].Number, message: &message{alert: &dispatches[i].Alert}}
		}
		return items, err
	}
	return c
}

func newVerdictDispatcher(service Service, destination config.Destination) *dispatcher {
	c := newDispatcher(service, newClient(destination, service.Now), model.FeedVerdicts)
	c.fetch = service.fetchVerdicts
	return c
}

// fetchVerdicts reads verdicts straight from the change log. Only a verdict's
// present revision is stored, so an outdated one is skipped:
// a later change sends its successor.
func (s Service) fetchVerdicts(ctx context.Context, after int64) ([]item, error) {
	changes, err := s.Store.Changes(ctx, after, verdictsPerSave)
	if err != nil {
		return nil, err
	}
	var items []item
	err = isolate.Run(changes, func(some []model.Change) error {
		loaded, err := s.loadVerdicts(ctx, some)
		items = append(items, loaded...)
		return err
	}, func(change model.Change, cause error) error {
		items = append(items, item{number: change.Number})
		return s.setAside(ctx, model.SetAside{Stage: model.StageAlert, Item: "the message of verdict " + change.Subject, Change: &change}, cause)
	})
	return items, err
}

func (s Service) loadVerdicts(ctx context.Context, changes []model.Change) ([]item, error) {
	var ids []model.AttemptID
	for _, change := range changes {
		if id, err := model.ParseAttemptID(change.Subject); err == nil && change.Kind == model.ChangeVerdict {
			ids = append(ids, id)
		}
	}
	verdicts, err := s.Store.Verdicts(ctx, ids)
	if err == nil && !s.Config.QuoteOutput {
		err = Redactor{Store: s.Store, Rules: s.Rules}.Redact(ctx, slices.Collect(maps.Values(verdicts)))
	}
	if err != nil {
		return nil, err
	}
	bySubject := make(map[string]model.Verdict, len(verdicts))
	for id, verdict := range verdicts {
		bySubject[id.String()] = *verdict
	}

	items := make([]item, len(changes))
	for i, change := range changes {
		items[i].number = change.Number
		verdict, found := bySubject[change.Subject]
		// A later revision that finds nothing wrong takes back an earlier one.
		if found && verdict.Revision == change.Revision && (verdict.Cause != model.CauseNone || verdict.Revision > 1) {
			items[i].message = &message{verdict: &model.VerdictMessage{Version: model.MessageVersion, Backfill: change.Backfill, Verdict: verdict}}
		}
	}
	return items, nil
}
