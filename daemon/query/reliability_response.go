package query

import (
	"cmp"
	"slices"

	"inquest/internal/hostlist"
	"inquest/internal/model"
)

// Response is how long after their first signs the incidents that began in a
// period were detected, had a node taken out of service, and were resolved.
type Response struct {
	Detection Delay `json:"detection"`
	Drain     Delay `json:"drain"`
	Repair    Delay `json:"repair"`
}

// Delay sums up the times from some incidents' first signs to one step.
type Delay struct {
	// Incidents have reached the step. Waiting are open and have not, and count with their age.
	Incidents int `json:"incidents"`
	Waiting   int `json:"waiting"`
	// The times are null if there is neither kind.
	MedianSeconds  *float64 `json:"median_seconds"`
	LongestSeconds *float64 `json:"longest_seconds"`
	// MedianIsBound and LongestIsBound say that a waiting incident may yet raise that time.
	MedianIsBound  bool `json:"median_is_bound"`
	LongestIsBound bool `json:"longest_is_bound"`
}

type delay struct {
	seconds int64
	waiting bool
}

type responseSums struct{ detection, drain, repair []delay }

// drainSlack is how long before an incident's first sign a node may have left service for it.
const drainSlack = 10 * 60

func (r *responseSums) add(incident *model.Incident, d *downtime, scope *Scope) {
	if incident.Void() || incident.FirstSeen.Before(scope.Since) || scope.Partition != "" && incident.Nodes != "" && !d.nodes.Overlaps(incident.Nodes) {
		return
	}
	began, end := incident.FirstSeen.Unix(), cmp.Or(incident.ResolvedAt, &scope.Until).Unix()
	if !incident.Declared { // inquest never detected one that an admin had to declare
		r.detection = append(r.detection, delay{seconds: max(incident.DetectedAt.Unix()-began, 0)})
	}
	r.repair = append(r.repair, delay{seconds: max(end-began, 0), waiting: incident.Open()})
	if incident.Kind == model.IncidentService || len(d.nodes) == 0 {
		return
	}
	drain := delay{seconds: max(end-began, 0), waiting: true}
	for _, node := range hostlist.Names(incident.Nodes) {
		for _, out := range d.faults[node] {
			if out.From >= began-drainSlack && out.From <= end {
				drain = delay{seconds: min(drain.seconds, max(out.From-began, 0))}
			}
		}
	}
	if !drain.waiting || incident.Open() {
		r.drain = append(r.drain, drain)
	}
}

func (r *responseSums) finish() Response {
	return Response{Detection: delayOf(r.detection), Drain: delayOf(r.drain), Repair: delayOf(r.repair)}
}

func delayOf(delays []delay) (d Delay) {
	if len(delays) == 0 {
		return d
	}
	slices.SortFunc(delays, func(a, b delay) int { return cmp.Compare(a.seconds, b.seconds) })
	lower, upper := delays[(len(delays)-1)/2], delays[len(delays)/2]
	for _, one := range delays {
		if one.waiting {
			d.Waiting++
			d.MedianIsBound, d.LongestIsBound = d.MedianIsBound || one.seconds <= upper.seconds, true
		}
	}
	d.Incidents = len(delays) - d.Waiting
	d.MedianSeconds, d.LongestSeconds = new(float64(lower.seconds+upper.seconds)/2), new(float64(delays[len(delays)-1].seconds))
	return d
}
