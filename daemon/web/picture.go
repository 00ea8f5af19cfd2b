package web

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"inquest/daemon/query"
	"inquest/internal/hostlist"
	"inquest/internal/model"
	"inquest/internal/store"
)

const (
	rowHeight = 13
	// maxRows is about the most rows of a picture. Beyond it, each stands for several nodes.
	maxRows = 96
	// maxLanes is the most switches that get a heading of their own.
	maxLanes = 16
	maxStrip = 128
)

// picture is nodes against time: a lane for each switch, and in it a row for each node.
type picture struct {
	Axis    axis
	Moments []tick
	Lanes   []*lane
	// Strip is the nodes in order of their names, where the suspects' pattern shows.
	Strip []nodeChip
	// Fold is how many nodes share a row.
	Fold        int
	OthersUntil time.Time
	// SomeVictims is how many are drawn, if that is not all.
	SomeVictims int

	places map[string]place
}

type place struct {
	lane *lane
	row  int
}

type lane struct {
	Name            string
	Nodes, Suspects int
	Rows            []pictureRow
	// Ran, Running and Failed are paths, 100 wide, of the jobs that are not victims.
	Ran, Running, Failed outlinePath
	Outages              []outage
	Victims              []victimMark
}

// Height is the lane's, in pixels.
func (l *lane) Height() int { return len(l.Rows) * rowHeight }

type pictureRow struct {
	Y       int
	Node    string // the first, if it stands for several
	Suspect bool
}

type outage struct {
	extent
	Y     int
	Title string
}

type victimMark struct {
	ID    model.AttemptID
	Title string
	// Path is its bars on suspects, and Beside those on its other nodes.
	Path, Beside outlinePath
	// End is where it died, unless that is out of the picture, and Rows where to mark that.
	End  percent
	Rows []int
}

// outlinePath gathers bars, and drops those that one before them already covers.
type outlinePath struct {
	text  strings.Builder
	drawn map[[3]int]bool
}

func (p *outlinePath) add(e extent, row int) {
	const perPercent, gap = 4, 0.1
	key := [3]int{int(e.X * perPercent), int(e.Width * perPercent), row}
	if p.drawn[key] {
		return
	}
	if p.drawn == nil {
		p.drawn = map[[3]int]bool{}
	}
	p.drawn[key] = true
	fmt.Fprintf(&p.text, "M%s %dh%s", decimal(float64(e.X)), row*rowHeight+rowHeight/2, decimal(float64(e.Width)-gap))
}

func (p *outlinePath) String() string { return p.text.String() }

func (s *site) pictureOf(incident *query.Incident, activity *query.Activity, byName bool) *picture {
	if len(activity.Groups) == 0 {
		return nil
	}
	p := &picture{Axis: newAxis(activity.From, activity.To, s.Zone), OthersUntil: activity.OthersUntil, places: map[string]place{}}
	if incident.JobCount > query.ActivityVictims {
		p.SomeVictims = query.ActivityVictims
	}
	p.arrange(activity.Groups, hostlist.SetOf(incident.Nodes), byName)
	p.Moments = []tick{{X: p.Axis.at(incident.DetectedAt), Label: "detected"}}
	if incident.Declared {
		p.Moments = []tick{{X: p.Axis.at(incident.FirstSeen), Label: "began"}}
	}
	if incident.ResolvedAt != nil {
		p.Moments = append(p.Moments, tick{X: p.Axis.at(*incident.ResolvedAt), Label: "resolved", Minor: true})
	}
	for i := range activity.Others {
		if job := &activity.Others[i]; job.End.IsZero() && slices.Contains(incident.VerdictIDs, job.ID) {
			p.drawVictim(job, fmt.Sprintf("Job %s of %s: it printed the error, and still runs", job.Job, job.User))
		} else {
			p.drawOther(job)
		}
	}
	for i := range activity.Victims {
		victim := &activity.Victims[i]
		p.drawVictim(victim, fmt.Sprintf("Job %s of %s: %s, %s", victim.Job, victim.User, victim.Cause, s.minute(victim.End)))
	}
	drawn := map[place]extent{}
	for _, event := range activity.Events {
		at, e := p.places[event.Node], p.Axis.between(event.Start, event.End)
		if drawn[at] != e {
			drawn[at] = e
			title := fmt.Sprintf("%s %s from %s: %s", event.Node, event.Availability, s.minute(event.Start), event.Reason)
			at.lane.Outages = append(at.lane.Outages, outage{extent: e, Y: at.row * rowHeight, Title: title})
		}
	}
	return p
}

func (p *picture) arrange(groups []query.NodeGroup, suspects hostlist.Set, byName bool) {
	var all []string
	for _, group := range groups {
		all = append(all, group.Nodes...)
	}
	slices.SortFunc(all, hostlist.Compare)
	for i := 0; i < len(all) && len(all) <= maxStrip && len(suspects) > 1; i++ {
		p.Strip = append(p.Strip, nodeChip{Name: all[i], Suspect: suspects.Has(all[i])})
	}
	p.Fold = (len(all) + maxRows - 1) / maxRows
	switch {
	case byName:
		p.addLane("In order of name", all, suspects)
	case len(groups) > maxLanes || len(groups) == 1 && groups[0].Switch == "":
		p.addLane("Suspects", slices.DeleteFunc(slices.Clone(all), func(name string) bool { return !suspects.Has(name) }), suspects)
		p.addLane("Their neighbours", slices.DeleteFunc(all, suspects.Has), suspects)
	default:
		for _, group := range groups {
			p.addLane(cmp.Or(group.Switch, "No known switch"), group.Nodes, suspects)
		}
		slices.SortStableFunc(p.Lanes, func(a, b *lane) int { return min(b.Suspects, 1) - min(a.Suspects, 1) })
	}
}

func (p *picture) addLane(name string, nodes []string, suspects hostlist.Set) {
	if len(nodes) == 0 {
		return
	}
	l := &lane{Name: name, Nodes: len(nodes)}
	for sharing := range slices.Chunk(nodes, p.Fold) {
		for _, node := range sharing {
			if p.places[node] = (place{l, len(l.Rows)}); suspects.Has(node) {
				l.Suspects++
			}
		}
		l.Rows = append(l.Rows, pictureRow{Y: l.Height(), Node: sharing[0], Suspect: slices.ContainsFunc(sharing, suspects.Has)})
	}
	p.Lanes = append(p.Lanes, l)
}

// rowsOf returns the rows that a hostlist has in each lane.
func (p *picture) rowsOf(nodes string) map[*lane][]int {
	rows := map[*lane][]int{}
	for _, name := range hostlist.Names(nodes) {
		if at, shown := p.places[name]; shown && !slices.Contains(rows[at.lane], at.row) {
			rows[at.lane] = append(rows[at.lane], at.row)
		}
	}
	return rows
}

func (p *picture) drawOther(job *store.Outline) {
	for l, rows := range p.rowsOf(job.Nodes) {
		path := &l.Failed
		if job.End.IsZero() {
			path = &l.Running
		} else if job.Cause == "" || job.Cause == model.CauseNone {
			path = &l.Ran
		}
		for _, row := range rows {
			path.add(p.Axis.between(job.Start, job.End), row)
		}
	}
}

func (p *picture) drawVictim(job *store.Outline, title string) {
	bar := p.Axis.between(cmp.Or(job.Start, job.End), job.End)
	for l, rows := range p.rowsOf(job.Nodes) {
		mark := victimMark{ID: job.ID, Title: title, End: p.Axis.at(job.End)}
		for _, row := range rows {
			if !l.Rows[row].Suspect {
				mark.Beside.add(bar, row)
				continue
			}
			mark.Path.add(bar, row)
			if p.Axis.holds(job.End) {
				mark.Rows = append(mark.Rows, row*rowHeight)
			}
		}
		l.Victims = append(l.Victims, mark)
	}
}
