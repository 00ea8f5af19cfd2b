package sim

import (
	"slices"
	"time"

	"inquest/internal/model"
)

// Style is a way in which the system breaks.
type Style string

// The styles.
const (
	DrainedSwitch Style = "dead switch, nodes drained"
	DeadSwitch    Style = "dead switch, nodes in service"
	FlakySwitch   Style = "flaky switch"
	Lemon         Style = "lemon"
	BlackHole     Style = "black hole"
	RackOutage    Style = "rack outage"
	StorageOutage Style = "storage outage"
	BadCable      Style = "bad cable"
	// loneCrash is one node going down, which is routine and no incident.
	loneCrash Style = "lone crash"
)

// Styles lists every style of fault.
func Styles() []Style {
	return []Style{DrainedSwitch, DeadSwitch, FlakySwitch, Lemon, BlackHole, RackOutage, StorageOutage, BadCable}
}

// Fault is the truth about a planted fault.
type Fault struct {
	Kind        model.IncidentKind
	Style       Style
	Name, Nodes string
	Start, End  time.Time
	Victims     []Victim // that have ended

	// Hard says that it must be found even if its victims are of one user, and Lost even without any.
	Hard, Lost bool

	nature
	nodes []int
	kills float64
	// reaches, if set, picks the jobs on its nodes that it can strike.
	reaches func(*job) bool
}

// Victim is an attempt that a fault killed.
type Victim struct {
	ID        model.AttemptID
	Job, User string
}

// nature is what a style of fault does.
type nature struct {
	kind model.IncidentKind
	// It lasts from shortest to longest, and kills from least to most of the jobs that it meets.
	shortest, longest int64
	least, most       float64
	network           bool // it spares jobs on one node
	strikes           timing
	fates             odds
}

// timing is when in a run a fault strikes.
type timing uint8

const (
	anyTime  timing = iota
	suddenly        // within minutes
	atLaunch
	hourly // the share that it kills is that of each hour
	slowly // it only makes the run three times as long
)

var (
	networkFates = odds{cutOff: .68, collectiveTimesOut: .22, diesSilently: .1}
	natures      = map[Style]nature{
		DrainedSwitch: {model.IncidentSwitch, 2 * hour, 6 * hour, 1, 1, true, suddenly, networkFates},
		DeadSwitch:    {model.IncidentSwitch, 2 * hour, 6 * hour, 1, 1, true, suddenly, networkFates},
		FlakySwitch:   {model.IncidentSwitch, 24 * hour, 48 * hour, .25, .55, true, anyTime, networkFates},
		BadCable:      {model.IncidentLink, 6 * hour, 20 * hour, .1, .3, true, anyTime, networkFates},
		Lemon: {model.IncidentNode, 3 * day, 5 * day, .3, .65, false, anyTime,
			odds{segfaults: .45, busError: .2, collectiveTimesOut: .15, diesSilently: .2}},
		BlackHole:     {model.IncidentNode, 4 * hour, 9 * hour, 1, 1, false, atLaunch, odds{missingCommand: 1}},
		RackOutage:    {model.IncidentOutage, hour, 4 * hour, 1, 1, false, suddenly, odds{losesNode: 1}},
		StorageOutage: {model.IncidentService, 20 * minute, hour, .25, .5, false, anyTime, odds{staleHandle: .55, lostStorage: .45}},
		loneCrash:     {model.IncidentNode, hour, 16 * hour, 1, 1, false, suddenly, odds{losesNode: 1}},
	}
)

// plan plants the faults and decoys of the span that begins at a moment.
func (c *Cluster) plan(from int64) {
	length := int64(c.site.Length.Seconds())
	for _, style := range c.site.Faults {
		nature := natures[style]
		span := min(c.between(nature.shortest, nature.longest), length*4/5)
		start := from + c.between(length/10, length-span-length/20)
		c.plant(style, start, start+span)
	}
	const nodeDaysPerCrash = 400
	for range c.site.Nodes * int(length) / day / nodeDaysPerCrash {
		start := from + c.between(0, length)
		c.plant(loneCrash, start, start+c.between(hour, 16*hour))
	}
	for range 1 + c.site.Nodes/1000 {
		c.at(from+c.between(0, length), c.breakArray)
		u, firstNode := c.someUser(), c.random.IntN(c.site.Nodes)
		c.at(from+c.between(0, length), func() { c.debug(u, firstNode, 15) })
	}
	start := from + c.between(0, length)
	for _, n := range c.spareNodes(c.someRack) {
		c.takeOut(n, start, start+6*hour, model.NodeEvent{
			Availability: model.NodeDrained, Class: model.ReasonMaintenance, Reason: "maintenance: firmware update", By: "root",
		})
	}
	// The next span is planned before any job that reaches into it starts.
	c.at(from+length-min(longestRun, length/2), func() { c.plan(from + length) })
}

func (c *Cluster) plant(style Style, start, end int64) {
	nature := natures[style]
	f := &Fault{
		nature: nature, Kind: nature.kind, Style: style, Start: stamp(start), End: stamp(end),
		kills: nature.least + c.random.Float64()*(nature.most-nature.least),
	}
	c.locate(f)
	f.Nodes = c.hostlist(f.nodes)
	for _, n := range f.nodes {
		c.nodes[n].faults = append(c.nodes[n].faults, f)
		switch style {
		case DrainedSwitch:
			c.takeOut(n, start+c.between(minute, 8*minute), end, model.NodeEvent{
				Availability: model.NodeDrained, Class: model.ReasonHealthCheck, Reason: "NHC: check_hw_link: interface is down", By: "root",
			})
		case RackOutage, loneCrash:
			c.takeOut(n, start+c.between(0, noticed), end, model.NodeEvent{
				Availability: model.NodeDown, Class: model.ReasonNotResponding, Reason: "Not responding",
			})
		}
	}
	if style == BadCable {
		c.watchCable(f)
	}
	if style != loneCrash {
		c.faults = append(c.faults, f)
	}
}

// noticed is the most seconds that the scheduler takes to give a dead node up.
const noticed = 40

func (c *Cluster) locate(f *Fault) {
	switch f.Kind {
	case model.IncidentService:
		f.Name = "filesystem"
		c.services = append(c.services, f)
	case model.IncidentSwitch:
		f.nodes = c.spareNodes(func() []int {
			l := c.leaves[c.random.IntN(len(c.leaves))]
			f.Name = l.name
			return l.nodes
		})
	case model.IncidentOutage:
		f.nodes = c.spareNodes(c.someRack)
		f.Name = c.hostlist(f.nodes)
	default:
		f.nodes = c.spareNodes(func() []int { return []int{c.random.IntN(c.site.Nodes)} })
		f.Name = c.nodes[f.nodes[0]].name
	}
}

func (c *Cluster) someRack() []int {
	size := min(2*c.site.LeafSize, c.site.Nodes)
	first := c.random.IntN(c.site.Nodes/size) * size
	rack := make([]int, size)
	for i := range rack {
		rack[i] = first + i
	}
	return rack
}

// spareNodes draws nodes, a few times over to avoid those that have a fault planted on them.
func (c *Cluster) spareNodes(draw func() []int) (nodes []int) {
	for range 20 {
		if nodes = draw(); !slices.ContainsFunc(nodes, func(n int) bool {
			return slices.ContainsFunc(c.nodes[n].faults, func(f *Fault) bool { return f.Style != loneCrash && f.End.Unix() > c.now })
		}) {
			break
		}
	}
	return nodes
}

// watchCable reports a bad cable as the fabric's own counters would.
func (c *Cluster) watchCable(f *Fault) {
	for _, l := range c.leaves {
		if port := slices.Index(l.nodes, f.nodes[0]); port >= 0 {
			f.Name = cableName(c.nodes[f.nodes[0]].name, l.name, port+1)
		}
	}
	report := func(at int64, healed bool, text string) {
		c.at(at, func() {
			c.news.Signals = append(c.news.Signals, model.Signal{
				Time: stamp(at), Kind: model.IncidentLink, Name: f.Name, Nodes: f.Nodes, Healed: healed,
				Cause: model.CauseFabric, Confidence: model.ConfidenceHigh, Summary: "link " + f.Name + " is corrupting data",
				Evidence: model.Evidence{Time: stamp(at), Source: model.SourceFabric, Node: f.Nodes, Text: text},
			})
		})
	}
	report(f.Start.Unix()+minute, false, "its symbol errors grew by 1,840 in one minute")
	report(f.End.Unix()+10*minute, true, "its error counters have stopped growing")
}
