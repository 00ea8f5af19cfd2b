// Package check tries a site's config, store, sources and destinations, for `inquest check`.
package check

import (
	"context"
	"slices"

	"inquest/daemon/site"
	"inquest/internal/human"
	"inquest/internal/model"
)

type checker struct{ *site.Site }

// Run makes every check, and carries on after one fails. With send, each destination gets a test alert.
func Run(ctx context.Context, s *site.Site, send bool) []model.CheckResult {
	c := checker{s}
	results := []model.CheckResult{{Name: "config", Status: model.CheckOK, Detail: "valid"}, c.checkStore(ctx)}
	results = append(results, c.checkSetAside(ctx)...)
	results = append(results, c.checkGroups(ctx)...)
	results = append(results, c.checkTopology()...)
	catalogue, err := c.Rules()
	if err != nil {
		results = append(results, failed("rules", err, "fix the rule, and test it with `inquest rules test`"))
	} else {
		results = append(results, model.CheckResult{Name: "rules", Status: model.CheckOK, Detail: human.Count(len(catalogue.Rules()), "rule")})
	}
	schedulers, err := c.Schedulers()
	if err != nil {
		results = append(results, failed("scheduler", err, ""))
	}
	for _, s := range schedulers {
		results = append(results, s.Check(ctx)...)
	}
	if catalogue != nil {
		results = slices.Concat(results, c.checkOutputs(ctx, schedulers, catalogue), c.checkDirectEvidence(ctx, catalogue))
	}
	return slices.Concat(results, c.checkDrains(ctx, schedulers), c.checkMail(ctx), c.checkAlerts(ctx, send))
}

func failed(name string, err error, fix string) model.CheckResult {
	return model.CheckResult{Name: name, Status: model.CheckFailed, Detail: err.Error(), Fix: fix}
}
