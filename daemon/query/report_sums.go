package query

import (
	"cmp"
	"math"
	"slices"

	"inquest/internal/hostlist"
	"inquest/internal/model"
	"inquest/internal/reliability"
	"inquest/internal/store"
)

const secondsPerHour, secondsPerDay = 3600, 86400

// Work is some attempts, successful ones too, and how often the system interrupted them.
type Work struct {
	Attempts  int     `json:"attempts"`
	NodeHours float64 `json:"node_hours"`
	// NodeDays counts all of each attempt's nodes, since a fault of a shared node kills it too.
	NodeDays float64 `json:"node_days"`
	// Interruptions are the attempts that were running, and failed by the system's fault.
	Interruptions int `json:"interruptions"`
	// Rate is the interruptions for each 1,000 node-days.
	Rate reliability.Estimate `json:"interruptions_per_1000_node_days"`
}

// Figures sums up attempts, the failures among them, and those that were the system's fault.
type Figures struct {
	Work
	Loss
	System Loss `json:"system"`
}

func interrupted(g store.Group) bool {
	return g.Size > 0 && g.Cause.Failure() && g.Blame == model.BlameSystem
}

func (t *Figures) add(g store.Group, u *store.Usage) {
	t.Attempts += u.Jobs
	t.NodeHours += u.NodeSeconds / secondsPerHour
	t.NodeDays += u.WholeNodeSeconds / secondsPerDay
	if !g.Cause.Failure() {
		return
	}
	if t.Loss.add(u, 1); g.Blame == model.BlameSystem {
		t.System.add(u, 1)
	}
	if interrupted(g) {
		t.Interruptions += u.Jobs
	}
}

func (t *Figures) finish() {
	t.Rate = reliability.Rate(t.Interruptions, t.NodeDays/1000)
	t.NodeHours, t.NodeDays = rounded(t.NodeHours), rounded(t.NodeDays)
	t.round()
	t.System.round()
}

func (l *Loss) add(u *store.Usage, share float64) {
	l.Failures += u.Jobs
	l.NodeHoursLost += share * u.NodeSeconds / secondsPerHour
	l.GPUHoursLost += share * u.GPUSeconds / secondsPerHour
}

func (l *Loss) round() {
	l.NodeHoursLost, l.GPUHoursLost = rounded(l.NodeHoursLost), rounded(l.GPUHoursLost)
}

// rounded goes by way of millionths, so that the order of a sum cannot tip a half.
func rounded(n float64) float64 { return math.Round(math.Round(n*1e6)/1e3) / 1e3 }

func shareOf[T int | float64](part, whole T) float64 {
	if whole == 0 {
		return 0
	}
	return float64(part) / float64(whole)
}

// lineKey tells the lines of one breakdown apart.
type lineKey struct {
	cluster  string
	incident model.IncidentID
	name     string
}

type breakdown map[lineKey]*Figures

func (b breakdown) at(key lineKey) *Figures {
	if b[key] == nil {
		b[key] = new(Figures)
	}
	return b[key]
}

// nodesBlamedFor returns the nodes that killed a job. Those under a broken switch, or
// in a rack without power, are not bad nodes.
func nodesBlamedFor(f *store.SystemFailure, incident *model.Incident) []string {
	if incident != nil && incident.Kind != model.IncidentNode {
		return nil
	}
	return hostlist.Names(f.Suspects)
}

// addSuspects counts a failure for each of its suspects, and shares its time among them.
func (b breakdown) addSuspects(cluster string, f *store.SystemFailure, incident *model.Incident) {
	suspects := nodesBlamedFor(f, incident)
	for _, node := range suspects {
		b.at(lineKey{cluster: cluster, name: node}).addSystem(f, 1/float64(len(suspects)))
	}
}

func (t *Figures) addSystem(f *store.SystemFailure, share float64) {
	t.Loss.add(&f.Usage, share)
	t.System.add(&f.Usage, share)
}

// lines returns the costliest first.
func (b breakdown) lines(withWork bool) []ReportLine {
	lines := make([]ReportLine, 0, len(b))
	for key, totals := range b {
		totals.finish()
		line := ReportLine{Cluster: key.cluster, Incident: key.incident, Name: key.name, Loss: totals.Loss, System: totals.System}
		if withWork {
			line.Work = &totals.Work
		}
		lines = append(lines, line)
	}
	slices.SortFunc(lines, func(a, b ReportLine) int {
		if order := cmp.Or(cmp.Compare(b.NodeHoursLost, a.NodeHoursLost), b.Failures-a.Failures); order != 0 {
			return order
		}
		return cmp.Or(cmp.Compare(a.Cluster, b.Cluster), hostlist.Compare(a.Name, b.Name), cmp.Compare(a.Incident, b.Incident))
	})
	return lines
}

// worst returns the WorstNodes lines with the most failures.
func (b breakdown) worst() []ReportLine {
	lines := b.lines(false)
	slices.SortStableFunc(lines, func(a, b ReportLine) int { return b.Failures - a.Failures })
	return lines[:min(len(lines), WorstNodes)]
}
