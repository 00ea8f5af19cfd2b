package sim

import (
	"slices"
	"strconv"

	"inquest/internal/model"
)

// symbolErrorsAMinute is how fast a bad cable's counter grows.
const symbolErrorsAMinute = 1840

// FabricHealth is what a survey of the fabric would find now. Each leaf has one uplink.
func (c *Cluster) FabricHealth() *model.FabricHealth {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	health := &model.FabricHealth{Switches: len(c.leaves) + 1}
	for _, l := range c.leaves {
		links := len(l.nodes) + 1
		health.Links += links
		if c.lasting(func(f *Fault) bool { return f.Name == l.name && f.Style != FlakySwitch }) {
			health.LostSwitches = append(health.LostSwitches, l.name)
			continue
		}
		health.LinksUp += links
		for port, n := range l.nodes {
			if c.lasting(func(f *Fault) bool { return f.Name == cableName(c.nodes[n].name, l.name, port+1) }) {
				ends := [2]model.NamedPort{{Device: c.nodes[n].name, Port: "1"}, {Device: l.name, Port: strconv.Itoa(port + 1)}}
				ends[1].Growth[model.SymbolErrors] = 60 * symbolErrorsAMinute
				health.Unhealthy = append(health.Unhealthy, model.UnhealthyLink{Ends: ends, Trouble: model.LinkErrors})
			}
		}
	}
	return health
}

func (c *Cluster) lasting(is func(*Fault) bool) bool {
	return slices.ContainsFunc(c.faults, func(f *Fault) bool { return f.Start.Unix() <= c.now && c.now < f.End.Unix() && is(f) })
}
