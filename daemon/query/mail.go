package query

import (
	"context"
	"errors"
	"slices"
	"time"

	"inquest/daemon/access"
	"inquest/daemon/mail"
	"inquest/internal/model"
	"inquest/internal/store"
)

// sendWithin is how long a request sends notices, before it leaves the rest to the daemon's queue.
const sendWithin = 15 * time.Second

// Notices returns an incident's notice to each owner. A user gets only their own.
func (s *Service) Notices(ctx context.Context, cluster string, id model.IncidentID, paging Paging) (Page[model.Notice], error) {
	owner, incident, err := s.findIncident(ctx, cluster, id)
	var notices []model.Notice
	if err == nil && s.Mail != nil {
		notices, err = s.Mail.Notices(ctx, owner, &incident)
	}
	if err != nil {
		return Page[model.Notice]{}, err
	}
	caller := access.CallerOf(ctx)
	return PageOf(slices.DeleteFunc(notices, func(notice model.Notice) bool { return !caller.Sees(notice.User) }), paging)
}

// SendNotices mails the notices that have not been sent, and returns the first page of all.
func (s *Service) SendNotices(ctx context.Context, cluster string, id model.IncidentID) (page Page[model.Notice], err error) {
	if _, err := Require(ctx, access.Admin); err != nil {
		return page, err
	}
	owner, incident, err := s.findIncident(ctx, cluster, id)
	switch {
	case err != nil:
		return page, err
	case incident.Void():
		return page, Refuse(Invalid, "incident %d is %s, so it has no victims to notify", id, incident.Status)
	case s.Mail == nil:
		return page, mailRefusal(mail.ErrNoServer)
	}
	if err := s.Mail.QueueNotices(ctx, owner, &incident, true); err != nil {
		return page, mailRefusal(err)
	}
	if err := s.Mail.Deliver(ctx, owner, sendWithin); err != nil {
		return page, err
	}
	return s.Notices(ctx, owner.Name(), id, Paging{})
}

// AcceptMail queues a mail that Slurm handed to `inquest mail`.
func (s *Service) AcceptMail(ctx context.Context, cluster string, request model.JobMail) error {
	if s.Mail == nil {
		return mailRefusal(mail.ErrNoServer)
	}
	if caller := access.CallerOf(ctx); caller.Role < access.Admin && (caller.Guest || caller.Name != s.Mail.Config.SlurmUser) {
		return Refuse(Forbidden, "only admins and mail.slurm_user, %q, may hand over mail", s.Mail.Config.SlurmUser)
	}
	clusters, err := s.Clusters(ctx, "")
	if err != nil {
		return err
	}
	// A store's only Slurm cluster is the one meant, even if the site has given it another name.
	if clusters = slices.DeleteFunc(clusters, func(c *store.Cluster) bool { return c.Scheduler() != model.Slurm }); len(clusters) == 1 {
		cluster = clusters[0].Name()
	}
	owner, err := s.Cluster(ctx, cluster)
	if err != nil {
		return err
	}
	return mailRefusal(s.Mail.Accept(ctx, owner, request))
}

// Mails lists the newest mails to users, without their text.
func (s *Service) Mails(ctx context.Context, cluster string, paging Paging) (Page[model.Mail], error) {
	return pageForStaff(ctx, s, cluster, paging, func(c *store.Cluster) ([]model.Mail, error) {
		mails, err := c.Mails(ctx, MaxLimit)
		for i := range mails {
			mails[i].Body = ""
		}
		return mails, err
	})
}

func mailRefusal(err error) error {
	if errors.Is(err, mail.ErrNoServer) || errors.Is(err, mail.ErrInvalid) {
		return Refuse(Invalid, "%v", err)
	}
	return err
}
