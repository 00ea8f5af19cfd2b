package direct

import (
	"slices"
	"strconv"

	"inquest/internal/hostlist"
	"inquest/internal/model"
)

// Topology returns the switches as they are cabled. It includes the parts that are down.
func (f *Fabric) Topology() model.Topology {
	topology := model.Topology{Addresses: map[string]string{}}
	for _, d := range f.Devices {
		if d.Switch {
			topology.Switches = append(topology.Switches, model.Switch{
				Name: d.Label, Nodes: hostlist.Compress(f.hostsOf(d)), Switches: f.switchesBelow(d),
			})
		}
	}
	// The LID of a missing device may have gone to one that is there.
	for _, missing := range []bool{true, false} {
		for _, d := range f.Devices {
			if d.Missing == missing {
				addLIDs(topology.Addresses, d)
			}
		}
	}
	return topology
}

func addLIDs(addresses map[string]string, d *device) {
	for _, lid := range d.LIDs {
		if address := "lid:" + strconv.Itoa(int(lid)); d.Host == "" {
			delete(addresses, address)
		} else {
			addresses[address] = d.Host
		}
	}
}

// inCluster reports whether the scheduler knows a host, or knows none at all.
func (f *Fabric) inCluster(host string) bool {
	return host != "" && (len(f.nodes) == 0 || f.nodes[host] != nil)
}

// hostsOf returns the cluster's hosts that are cabled to a switch.
func (f *Fabric) hostsOf(d *device) []string {
	var hosts []string
	for _, c := range d.cables {
		if host := f.peer(d, c).Host; f.inCluster(host) && !slices.Contains(hosts, host) {
			hosts = append(hosts, host)
		}
	}
	return hosts
}

func (f *Fabric) switchesBelow(d *device) []string {
	var below []string
	for _, c := range d.cables {
		if peer := f.peer(d, c); peer.Switch && peer.Level < d.Level {
			below = append(below, peer.Label)
		}
	}
	slices.SortFunc(below, hostlist.Compare)
	return slices.Compact(below)
}

// rankSwitches sets each switch's Level to its distance from the cluster's
// hosts. Storage and managers do not count: they often hang on a spine.
func (f *Fabric) rankSwitches() {
	var queue []*device
	for _, d := range f.Devices {
		if d.Level = 0; d.Switch && len(f.hostsOf(d)) > 0 {
			d.Level, queue = 1, append(queue, d)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, c := range queue[0].cables {
			if next := f.peer(queue[0], c); next.Switch && next.Level == 0 {
				next.Level, queue = queue[0].Level+1, append(queue, next)
			}
		}
	}
	for _, d := range f.Devices {
		if d.Switch {
			d.Level = max(d.Level, 1)
		}
	}
}
