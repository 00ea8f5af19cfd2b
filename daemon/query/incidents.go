package query

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"inquest/alerts"
	"inquest/daemon/access"
	"inquest/internal/model"
	"inquest/internal/store"
)

// Incident is an incident as a caller may see it: with only the jobs that they
// may see, but with totals over all.
type Incident struct {
	model.Incident
	Exposure
	Held
	// Drains, ErrorLines and Advice are given for a single incident, not in lists.
	Drains     []model.Drain  `json:"drains,omitempty"`
	ErrorLines []ErrorLine    `json:"error_lines,omitempty"`
	Advice     []model.Advice `json:"advice,omitempty"`
}

// Headline is the summary, unless the incident turned out to be no fault: then it says that first.
func (i Incident) Headline() string {
	switch {
	case i.Status == model.IncidentDismissed:
		return "no fault, according to an admin. It was raised as: " + i.Summary
	case i.MergedInto != nil:
		return fmt.Sprintf("part of incident %d. inquest had suspected: %s", *i.MergedInto, i.Summary)
	case i.Void():
		return "no fault, according to later evidence. inquest had suspected: " + i.Summary
	default:
		return i.Summary
	}
}

// ParseIncidentID reads the number of an incident.
func ParseIncidentID(text string) (model.IncidentID, error) {
	id, err := strconv.ParseUint(text, 10, 63)
	if err != nil {
		return 0, Refuse(NotFound, "%q is not the number of an incident", text)
	}
	return model.IncidentID(id), nil
}

// IncidentFilter selects incidents. A zero field selects all.
type IncidentFilter struct {
	// Since and Until select those that lasted at some time between them.
	Since, Until time.Time
	Kind         model.IncidentKind
	// Open leaves out those that are over, and Over those that are open.
	Open, Over bool
}

// IncidentFilter reads the parameters that select incidents.
func (p *Params) IncidentFilter() IncidentFilter {
	return IncidentFilter{Since: p.Time("since"), Until: p.Time("until"), Kind: oneOf(p, "kind", model.IncidentKinds()), Open: p.Bool("open")}
}

// Incidents lists incidents: the open ones first, and then the newest.
func (s *Service) Incidents(ctx context.Context, cluster string, filter IncidentFilter, paging Paging) (Page[Incident], error) {
	clusters, err := s.Clusters(ctx, cluster)
	if err != nil {
		return Page[Incident]{}, err
	}
	var all []Incident
	viewers := map[string]*incidentViewer{}
	for _, cluster := range clusters {
		incidents, err := cluster.Incidents(ctx, filter.Since, filter.Until)
		if err != nil {
			return Page[Incident]{}, err
		}
		for _, incident := range incidents {
			if cmp.Or(filter.Kind, incident.Kind) == incident.Kind && (!filter.Open || incident.Open()) && (!filter.Over || !incident.Open()) {
				all = append(all, Incident{Incident: incident})
			}
		}
		viewers[cluster.Name()] = s.incidentViewer(ctx, cluster)
	}
	slices.SortStableFunc(all, func(a, b Incident) int {
		return cmp.Or(incidentRank(&a)-incidentRank(&b), b.DetectedAt.Compare(a.DetectedAt), cmp.Compare(b.ID, a.ID))
	})
	page, err := PageOf(all, paging)
	for i := 0; i < len(page.Items) && err == nil; i++ {
		err = viewers[page.Items[i].Cluster].complete(ctx, &page.Items[i])
	}
	return page, err
}

func incidentRank(incident *Incident) int {
	if incident.Open() {
		return 0
	}
	return 1
}

// Incident returns one incident, of any status. The cluster must be named only
// if several have an incident with that id.
func (s *Service) Incident(ctx context.Context, cluster string, id model.IncidentID) (Incident, error) {
	owner, found, err := s.findIncident(ctx, cluster, id)
	if err != nil {
		return Incident{}, err
	}
	incident, viewer := Incident{Incident: found}, s.incidentViewer(ctx, owner)
	if err = viewer.complete(ctx, &incident); err == nil {
		incident.ErrorLines, err = viewer.errorLines(ctx, s, &incident)
	}
	if err == nil {
		incident.Advice, err = viewer.advice(ctx, s, &incident)
	}
	if err == nil && viewer.caller.SeesAll() {
		incident.Drains, err = owner.IncidentDrains(ctx, id)
	}
	return incident, err
}

func (s *Service) findIncident(ctx context.Context, cluster string, id model.IncidentID) (*store.Cluster, model.Incident, error) {
	var found model.Incident
	clusters, err := s.Clusters(ctx, cluster)
	if err != nil {
		return nil, found, err
	}
	var owners []*store.Cluster
	for _, cluster := range clusters {
		switch incident, err := cluster.Incident(ctx, id); {
		case err == nil:
			found, owners = incident, append(owners, cluster)
		case !errors.Is(err, store.ErrNotFound):
			return nil, found, err
		}
	}
	switch len(owners) {
	case 0:
		return nil, found, Refuse(NotFound, "there is no incident %d", id)
	case 1:
		return owners[0], found, nil
	default:
		return nil, found, Refuse(Invalid, "several clusters have an incident %d; name one of: %s", id, namesOf(owners))
	}
}

// incidentViewer completes the incidents of one cluster for one caller.
type incidentViewer struct {
	cluster *store.Cluster
	caller  access.Caller
	now     time.Time
	dialect model.Dialect
	// These are nil until they are needed.
	running  []model.Attempt
	heldJobs []model.DelayedJob
}

func (s *Service) incidentViewer(ctx context.Context, cluster *store.Cluster) *incidentViewer {
	return &incidentViewer{cluster: cluster, caller: access.CallerOf(ctx), now: s.Now(), dialect: s.Examiner.Dialects[cluster.Scheduler()]}
}

func (v *incidentViewer) complete(ctx context.Context, incident *Incident) error {
	victims, err := v.cluster.Victims(ctx, incident.ID)
	if err != nil {
		return err
	}
	if incident.Exposure, err = v.exposure(ctx, &incident.Incident, victims); err != nil {
		return err
	}
	if incident.Held, err = v.held(ctx, &incident.Incident, victims); err != nil {
		return err
	}
	incident.List(slices.DeleteFunc(victims, func(victim model.Victim) bool { return !v.caller.Sees(victim.User.Name) }))
	incident.Incident = VisibleIncident(ctx, incident.Incident)
	return nil
}

// VisibleIncident removes what the caller may not read. A job's output, a
// node's log and an admin's note may all tell of other people's jobs.
func VisibleIncident(ctx context.Context, incident model.Incident) model.Incident {
	if access.CallerOf(ctx).SeesAll() {
		return incident
	}
	incident = alerts.RedactIncident(incident)
	for i := range incident.Evidence {
		if e := &incident.Evidence[i]; e.Source == model.SourceNodeLogs || e.Source == model.SourceOutput {
			e.Text, e.File, e.Line = "a line that only admins and the helpdesk may read", "", 0
		}
	}
	incident.Actions = slices.Clone(incident.Actions)
	for i := range incident.Actions {
		incident.Actions[i].Note = ""
	}
	return incident
}
