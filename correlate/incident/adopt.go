package incident

import (
	"slices"

	"inquest/internal/model"
)

// Adopt tells a new detector of an incident that was open before its start, so
// that it goes on gathering victims and can still resolve.
func (d *Detector) Adopt(incident model.Incident) {
	d.now = d.until
	s := d.suspectNamed(incident.Kind, incident.Name, incident.Nodes)
	f := d.faultOf(s, profileFor(incident.Kind, incident.Cause), 0)
	if f.profile == deadSwitch {
		f.profile = flakySwitch // which a dead one soon proves not to be, whereas the reverse would seem healed
	}
	f.adopted, f.openedAt = &incident, incident.DetectedAt.Unix()
	d.index()
}

// suspectNamed returns the suspect that another source describes. A switch of
// the topology keeps the topology's name and nodes.
func (d *Detector) suspectNamed(kind model.IncidentKind, name, nodes string) suspect {
	s := suspect{kind: kind, name: name, nodes: d.cluster.ids(nodes), charted: noSwitch}
	switch kind {
	case model.IncidentService:
		s.nodes = nil
	case model.IncidentSwitch:
		for id := range d.cluster.switches {
			known := &d.cluster.switches[id]
			if known.name == name || len(known.below) == 0 && slices.Equal(known.nodes, s.nodes) {
				return d.switchSuspect(switchID(id))
			}
		}
	}
	return s
}

// profileFor guesses how a fault behaves from what its victims are said to die of.
func profileFor(kind model.IncidentKind, cause model.Cause) *profile {
	switch {
	case kind == model.IncidentSwitch:
		return deadSwitch
	case kind == model.IncidentLink:
		return flakySwitch
	case kind == model.IncidentOutage:
		return blackout
	case kind == model.IncidentService && cause == model.CauseFabric:
		return wholeFabric
	case kind == model.IncidentService:
		return filesystem
	case cause == model.CauseFabric:
		return badAdapter
	case cause == model.CauseLaunch:
		return blackHole
	case cause == model.CauseFilesystem:
		return filesystem
	default:
		return lemon
	}
}
