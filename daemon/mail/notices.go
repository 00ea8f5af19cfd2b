package mail

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"text/template"

	"inquest/alerts"
	"inquest/internal/hostlist"
	"inquest/internal/model"
	"inquest/internal/render"
	"inquest/internal/safetext"
	"inquest/internal/store"
)

// maxListedJobs is how many jobs a notice's text lists.
const maxListedJobs = 50

// Notices returns one for each owner of an incident's victims, by name. One that
// has been queued or sent is returned as it was then.
func (s *Service) Notices(ctx context.Context, cluster *store.Cluster, incident *model.Incident) ([]model.Notice, error) {
	mails, err := s.noticeMails(ctx, cluster, incident)
	notices := make([]model.Notice, len(mails))
	for i, mail := range mails {
		notices[i] = model.Notice{
			Cluster: cluster.Name(), Incident: incident.ID, User: mail.User, To: mail.To, Jobs: mail.Jobs, Subject: mail.Subject, Body: mail.Body,
			Status: mail.Status, SentAt: model.OptionalTime(mail.SentAt), Problem: mail.Problem,
		}
	}
	return notices, err
}

// QueueNotices queues the notice of each owner who has none. With again, it also queues those that failed or expired.
func (s *Service) QueueNotices(ctx context.Context, cluster *store.Cluster, incident *model.Incident, again bool) error {
	if s.Config.URL == "" {
		return ErrNoServer
	}
	wanted := func(status model.MailStatus) bool {
		return status == "" || status == model.MailUnsent || again && (status == model.MailFailed || status == model.MailExpired)
	}
	mails, err := s.noticeMails(ctx, cluster, incident)
	if mails = slices.DeleteFunc(mails, func(mail model.Mail) bool { return !wanted(mail.Status) }); err != nil || len(mails) == 0 {
		return err
	}
	now := s.Now().UTC()
	return cluster.Update(ctx, func(tx *store.Tx) error {
		for _, mail := range mails {
			stored, err := tx.Mail(ctx, mail.Key) // two admins may ask at once
			if err == nil && wanted(stored.Status) {
				mail.Status, mail.QueuedAt, mail.Due, mail.Attempts, mail.Problem = model.MailQueued, now, now, 0, ""
				mail.To = s.ownAddress(mail.User)
				err = tx.PutMail(ctx, &mail)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

func (s *Service) noticeMails(ctx context.Context, cluster *store.Cluster, incident *model.Incident) ([]model.Mail, error) {
	stored, err := cluster.Notices(ctx, incident)
	if err != nil {
		return nil, err
	}
	byUser := map[string]model.Mail{}
	for _, mail := range stored {
		if byUser[mail.User].Status != model.MailSent {
			byUser[mail.User] = mail
		}
	}
	victims, err := cluster.Victims(ctx, incident.ID)
	if err != nil {
		return nil, err
	}
	owned := map[string][]model.Victim{}
	for _, victim := range victims {
		if user := victim.User.Name; user != "" && byUser[user].Key == "" {
			owned[user] = append(owned[user], victim)
		}
	}
	shared, err := s.sharedData(ctx, cluster, incident)
	if err != nil {
		return nil, err
	}
	text, err := LoadTemplate(s.Config.Notices.Template, s.Now().Location())
	if err != nil {
		return nil, err
	}
	for user, victims := range owned {
		if byUser[user], err = s.writeNotice(ctx, cluster, text, shared, victims); err != nil {
			return nil, err
		}
	}
	mails := make([]model.Mail, 0, len(byUser))
	for _, user := range slices.Sorted(maps.Keys(byUser)) {
		mails = append(mails, byUser[user])
	}
	return mails, nil
}

// sharedData is what all of an incident's notices say. The text of one user's job is not for the others.
func (s *Service) sharedData(ctx context.Context, cluster *store.Cluster, incident *model.Incident) (noticeData, error) {
	i := alerts.RedactIncident(*incident)
	data := noticeData{Cluster: cluster.Name(), URL: s.link("incidents", cluster.Name(), fmt.Sprint(i.ID)), Incident: noticeIncident{
		ID: i.ID, Kind: i.Kind, Confidence: i.Confidence, Name: safetext.Printable(i.Name), Nodes: i.Nodes, Summary: safetext.Printable(i.Summary),
		FirstSeen: i.FirstSeen, ResolvedAt: i.ResolvedAt, Open: i.Open(),
	}}
	dialect := s.Dialects[cluster.Scheduler()]
	if !i.Open() || dialect == nil || i.Kind == model.IncidentOutage || i.Kind == model.IncidentService {
		return data, nil
	}
	out, err := cluster.NodesOutOfService(ctx)
	serving := hostlist.SetOf(i.Nodes)
	for _, node := range out {
		delete(serving, node.Name)
	}
	if len(serving) > 0 {
		data.Exclude = dialect.Exclude(serving.String())
	}
	return data, err
}

func (s *Service) writeNotice(ctx context.Context, cluster *store.Cluster, text *template.Template, data noticeData, victims []model.Victim) (model.Mail, error) {
	user := victims[0].User.Name
	mail := model.Mail{
		Key: keyOf("notice", fmt.Sprint(data.Incident.ID), user), Status: model.MailUnsent, To: s.ownAddress(user), Incident: data.Incident.ID, User: user,
	}
	last := map[string]model.Victim{} // a requeued job can be a victim several times
	for _, victim := range victims {
		if last[victim.Job].Job == "" {
			mail.Jobs = append(mail.Jobs, victim.Job)
		}
		last[victim.Job] = victim
		data.NodeHours += victim.NodeHours
	}
	for _, job := range mail.Jobs[:min(len(mail.Jobs), maxListedJobs)] {
		entries, err := cluster.Entries(ctx, []model.AttemptID{last[job].ID})
		if err != nil {
			return mail, err
		}
		listed := noticeJob{Job: job, End: last[job].End}
		for _, entry := range entries {
			listed.Name, listed.Nodes = render.Cut(safetext.Printable(entry.Attempt.Name), 60), render.Cut(entry.Attempt.Nodes, 60)
		}
		data.Jobs = append(data.Jobs, listed)
	}
	data.User, data.JobCount, data.MoreJobs = safetext.Printable(user), len(mail.Jobs), len(mail.Jobs)-len(data.Jobs)
	var err error
	mail.Subject, mail.Body, err = fill(text, &data)
	return mail, err
}
