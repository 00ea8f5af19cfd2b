package web

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"inquest/config"
	"inquest/daemon/query"
	"inquest/internal/model"
)

type alertsPage struct {
	Periods []link
	// Firing and Ended are one page of the list, which has those that fire first.
	Firing, Ended []model.Alert
	Pager         pager
	Silences      []model.Silence
	Destinations  []model.Delivery
	Clusters      []string
}

func (s *site) alerts(r *request) error {
	ctx, all, whole := r.Context(), r.Bool("all"), query.Paging{Limit: query.MaxLimit}
	alerts, alertsErr := s.Service.Alerts(ctx, r.cluster, all, query.Paging{After: r.Get("after"), Limit: pageLength})
	silences, silencesErr := s.Service.Silences(ctx, r.cluster, all, whole)
	destinations, destinationsErr := s.Service.Deliveries(ctx, r.cluster, whole)
	if err := cmp.Or(r.Err(), alertsErr, silencesErr, destinationsErr); err != nil {
		return err
	}
	page := alertsPage{
		Periods: []link{{"Now and the last day", s.to("/alerts", "cluster", r.cluster), !all}, {"All", s.to("/alerts", "cluster", r.cluster, "all", "true"), all}},
		Pager:   s.pagerOf(r, alerts.Next), Silences: silences.Items, Destinations: destinations.Items, Clusters: r.scope(),
	}
	firing := slices.IndexFunc(alerts.Items, func(a model.Alert) bool { return a.Status != model.AlertFiring })
	if firing < 0 {
		firing = len(alerts.Items)
	}
	page.Firing, page.Ended = alerts.Items[:firing], alerts.Items[firing:]
	return show(s, r, http.StatusOK, "alerts", "Alerts", page)
}

func (s *site) addSilence(r *request) error {
	var length config.Duration
	if length.Set(r.field("for")) != nil {
		return query.Refuse(query.Invalid, "%q is not a length of time such as 4h or 2d", r.field("for"))
	}
	_, err := s.Service.AddSilence(r.Context(), r.field("cluster"), query.SilenceRequest{Everything: r.field("everything") != "", Silence: model.Silence{
		Key: r.field("key"), Kind: model.AlertKind(r.field("kind")), Nodes: r.field("nodes"), Partition: r.field("partition"),
		Comment: r.field("comment"), ExpiresAt: r.Now.Add(length.Std()),
	}})
	if err != nil {
		return err
	}
	return r.redirect(s.to("/alerts", "cluster", r.cluster) + "#silences")
}

func (s *site) endSilence(r *request) error {
	id, err := strconv.ParseInt(r.field("id"), 10, 64)
	if err != nil {
		return query.Refuse(query.Invalid, "%q is not the number of a silence", r.field("id"))
	}
	if _, err := s.Service.EndSilence(r.Context(), r.field("cluster"), model.SilenceID(id)); err != nil {
		return err
	}
	return r.redirect(s.to("/alerts", "cluster", r.cluster) + "#silences")
}

// field returns a value of the posted form.
func (r *request) field(name string) string { return strings.TrimSpace(r.PostFormValue(name)) }

// scope lists the clusters that the page is about.
func (r *request) scope() []string {
	if r.cluster != "" {
		return []string{r.cluster}
	}
	return r.clusters
}
