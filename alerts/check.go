package alerts

import (
	"context"
	"crypto/rand"
	"strings"
	"sync"
	"time"

	"inquest/config"
	"inquest/internal/model"
)

// Checker tries every destination, for `inquest check`.
type Checker struct {
	Cluster      string
	Destinations []config.Destination
	// Send sends each a test alert, whatever its routes.
	Send bool
}

// Check implements model.Checker.
func (c Checker) Check(ctx context.Context) []model.CheckResult {
	if len(c.Destinations) == 0 {
		return []model.CheckResult{{
			Name: "alerts", Status: model.CheckHint,
			Detail: "no destination is set, so alerts show only in the log, the API and `inquest alerts`",
			Fix:    "add one under alerts.destinations",
		}}
	}
	results := make([]model.CheckResult, len(c.Destinations))
	var group sync.WaitGroup
	for i, destination := range c.Destinations {
		group.Go(func() { results[i] = c.check(ctx, newClient(destination, time.Now)) })
	}
	group.Wait()
	return results
}

func (c Checker) check(ctx context.Context, l *client) model.CheckResult {
	defer l.sender.close()
	result := model.CheckResult{Name: "destination " + l.Label(), Status: model.CheckOK}
	var err error
	if c.Send {
		test := newAlert(c.Cluster, model.AlertTest, strings.ToLower(rand.Text()[:8]), l.now())
		test.Status, test.Title = model.AlertNotice, "Test of destination "+l.Label()
		test.Summary = "Somebody ran `inquest check --send`. Nothing is wrong."
		result.Detail, err = "accepted a test alert", l.send(ctx, message{alert: &test})
	} else {
		err = l.call(ctx, func(ctx context.Context) (err error) {
			result.Detail, err = l.sender.probe(ctx)
			return err
		})
	}
	if err != nil {
		result.Status, result.Detail = model.CheckFailed, err.Error()
		result.Fix = "see that the server runs, and check the url, credentials and ca_file of " + l.Label() + " under alerts.destinations"
	}
	result.Detail = clip(result.Detail, maxLine)
	return result
}
