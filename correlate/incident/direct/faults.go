package direct

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"inquest/internal/hostlist"
	"inquest/internal/model"
)

// fault is something that has been signalled as broken, and not yet as healed.
type fault struct {
	Kind     model.IncidentKind
	Name     string
	Nodes    string // a hostlist
	Cables   []cableKey
	Switches []model.GUID      // lost ones
	Trouble  model.LinkTrouble // of a single cable, as last signalled
}

// finding is a fault, and what its signal says.
type finding struct {
	fault
	summary    string
	confidence model.Confidence
	since      time.Time
}

// assess returns a signal for each fault that has healed, changed or begun.
func (f *Fabric) assess() []model.Signal {
	var signals []model.Signal
	f.Faults = slices.DeleteFunc(f.Faults, func(open *fault) bool {
		summary := f.healing(open)
		if summary != "" {
			signal := signalOf(&finding{fault: *open, summary: summary, confidence: model.ConfidenceHigh})
			signal.Healed = true
			signals = append(signals, signal)
		}
		return summary != ""
	})
	for _, found := range append(f.changes(), f.newFindings()...) {
		f.remember(found)
		signals = append(signals, signalOf(found))
	}
	if len(signals) == 0 {
		return nil
	}
	// A signal is identified by its name and second, which the next must not share.
	f.Signalled = slices.MaxFunc([]time.Time{f.now, f.Signalled.Add(time.Second)}, time.Time.Compare)
	for i := range signals {
		signals[i].Time = f.Signalled
		signals[i].Evidence.Time = cmp.Or(signals[i].Evidence.Time, f.Signalled)
	}
	return signals
}

func signalOf(found *finding) model.Signal {
	return model.Signal{
		Kind: found.Kind, Name: found.Name, Nodes: found.Nodes,
		Cause: model.CauseFabric, Confidence: found.confidence, Summary: found.summary,
		Evidence: model.Evidence{Time: found.since, Source: model.SourceFabric, Node: found.Nodes, Text: found.summary},
	}
}

// remember opens a fault, or adds to the open one of the same name.
func (f *Fabric) remember(found *finding) {
	at := slices.IndexFunc(f.Faults, func(open *fault) bool { return open.Kind == found.Kind && open.Name == found.Name })
	if at < 0 {
		f.Faults = append(f.Faults, &found.fault)
		return
	}
	open := f.Faults[at]
	for _, key := range found.Cables {
		if !slices.Contains(open.Cables, key) {
			open.Cables = append(open.Cables, key)
		}
	}
	open.Switches, open.Trouble = append(open.Switches, found.Switches...), found.Trouble
	open.Nodes = joinNodes(open.Nodes, found.Nodes)
	found.Nodes = open.Nodes
}

func joinNodes(lists ...string) string {
	all := hostlist.NewSet()
	for _, list := range lists {
		all.Add(hostlist.Names(list)...)
	}
	return all.String()
}

// healing says how a fault has healed, or returns "". A fault of many parts
// heals when few are left, and those then become faults of their own.
func (f *Fabric) healing(open *fault) string {
	known, badCables, lostSwitches := 0, 0, 0
	for _, key := range open.Cables {
		if c := f.lookup(key); c != nil {
			known++
			if c.trouble() != "" {
				badCables++
			}
		}
	}
	for _, guid := range open.Switches {
		if d := f.device[guid]; d != nil {
			known++
			if d.Missing {
				lostSwitches++
			}
		}
	}
	switch {
	case known == 0:
		return fmt.Sprintf("%s %s has been replaced or removed", open.Kind, open.Name)
	case open.Kind == model.IncidentOutage && badCables+lostSwitches < SwitchCables:
		return "the fabric is back"
	case open.Kind == model.IncidentSwitch && lostSwitches == 0 && badCables <= 1:
		return fmt.Sprintf("switch %s works again", open.Name)
	case open.Kind == model.IncidentLink && badCables == 0:
		return fmt.Sprintf("link %s is up and clean", open.Name)
	default:
		return ""
	}
}

// changes returns the open faults of one cable whose trouble is now another.
func (f *Fabric) changes() []*finding {
	var changed []*finding
	for _, open := range f.Faults {
		if open.Kind != model.IncidentLink {
			continue
		}
		c := f.lookup(open.Cables[0])
		if c == nil || c.trouble() == open.Trouble {
			continue
		}
		if confidence := f.suspicion(c); confidence != "" {
			found := f.badCable(c, confidence)
			found.Name = open.Name
			changed = append(changed, found)
		}
	}
	return changed
}

// blamed returns the parts of the open faults.
func (f *Fabric) blamed() (cables map[cableKey]bool, switches map[model.GUID]bool) {
	cables, switches = map[cableKey]bool{}, map[model.GUID]bool{}
	for _, open := range f.Faults {
		for _, key := range open.Cables {
			cables[key] = true
		}
		for _, guid := range open.Switches {
			switches[guid] = true
		}
	}
	return cables, switches
}
