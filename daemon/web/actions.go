package web

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"

	"inquest/daemon/query"
	"inquest/internal/model"
)

type actionsPage struct {
	States []model.DrainState
	Drains []model.Drain
	Pager  pager
	// Mails are the newest that were sent to users, or that wait.
	Mails []model.Mail
}

func (s *site) actions(r *request) error {
	ctx := r.Context()
	states, statesErr := s.Service.DrainStates(ctx, r.cluster, query.Paging{})
	drains, drainsErr := s.Service.Drains(ctx, r.cluster, 0, query.Paging{After: r.Get("after"), Limit: pageLength})
	mails, mailsErr := s.Service.Mails(ctx, r.cluster, query.Paging{Limit: pageLength})
	if err := cmp.Or(statesErr, drainsErr, mailsErr); err != nil {
		return err
	}
	return show(s, r, http.StatusOK, "actions", "Actions", actionsPage{states.Items, drains.Items, s.pagerOf(r, drains.Next), mails.Items})
}

func (s *site) resetDrains(r *request) error {
	if _, err := s.Service.ResetDrains(r.Context(), r.field("cluster")); err != nil {
		return err
	}
	return r.redirect(s.to("/actions", "cluster", r.cluster))
}

type noticesPage struct {
	Incident query.Incident
	Notices  []model.Notice
	Pager    pager
	// CanSend says that there is a MailServer, and that some notice on this page or a later one may still be unsent.
	MailServer, CanSend bool
}

func (s *site) notices(r *request) error {
	id, err := query.ParseIncidentID(r.PathValue("id"))
	if err != nil {
		return err
	}
	incident, incidentErr := s.Service.Incident(r.Context(), r.cluster, id)
	notices, noticesErr := s.Service.Notices(r.Context(), r.cluster, id, query.Paging{After: r.Get("after")})
	if err := cmp.Or(incidentErr, noticesErr); err != nil {
		return err
	}
	unsent := func(n model.Notice) bool { return n.Status != model.MailSent && n.Status != model.MailQueued }
	page := noticesPage{Incident: incident, Notices: notices.Items, Pager: s.pagerOf(r, notices.Next)}
	page.MailServer = s.Service.Mail != nil && s.Service.Mail.Config.URL != ""
	page.CanSend = page.MailServer && (notices.Next != "" || slices.ContainsFunc(notices.Items, unsent))
	return show(s, r, http.StatusOK, "notices", fmt.Sprintf("Notices of incident %d", id), page)
}

func (s *site) sendNotices(r *request) error {
	id, err := query.ParseIncidentID(r.PathValue("id"))
	if err == nil {
		_, err = s.Service.SendNotices(r.Context(), r.cluster, id)
	}
	if err != nil {
		return err
	}
	return r.redirect(s.toIncident(r.cluster, id) + "/notices")
}
