package direct

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"inquest/internal/hostlist"
	"inquest/internal/model"
)

const (
	// SwitchCables is how many cables of one switch must go bad together to be
	// one fault of the switch.
	SwitchCables = 4
	// MaxNewFaults is how many faults may begin together before they are one outage.
	MaxNewFaults = 12
)

// newFindings returns the faults that no open one accounts for.
func (f *Fabric) newFindings() []*finding {
	blamedCables, blamedSwitches := f.blamed()
	var found []*finding
	for _, d := range f.Devices {
		if d.Switch && d.Missing && !blamedSwitches[d.GUID] && !f.Ignore.Has(d.Label) {
			if lost := f.lostSwitch(d); lost != nil {
				found = append(found, lost)
			}
		}
	}
	var cables []*finding
	for _, c := range f.Cables {
		if confidence := f.suspicion(c); confidence != "" && !blamedCables[c.key()] {
			cables = append(cables, f.badCable(c, confidence))
		}
	}
	found = append(found, f.groupBySwitch(cables)...)
	if len(found) > MaxNewFaults {
		summary := fmt.Sprintf("%d switches and links failed together, among them %s and %s", len(found), found[0].Name, found[1].Name)
		return []*finding{combine(model.IncidentOutage, "fabric", summary, found)}
	}
	return found
}

// deadPorts returns the cables that lead from the visible fabric to a missing switch.
func deadPorts(d *device) []*cable {
	return slices.DeleteFunc(slices.Clone(d.cables), func(c *cable) bool { return c.State != stateDown })
}

// lostSwitch returns nil for a missing switch that is merely hidden behind
// another, or whose nodes were all taken out on purpose.
func (f *Fabric) lostSwitch(d *device) *finding {
	dead := deadPorts(d)
	if !slices.ContainsFunc(dead, f.confirmed) {
		return nil
	}
	hosts := f.hostsBehind(d)
	unplanned := func(host string) bool { return f.nodes[host] == nil || !f.nodes[host].Class.Planned() }
	if len(hosts) > 0 && !slices.ContainsFunc(hosts, unplanned) {
		return nil
	}
	found := &finding{
		fault:      fault{Kind: model.IncidentSwitch, Name: d.Label, Nodes: hostlist.Compress(hosts), Switches: []model.GUID{d.GUID}},
		summary:    fmt.Sprintf("switch %s is gone from the fabric: all %d links to it are down", d.Label, len(dead)),
		confidence: model.ConfidenceHigh,
		since:      dead[0].Since,
	}
	if len(dead) == 1 {
		found.summary = fmt.Sprintf("switch %s is gone from the fabric, or its only link is: %s", d.Label, f.linkName(dead[0]))
		found.confidence = model.ConfidenceMedium
	}
	return found
}

// hostsBehind returns the hosts of a lost switch, and of the switches that it hides.
func (f *Fabric) hostsBehind(lost *device) []string {
	hosts := hostlist.NewSet()
	visited := map[*device]bool{lost: true}
	for queue := []*device{lost}; len(queue) > 0; queue = queue[1:] {
		hosts.Add(f.hostsOf(queue[0])...)
		for _, c := range queue[0].cables {
			if next := f.peer(queue[0], c); next.Switch && next.Missing && !visited[next] && len(deadPorts(next)) == 0 {
				visited[next], queue = true, append(queue, next)
			}
		}
	}
	return hosts.Sorted()
}

// badCable endangers its host or, if it is an uplink, the hosts of its leaf.
func (f *Fabric) badCable(c *cable, confidence model.Confidence) *finding {
	name := f.linkName(c)
	found := &finding{
		fault:   fault{Kind: model.IncidentLink, Name: name, Cables: []cableKey{c.key()}, Trouble: c.trouble()},
		summary: "link " + name + " " + f.describe(c, confidence), confidence: confidence, since: c.Since,
	}
	if c.up() && c.Excess != nil {
		found.since = c.Excess.At
	}
	if adapter := f.adapterOf(c); adapter == nil {
		ends := f.devicesOf(c)
		found.Nodes = hostlist.Compress(append(f.hostsOf(ends[0]), f.hostsOf(ends[1])...))
	} else if f.inCluster(adapter.Host) {
		found.Nodes = adapter.Host
	}
	return found
}

// groupBySwitch makes one finding of the bad cables that gather on a switch.
func (f *Fabric) groupBySwitch(cables []*finding) []*finding {
	onSwitch := map[*device][]*finding{}
	for _, found := range cables {
		for _, port := range found.Cables[0] {
			if d := f.device[port.Device]; d.Switch {
				onSwitch[d] = append(onSwitch[d], found)
			}
		}
	}
	worstFirst := slices.SortedFunc(maps.Keys(onSwitch), func(a, b *device) int {
		return cmp.Or(cmp.Compare(len(onSwitch[b]), len(onSwitch[a])), cmp.Compare(a.GUID, b.GUID))
	})
	var groups []*finding
	grouped := map[*finding]bool{}
	isGrouped := func(found *finding) bool { return grouped[found] }
	for _, d := range worstFirst {
		parts := slices.DeleteFunc(onSwitch[d], isGrouped)
		if len(parts) < SwitchCables {
			continue
		}
		summary := fmt.Sprintf("%d links of switch %s failed together; for one, %s", len(parts), d.Label, parts[0].summary)
		groups = append(groups, combine(model.IncidentSwitch, d.Label, summary, parts))
		for _, part := range parts {
			grouped[part] = true
		}
	}
	return append(groups, slices.DeleteFunc(cables, isGrouped)...)
}

func combine(kind model.IncidentKind, name, summary string, parts []*finding) *finding {
	whole := &finding{fault: fault{Kind: kind, Name: name}, summary: summary, confidence: model.ConfidenceMedium, since: parts[0].since}
	lists := make([]string, len(parts))
	for i, part := range parts {
		lists[i] = part.Nodes
		whole.Cables, whole.Switches = append(whole.Cables, part.Cables...), append(whole.Switches, part.Switches...)
	}
	whole.Nodes = joinNodes(lists...)
	return whole
}
