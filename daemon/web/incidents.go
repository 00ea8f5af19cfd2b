package web

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"

	"inquest/daemon/export"
	"inquest/daemon/query"
	"inquest/internal/model"
	"inquest/internal/store"
)

type incidentsPage struct {
	States, Kinds []link
	Filtered      bool
	Incidents     []query.Incident
	Pager         pager
}

func (s *site) incidents(r *request) error {
	filter := r.IncidentFilter()
	if err := r.Err(); err != nil {
		return err
	}
	found, err := s.Service.Incidents(r.Context(), r.cluster, filter, query.Paging{After: r.Get("after"), Limit: pageLength})
	if err != nil {
		return err
	}
	choice := func(label, name, value string) link {
		return link{label, s.vary("/incidents", r.Values, name, value, "after", ""), r.Get(name) == value}
	}
	page := incidentsPage{
		States: []link{choice("All", "open", ""), choice("Open", "open", "true")}, Kinds: []link{choice("Any kind", "kind", "")},
		Filtered: filter != query.IncidentFilter{}, Incidents: found.Items, Pager: s.pagerOf(r, found.Next),
	}
	for _, kind := range model.IncidentKinds() {
		page.Kinds = append(page.Kinds, choice(capital(string(kind)), "kind", string(kind)))
	}
	return show(s, r, http.StatusOK, "incidents", "Incidents", page)
}

type incidentPage struct {
	query.Incident
	Picture *picture
	Orders  []link
	Victims verdictList
	// AllVictims leads to the list of them, and CSV to its export.
	AllVictims, CSV string
	MoreVictims     bool
	Alert           *model.Alert
	Text            string
}

func (s *site) incident(r *request) error {
	id, err := query.ParseIncidentID(r.PathValue("id"))
	if err != nil {
		return err
	}
	ctx := r.Context()
	incident, err := s.Service.Incident(ctx, r.cluster, id)
	if err != nil {
		return err
	}
	activity, activityErr := s.Service.Activity(ctx, r.cluster, id)
	victims, victimsErr := s.Service.Verdicts(ctx, r.cluster, store.Filter{Incident: id, All: true}, query.Paging{Limit: pageLength})
	page := incidentPage{Incident: incident, Victims: r.listOf(victims.Items), MoreVictims: victims.Next != ""}
	if r.caller.SeesAll() {
		page.Alert, err = s.Service.IncidentAlert(ctx, r.cluster, id)
	}
	if err := cmp.Or(err, activityErr, victimsErr); err != nil {
		return err
	}
	filter := []string{"cluster", r.cluster, "incident", fmt.Sprint(id)}
	page.AllVictims, page.CSV = s.to("/jobs", filter...), s.to("/jobs.csv", filter...)
	page.Running = firstOf(page.Running, pageLength)

	byName := r.Get("order") == "name"
	if !incident.Void() {
		page.Picture = s.pictureOf(&incident, &activity, byName)
	}
	var text strings.Builder
	if err := export.Incident(&text, &incident, false, s.Zone); err != nil {
		return err
	}
	page.Text = text.String() + s.permalink(r)
	page.Orders = []link{{"By switch", s.to(r.URL.Path) + "#picture", !byName}, {"By name", s.to(r.URL.Path, "order", "name") + "#picture", byName}}
	return show(s, r, http.StatusOK, "incident", fmt.Sprintf("Incident %d: %s", id, incidentTitle(incident.Incident)), page)
}

func (s *site) act(r *request) error {
	id, err := query.ParseIncidentID(r.PathValue("id"))
	if err == nil {
		_, err = s.Service.Act(r.Context(), r.cluster, id, model.Action(r.PostFormValue("action")), r.PostFormValue("note"))
	}
	if err != nil {
		return err
	}
	return r.redirect(s.toIncident(r.cluster, id))
}
