package incident

import (
	"slices"

	"inquest/internal/model"
)

// suspect is a part that may be broken.
type suspect struct {
	kind model.IncidentKind
	// name is empty for a group that is known only by its nodes.
	name  string
	nodes []nodeID // sorted; none for what every job shares
	// charted is the topology's switch, or noSwitch.
	charted switchID
}

func (d *Detector) nodeSuspect(id nodeID) suspect {
	return suspect{kind: model.IncidentNode, name: d.cluster.nodes[id].name, nodes: []nodeID{id}, charted: noSwitch}
}

func (d *Detector) switchSuspect(id switchID) suspect {
	s := &d.cluster.switches[id]
	return suspect{kind: model.IncidentSwitch, name: s.name, nodes: s.nodes, charted: id}
}

func groupSuspect(kind model.IncidentKind, nodes []nodeID) suspect {
	return suspect{kind: kind, nodes: nodes, charted: noSwitch}
}

// inferred reports whether the suspect is a switch that no source names.
func (s *suspect) inferred() bool { return s.kind == model.IncidentSwitch && s.name == "" }

func (s *suspect) profiles() []*profile {
	switch s.kind {
	case model.IncidentNode:
		return nodeProfiles
	case model.IncidentService:
		return serviceProfiles
	case model.IncidentOutage:
		return outageProfiles
	default:
		return switchProfiles
	}
}

// resembles reports whether two suspects are the same part, give or take some nodes.
func (s *suspect) resembles(other *suspect) bool {
	if s.kind != other.kind {
		return false
	}
	if s.name != "" && other.name != "" || s.kind == model.IncidentService {
		return s.name == other.name
	}
	return alike(s.nodes, other.nodes)
}

// carries reports whether a job ran on the suspect.
func (s *suspect) carries(nodes []nodeID, crossed []switchID) bool {
	if s.charted != noSwitch && len(nodes) > 1 {
		return has(crossed, s.charted)
	}
	return s.kind == model.IncidentService || shared(s.nodes, nodes) > 0
}

// trials returns the suspect's history from a serial on, oldest first.
func (d *Detector) trials(s *suspect, first serial) []trial {
	first = max(first, d.record.first)
	switch {
	case s.kind == model.IncidentService:
		return since(d.everywhere.history, first)
	case s.charted != noSwitch && len(d.cluster.switches[s.charted].below) > 0:
		return since(d.cluster.switches[s.charted].history, first)
	case len(s.nodes) == 1:
		return since(d.cluster.nodes[s.nodes[0]].history, first)
	}
	first = max(first, d.horizon(s.nodes))
	var merged []trial
	for _, id := range s.nodes {
		merged = append(merged, since(d.cluster.nodes[id].history, first)...)
	}
	return sorted(merged)
}

// horizon is the serial from which none of the nodes has forgotten a job.
func (d *Detector) horizon(nodes []nodeID) (first serial) {
	for _, id := range nodes {
		if history := d.cluster.nodes[id].history; len(history) >= nodeTrials {
			first = max(first, history[0].serial())
		}
	}
	return first
}

// exhibit is a trial with its failure looked up.
type exhibit struct {
	trial
	failure *failure
	blame   float64
}

// exhibits returns the trials that can speak for or against a suspect: without
// the failures that maintenance or a fault other than own explains.
func (d *Detector) exhibits(s *suspect, trials []trial, own faultKey) []exhibit {
	exhibits := make([]exhibit, 0, len(trials))
	for _, t := range trials {
		if !t.failed() {
			exhibits = append(exhibits, exhibit{trial: t})
			continue
		}
		f, owner := d.record.find(t.serial())
		switch {
		case f == nil:
			exhibits = exhibits[:0] // the successes around a forgotten failure would mislead
		case f.excused, *owner != nobody && *owner != own, f.pinned && s.kind != model.IncidentNode:
		default:
			exhibits = append(exhibits, exhibit{t, f, f.blame(s.nodes)})
		}
	}
	return slices.Clip(exhibits)
}
