package web

import (
	"cmp"
	"net/http"
	"slices"
	"time"

	"inquest/daemon/export"
	"inquest/daemon/query"
	"inquest/internal/hostlist"
	"inquest/internal/store"
)

const (
	nodeFailures = 20
	nodeHistory  = 30 * day
)

type nodePage struct {
	query.NodeHistory
	Tone          string
	Facts         []export.Fact
	IncidentTable export.Table
	Failures      verdictList
	Axis          axis
	Lanes         []nodeLane
}

// nodeLane is a row of the picture of a node's timeline.
type nodeLane struct {
	Name, Class string
	Spans       []nodeSpan
}

type nodeSpan struct {
	extent
	Title string
}

func (s *site) node(r *request) error {
	ctx, name := r.Context(), r.PathValue("name")
	histories, err := s.Service.Node(ctx, r.cluster, name)
	failures, failuresErr := s.Service.Verdicts(ctx, r.cluster, store.Filter{Nodes: hostlist.NewSet(name)}, query.Paging{Limit: nodeFailures})
	if err := cmp.Or(err, failuresErr); err != nil {
		return err
	}
	h := &histories[0]
	page := &nodePage{NodeHistory: *h, Facts: export.NodeFacts(h, s.Zone), IncidentTable: export.NodeIncidents(h, s.Zone), Failures: r.listOf(failures.Items)}
	page.Tone = map[query.Standing]string{
		query.StandingBad: "bad", query.StandingSuspect: "warn", query.StandingRecovered: "good", query.StandingGood: "good", query.StandingUnknown: "idle",
	}[h.Record.Standing]
	page.draw(r.Now, s.Zone)
	return show(s, r, http.StatusOK, "node", "Node "+name, page)
}

// draw pictures the timeline, as far back as nodeHistory before its last entry.
func (p *nodePage) draw(now time.Time, zone *time.Location) {
	if len(p.Timeline) == 0 {
		return
	}
	first, last := p.Timeline[len(p.Timeline)-1].Time, p.Timeline[0].Time
	if now.After(last) && now.Sub(last) < nodeHistory {
		last = now
	}
	length := min(max(last.Sub(first), day), nodeHistory)
	p.Axis = newAxis(last.Add(-length-length/30), last.Add(length/100), zone)
	lanes := []nodeLane{
		{Name: "Out of service", Class: "out"}, {Name: "Incidents", Class: "tone-warn"},
		{Name: "Hardware and fabric errors", Class: "used"}, {Name: "Jobs that it is blamed for", Class: "tone-bad"},
	}
	add := func(lane int, start, end time.Time, title string) {
		if end.IsZero() || end.After(p.Axis.from) {
			lanes[lane].Spans = append(lanes[lane].Spans, nodeSpan{p.Axis.between(start, end), title})
		}
	}
	for _, event := range p.Events {
		add(0, event.Start, event.End, string(event.Availability)+": "+event.Reason)
	}
	for _, incident := range p.Incidents {
		if !incident.Void() {
			add(1, incident.FirstSeen, *cmp.Or(incident.ResolvedAt, new(time.Time)), incident.Summary)
		}
	}
	for _, entry := range p.Timeline {
		if lane, drawn := map[query.EntryKind]int{query.EntryHardware: 2, query.EntryFabric: 2, query.EntryJob: 3}[entry.Kind]; drawn {
			add(lane, entry.Time, entry.Time, entry.Text)
		}
	}
	p.Lanes = slices.DeleteFunc(lanes, func(lane nodeLane) bool { return len(lane.Spans) == 0 })
}
