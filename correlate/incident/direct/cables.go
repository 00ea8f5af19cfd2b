package direct

import (
	"fmt"
	"slices"
	"time"

	"inquest/internal/model"
)

// trouble is what is wrong with a cable, whoever is to blame.
func (c *cable) trouble() model.LinkTrouble {
	switch {
	case !c.up():
		return model.LinkDown
	case c.Excess != nil && c.Excess.Counter == model.LinkDrops:
		return model.LinkFlapping
	case c.Excess != nil:
		return model.LinkErrors
	case c.State == stateSlow:
		return model.LinkSlow
	default:
		return ""
	}
}

// confirmed reports whether two surveys agree on a cable's state. One alone may
// have lost a packet, or looked while a switch was going down.
func (f *Fabric) confirmed(c *cable) bool { return f.now.After(c.Since) }

// suspicion returns how sure it is that the cable itself is bad, or "" if it is not to blame.
func (f *Fabric) suspicion(c *cable) model.Confidence {
	trouble := c.trouble()
	if trouble == "" || c.State == stateHidden {
		return ""
	}
	for _, d := range f.devicesOf(c) {
		if d.Switch && d.Missing || f.Ignore.Has(d.Host) || f.Ignore.Has(d.Label) {
			return ""
		}
	}
	adapter := f.adapterOf(c)
	switch {
	case trouble == model.LinkFlapping || trouble == model.LinkErrors:
		return model.ConfidenceHigh
	case !f.confirmed(c):
		return ""
	case adapter == nil:
		return model.ConfidenceHigh
	default:
		return f.hostSuspicion(c, adapter)
	}
}

// hostSuspicion weighs a host's link that is down or slow. From the switch, a
// host that is off or booting looks just the same.
func (f *Fabric) hostSuspicion(c *cable, adapter *device) model.Confidence {
	stayedUp := func(other *cable) bool { return other.State == stateUp && other.Since.Before(c.Since) }
	switch {
	case resting(f.nodes[adapter.Host], c.Since):
		return ""
	case slices.ContainsFunc(f.byHost[adapter.Host], stayedUp):
		return model.ConfidenceHigh
	case len(f.nodes) > 0 && f.now.Sub(c.Since) < f.HostGrace:
		return ""
	default:
		return model.ConfidenceMedium
	}
}

// resting reports whether the scheduler gives reason to think that a host was
// off or being worked on at some time. node is nil if it does not know the host.
func resting(node *model.Node, at time.Time) bool {
	switch {
	case node == nil:
		return false
	case node.Class.Planned() || node.Class == model.ReasonNotResponding:
		return true
	case node.Availability == model.NodeInService || node.Availability == model.NodeDraining:
		return false
	case node.Class == model.ReasonHealthCheck:
		// The check may have found the link down a little before a survey did.
		return node.Since.Before(at.Add(-bootSettle))
	default:
		return true
	}
}

// describe says what is wrong with a cable, after "link NAME".
func (f *Fabric) describe(c *cable, confidence model.Confidence) string {
	switch c.trouble() {
	case model.LinkFlapping:
		return fmt.Sprintf("is flapping: it dropped %d times within an hour", c.Excess.Growth) + fullNote(c)
	case model.LinkErrors:
		device, port := f.portName(c.Ends[c.Excess.End].Port)
		return fmt.Sprintf("has errors: %s grew by %d at %s:%s within an hour", c.Excess.Counter, c.Excess.Growth, device, port) + fullNote(c)
	case model.LinkSlow:
		return fmt.Sprintf("runs at %s, down from %s", c.Rate, c.BestRate)
	default:
		return "is down" + f.hostNote(c, confidence)
	}
}

func fullNote(c *cable) string {
	if x := c.Excess; x.End != surveyed && c.Ends[x.End].Counts.Full[x.Counter] {
		return "; the counter is full, so clear it after the repair"
	}
	return ""
}

func (f *Fabric) hostNote(c *cable, confidence model.Confidence) string {
	switch adapter := f.adapterOf(c); {
	case adapter == nil:
		return ""
	case confidence == model.ConfidenceHigh:
		return ", while another link of the host stayed up"
	case f.nodes[adapter.Host] != nil:
		return ", while the scheduler still hears from the host"
	default:
		return ", unless the host is off: no scheduler knows it"
	}
}
