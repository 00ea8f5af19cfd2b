package direct

import (
	"cmp"
	"slices"
	"time"

	"inquest/internal/model"
)

const (
	// shortestBoot is less than any host is off the fabric for when it reboots.
	shortestBoot = 90 * time.Second
	// bootSettle is how long a booting host may go on dropping its link.
	bootSettle = 5 * time.Minute
)

// merge brings the memory up to date with a survey. What the survey lacks
// stays known: only so does a dead link still have two named ends.
func (f *Fabric) merge(survey *model.FabricSurvey) {
	added := f.mergeDevices(survey.Devices)

	seen := make(map[*cable]*model.FabricLink, len(survey.Links))
	replaced := map[*cable]bool{}
	for i := range survey.Links {
		link := &survey.Links[i]
		key := keyOf(link.Ends[0], link.Ends[1])
		c := f.lookup(key)
		if c == nil {
			f.markReplaced(key, added, replaced)
			c = &cable{Ends: [2]end{{Port: key[0]}, {Port: key[1]}}}
			f.Cables = append(f.Cables, c)
		}
		seen[c] = link
	}
	for _, c := range f.Cables {
		f.observe(c, seen[c])
	}

	f.Cables = slices.DeleteFunc(f.Cables, func(c *cable) bool {
		return !c.up() && (replaced[c] || f.now.Sub(c.Since) > ForgetAfter)
	})
	slices.SortFunc(f.Cables, func(a, b *cable) int { return comparePorts(a.Ends[0].Port, b.Ends[0].Port) })
	f.index()
	f.Devices = slices.DeleteFunc(f.Devices, func(d *device) bool {
		if len(d.cables) == 0 {
			delete(f.device, d.GUID)
		}
		return len(d.cables) == 0
	})
}

// mergeDevices returns the devices that are new.
func (f *Fabric) mergeDevices(seen []model.FabricDevice) map[model.GUID]bool {
	if f.device == nil {
		f.device = make(map[model.GUID]*device, len(seen))
	}
	for _, d := range f.Devices {
		d.Missing = true
	}
	added := map[model.GUID]bool{}
	for _, now := range seen {
		d := f.device[now.GUID]
		if d == nil {
			d = &device{}
			f.Devices, f.device[now.GUID], added[now.GUID] = append(f.Devices, d), d, true
		}
		if !now.Switch && now.Host == "" {
			now.Host, now.Name = d.Host, d.Name // until its host has booted, an adapter gives its maker's text
		}
		if len(now.LIDs) < len(d.LIDs) {
			now.LIDs = d.LIDs // job output names the port that is down
		}
		d.FabricDevice, d.Missing = now, false
	}
	slices.SortFunc(f.Devices, func(a, b *device) int { return cmp.Compare(a.GUID, b.GUID) })
	return added
}

// markReplaced notes the cables that a new one has taken a port from. A new
// switch in the place of a missing one takes over from all of its cables.
func (f *Fabric) markReplaced(key cableKey, added map[model.GUID]bool, replaced map[*cable]bool) {
	for i, port := range key {
		old := f.cable[port]
		if old == nil {
			continue
		}
		replaced[old] = true
		oldPeer, newPeer := f.peer(f.device[port.Device], old), f.device[key[1-i].Device]
		if oldPeer.Switch && oldPeer.Missing && newPeer.Switch && added[newPeer.GUID] {
			for _, c := range oldPeer.cables {
				replaced[c] = true
			}
		}
	}
}

// observe records a cable's state. link is nil if the survey lacks it.
func (f *Fabric) observe(c *cable, link *model.FabricLink) {
	ends, state := f.devicesOf(c), stateUp
	switch {
	case link == nil && ends[0].Missing && ends[1].Missing:
		state = stateHidden
	case link == nil:
		state = stateDown
	case link.Gbps > c.BestGbps:
		c.BestGbps, c.BestRate = link.Gbps, link.Rate
	case link.Gbps > 0 && link.Gbps < c.BestGbps:
		state = stateSlow
	}
	if link != nil {
		c.Rate = link.Rate
		if !c.up() {
			f.cameUp(c)
		}
	}
	if state != c.State {
		c.State, c.Since = state, f.now
	}
}

// cameUp counts an outage as a drop once it is over, when its length tells it from a reboot.
func (f *Fabric) cameUp(c *cable) {
	c.Retrained = true
	switch {
	case f.adapterOf(c) != nil && f.now.Sub(c.Since) > shortestBoot:
		c.Events, c.BootUntil = nil, f.now.Add(bootSettle)
	case c.State == stateDown:
		f.record(c, event{End: surveyed, Counter: model.LinkDrops, Growth: 1})
	}
}
