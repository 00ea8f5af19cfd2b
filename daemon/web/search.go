package web

import (
	"cmp"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"inquest/daemon/query"
	"inquest/internal/hostlist"
	"inquest/internal/model"
	"inquest/internal/store"
)

const maxSuggestions = 40

type searchPage struct {
	Matches []match
	// Similar are nodes whose names hold the text.
	Similar []match
	// Searched names the clusters and their stored periods.
	Searched string
}

type match struct{ Kind, Label, Cluster, URL string }

var incidentSyntax = regexp.MustCompile(`^(?i:incident\s*#?|#)(\d{1,15})$`)

// search goes straight to what the text names, if that is one thing.
func (s *site) search(r *request) error {
	var page searchPage
	text := strings.TrimSpace(strings.TrimPrefix(strings.TrimPrefix(r.Get("q"), "job "), "Job "))
	if id, err := model.ParseAttemptID(text); err == nil {
		return r.redirect(s.toAttempt(id))
	}
	if number := incidentSyntax.FindStringSubmatch(text); number != nil {
		if err := s.findIncident(r, number[1], &page); err != nil {
			return err
		}
	} else if text != "" {
		if err := cmp.Or(s.findJob(r, text, &page), s.findNodes(r, text, &page), s.findUser(r, text, &page)); err != nil {
			return err
		}
	}
	if len(page.Matches) == 1 {
		return r.redirect(page.Matches[0].URL)
	}
	statuses, err := s.Service.Status(r.Context(), r.cluster)
	if err != nil {
		return err
	}
	page.Searched = query.DescribeStored(statuses, s.Zone)
	return show(s, r, http.StatusOK, "search", "Search", page)
}

func (s *site) findIncident(r *request, number string, page *searchPage) error {
	id, err := query.ParseIncidentID(number)
	for _, cluster := range r.scope() {
		if _, err := s.Service.Incident(r.Context(), cluster, id); err == nil {
			page.Matches = append(page.Matches, match{"Incident", number, cluster, s.toIncident(cluster, id)})
		} else if !refusedFor(err, query.NotFound) {
			return err
		}
	}
	return err
}

func (s *site) findJob(r *request, text string, page *searchPage) error {
	job, err := query.ParseJobID(text)
	if err == nil {
		_, err = s.Service.Job(r.Context(), r.cluster, job, query.Paging{Limit: 1})
	}
	if err == nil {
		page.Matches = append(page.Matches, match{"Job", job.String(), r.cluster, s.toJob(r.cluster, job.String())})
	}
	if refusedFor(err, query.Invalid, query.NotFound) {
		return nil
	}
	return err
}

func (s *site) findUser(r *request, text string, page *searchPage) error {
	jobs, err := s.Service.Verdicts(r.Context(), r.cluster, store.Filter{User: text, All: true}, query.Paging{Limit: 1})
	if len(jobs.Items) > 0 {
		page.Matches = append(page.Matches, match{"User", text, r.cluster, s.to("/jobs", "cluster", r.cluster, "user", text)})
	}
	if refusedFor(err, query.Forbidden) {
		return nil
	}
	return err
}

func (s *site) findNodes(r *request, text string, page *searchPage) error {
	maps, err := s.Service.Maps(r.Context(), r.cluster)
	if err != nil {
		return err
	}
	listed, _ := hostlist.Count(text) // 0 unless it is a hostlist
	for _, m := range maps {
		switch {
		case m.Nodes.Has(text):
			page.Matches = append(page.Matches, match{"Node", text, m.Cluster, s.toNode(m.Cluster, text)})
		case slices.ContainsFunc(m.Switches, func(sw model.Switch) bool { return sw.Name == text }):
			page.Matches = append(page.Matches, match{"Switch", text, m.Cluster, s.to("/nodes", "cluster", m.Cluster, "group", text)})
		case listed > 1 && m.Nodes.Overlaps(text):
			page.Matches = append(page.Matches, match{"Failures on", text, m.Cluster, s.to("/jobs", "cluster", m.Cluster, "node", text)})
		}
		var similar []string
		for name := range m.Nodes {
			if name != text && strings.Contains(strings.ToLower(name), strings.ToLower(text)) {
				similar = append(similar, name)
			}
		}
		slices.SortFunc(similar, hostlist.Compare)
		for _, name := range firstOf(similar, maxSuggestions) {
			page.Similar = append(page.Similar, match{"Node", name, m.Cluster, s.toNode(m.Cluster, name)})
		}
	}
	return nil
}
