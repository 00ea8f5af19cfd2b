package direct

import (
	"cmp"
	"fmt"
	"strconv"

	"inquest/internal/hostlist"
	"inquest/internal/model"
)

// nameSwitches gives each switch a unique label. The scheduler's name for it
// comes first, since job outcomes open their incident under that name.
func (f *Fabric) nameSwitches(scheduled []model.Switch) {
	uses := map[string]int{}
	for _, d := range f.Devices {
		if d.Switch {
			uses[d.Name]++
		}
	}
	own := hostlist.NewSet()
	for _, d := range f.Devices {
		if !d.Switch {
			continue
		}
		if d.Label = d.Name; d.Name == "" || uses[d.Name] > 1 {
			d.Label = cmp.Or(d.Name, "switch") + "-" + d.GUID.String()
		}
		own.Add(d.Label)
	}
	for name, claimants := range f.namesakes(scheduled, own) {
		if len(claimants) == 1 { // with several rails, the scheduler's switch is none of them
			claimants[0].Label = name
		}
	}
}

// namesakes returns, for each of the scheduler's switches that has a name of
// its own, the switches that have mostly the same hosts.
func (f *Fabric) namesakes(scheduled []model.Switch, own hostlist.Set) map[string][]*device {
	sizes := make([]int, len(scheduled))
	switchesOf := map[string][]int{}
	for i, s := range scheduled {
		if own.Has(s.Name) {
			continue
		}
		for _, node := range hostlist.Names(s.Nodes) {
			switchesOf[node] = append(switchesOf[node], i)
			sizes[i]++
		}
	}
	claims := map[string][]*device{}
	for _, d := range f.Devices {
		if !d.Switch {
			continue
		}
		hosts, shared, best := f.hostsOf(d), map[int]int{}, -1
		for _, host := range hosts {
			for _, i := range switchesOf[host] {
				if shared[i]++; 2*shared[i] > max(len(hosts), sizes[i]) && shared[i] > shared[best] {
					best = i
				}
			}
		}
		if best >= 0 {
			claims[scheduled[best].Name] = append(claims[scheduled[best].Name], d)
		}
	}
	return claims
}

// portName returns a port as people know it: "leaf1" and "7", or "n03" and "mlx5_0".
func (f *Fabric) portName(port model.FabricPort) (device, name string) {
	d, number := f.device[port.Device], strconv.Itoa(port.Number)
	switch {
	case d.Switch:
		return d.Label, number
	case d.Host == "":
		return d.GUID.String(), number
	case d.Name == "":
		return d.Host, number
	case port.Number > 1:
		return d.Host, d.Name + "/" + number
	default:
		return d.Host, d.Name
	}
}

// namedEnds returns a cable's ends, the one nearer to the hosts first.
func (f *Fabric) namedEnds(c *cable) (ends [2]model.NamedPort) {
	growth := c.growth()
	for i := range ends {
		ends[i].Device, ends[i].Port = f.portName(c.Ends[i].Port)
		ends[i].Growth = growth[i]
	}
	if devices := f.devicesOf(c); devices[0].Level > devices[1].Level {
		ends[0], ends[1] = ends[1], ends[0]
	}
	return ends
}

func (f *Fabric) linkName(c *cable) string {
	ends := f.namedEnds(c)
	return fmt.Sprintf("%s:%s - %s:%s", ends[0].Device, ends[0].Port, ends[1].Device, ends[1].Port)
}
