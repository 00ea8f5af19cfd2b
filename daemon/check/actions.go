package check

import (
	"context"
	"fmt"
	"os/exec"
	"time"

	"inquest/alerts"
	"inquest/daemon/mail"
	"inquest/daemon/site"
	"inquest/internal/model"
)

// checkDrains fails for missing rights only if draining is enabled.
func (c checker) checkDrains(ctx context.Context, schedulers []site.Scheduler) (results []model.CheckResult) {
	for _, s := range schedulers {
		result := s.CheckDrainRights(ctx)
		if !c.Config.Actions.Drain.Enabled {
			result.Detail += "; draining is off, and `inquest actions` shows what it would do"
			if result.Status == model.CheckFailed {
				result.Status = model.CheckHint
			}
		}
		results = append(results, result)
	}
	return results
}

func (c checker) checkMail(ctx context.Context) (results []model.CheckResult) {
	settings := &c.Config.Mail
	if _, err := mail.LoadTemplate(settings.Notices.Template, time.Local); err != nil {
		results = append(results, failed("mail template", err, ""))
	}
	if _, err := exec.LookPath(settings.Chain); settings.Chain != "" && err != nil {
		results = append(results, model.CheckResult{
			Name: "mail chain", Status: model.CheckWarning, Detail: fmt.Sprint(err), Fix: "see that mail.chain exists on slurmctld's host",
		})
	}
	if settings.URL == "" {
		return results
	}
	return append(results, alerts.Mailer{Server: settings.Server(), Now: time.Now}.Check(ctx)...)
}
