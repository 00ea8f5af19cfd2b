package store

import (
	"context"
	"strconv"
	"time"

	"inquest/internal/model"
)

// Mail returns the mail that has a key, or the zero value.
func (v *View) Mail(ctx context.Context, key string) (model.Mail, error) {
	return optional(first(ctx, v.session, scanBody[model.Mail], "SELECT body FROM mails WHERE cluster = ? AND mail_key = ?", v.key, key))
}

// DueMails returns the queued mails that are due at a moment, the longest due first.
func (v *View) DueMails(ctx context.Context, now time.Time, limit int) ([]model.Mail, error) {
	return collect(ctx, v.session, scanBody[model.Mail],
		"SELECT body FROM mails"+v.using("mails_by_due")+" WHERE cluster = ? AND due <= ? ORDER BY due LIMIT ?", v.key, now.Unix(), limit)
}

// Mails returns the newest mails of any status.
func (v *View) Mails(ctx context.Context, limit int) ([]model.Mail, error) {
	return collect(ctx, v.session, scanBody[model.Mail],
		"SELECT body FROM mails"+v.using("mails_by_time")+" WHERE cluster = ? ORDER BY at DESC LIMIT ?", v.key, limit)
}

// Notices returns the stored notices of an incident, and of those that were merged into it.
func (v *View) Notices(ctx context.Context, incident *model.Incident) ([]model.Mail, error) {
	ids, err := collect(ctx, v.session, scanOne[model.IncidentID],
		"SELECT DISTINCT i.id FROM mails m CROSS JOIN incidents i ON i.cluster = m.cluster AND i.id = m.incident"+
			" WHERE m.cluster = ? AND m.incident > 0 AND (i.id = ? OR i.status = ?)", v.key, incident.ID, model.IncidentWithdrawn)
	if err != nil {
		return nil, err
	}
	var notices []model.Mail
	for _, id := range ids {
		merged, err := v.MergedIncident(ctx, id)
		if err != nil {
			return nil, err
		}
		if merged.ID != incident.ID {
			continue
		}
		found, err := collect(ctx, v.session, scanBody[model.Mail],
			"SELECT body FROM mails"+v.using("mails_by_incident")+" WHERE cluster = ? AND incident = ?", v.key, id)
		if err != nil {
			return nil, err
		}
		notices = append(notices, found...)
	}
	return notices, nil
}

// PutMail stores a mail under its key.
func (tx *Tx) PutMail(ctx context.Context, mail *model.Mail) error {
	due := farFuture
	if mail.Cluster = tx.name; mail.Status == model.MailQueued {
		due = mail.Due.Unix()
	}
	return tx.replace(ctx, "mails (cluster, mail_key, incident, at, due, body)",
		[]any{tx.key, mail.Key, mail.Incident, mail.QueuedAt.Unix(), due, bodyOf(mail)})
}

// HasWork reports whether an attempt's output still waits to be read for the first time, or the attempt to be judged.
func (v *View) HasWork(ctx context.Context, ids []model.AttemptID) (bool, error) {
	for _, task := range []Task{TaskRead, TaskJudge} {
		found, err := collectByID(ctx, v, scanOne[int], "SELECT 1 FROM queue WHERE cluster = ? AND task = "+strconv.Itoa(int(task))+" AND tries = 0 AND attempt IN ({keys})", ids)
		if err != nil || len(found) > 0 {
			return len(found) > 0, err
		}
	}
	return false, nil
}
