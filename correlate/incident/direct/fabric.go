package direct

import (
	"fmt"
	"time"

	"inquest/internal/hostlist"
	"inquest/internal/model"
)

const (
	// ForgetAfter is how long a link stays known after it was last seen up.
	ForgetAfter = 30 * 24 * time.Hour
	// AcceptAfter is how long most switches must stay out of sight before the
	// rest is taken to be the whole fabric.
	AcceptAfter = 7 * 24 * time.Hour
)

// Fabric remembers a fabric, and judges each new look at it. Its zero value knows no fabric yet.
// It is not safe for concurrent use.
type Fabric struct {
	// HostGrace is how long a host's only link must be down before the cable is
	// blamed. The scheduler needs that long to notice that the host is off.
	HostGrace time.Duration
	// Quiet is how long a link that flapped or had errors must be clean to heal.
	Quiet time.Duration
	// Ignore holds the hosts and switches whose links are not judged.
	Ignore hostlist.Set

	memory
	now       time.Time // of the last survey
	countedAt time.Time // the last survey that a reading followed
	nodes     map[string]*model.Node
}

// Survey returns what opened or healed. If the survey shows too little to be
// believed, nothing is learnt from it, and the second result says why.
func (f *Fabric) Survey(survey *model.FabricSurvey, site model.FabricSite) ([]model.Signal, string) {
	f.now = survey.At
	if blind := f.blindness(survey); blind != "" {
		return nil, blind
	}
	f.nodes = make(map[string]*model.Node, len(site.Nodes))
	for i := range site.Nodes {
		f.nodes[site.Nodes[i].Name] = &site.Nodes[i]
	}
	f.merge(survey)
	f.nameSwitches(site.Switches)
	f.rankSwitches()
	for _, c := range f.Cables {
		f.weighEvents(c, false)
	}
	return f.assess(), ""
}

// blindness tells a survey from a cut-off observer, to whom all else looks dead.
func (f *Fabric) blindness(survey *model.FabricSurvey) string {
	seen, stillSeen := 0, 0
	for i := range survey.Devices {
		if !survey.Devices[i].Switch {
			continue
		}
		seen++
		if known := f.device[survey.Devices[i].GUID]; known != nil && !known.Missing {
			stillSeen++
		}
	}
	expected := 0
	for _, d := range f.Devices {
		if d.Switch && !d.Missing {
			expected++
		}
	}
	if seen == 0 {
		return "this host sees no switch: its own link or switch is down"
	}
	if 2*stillSeen >= expected {
		f.BlindSince = time.Time{}
		return ""
	}
	if f.BlindSince.IsZero() {
		f.BlindSince = f.now
	}
	if f.now.Sub(f.BlindSince) < AcceptAfter {
		return fmt.Sprintf("this host sees only %d of %d switches, so it is probably the one that is cut off", stillSeen, expected)
	}
	f.memory = memory{Faults: f.Faults, Signalled: f.Signalled}
	return ""
}

// Health returns how the fabric stands.
func (f *Fabric) Health() model.FabricHealth {
	health := model.FabricHealth{Links: len(f.Cables)}
	for _, d := range f.Devices {
		if d.Switch {
			health.Switches++
		}
		if d.Switch && d.Missing {
			health.LostSwitches = append(health.LostSwitches, d.Label)
		}
	}
	blamed, _ := f.blamed()
	for _, c := range f.Cables {
		if c.up() {
			health.LinksUp++
		}
		trouble := c.trouble()
		if !blamed[c.key()] {
			trouble = ""
		}
		if trouble == "" && c.up() && c.saturated() {
			trouble = model.LinkUnreadable
		}
		if trouble != "" {
			health.Unhealthy = append(health.Unhealthy, model.UnhealthyLink{Ends: f.namedEnds(c), Trouble: trouble})
		}
	}
	return health
}
