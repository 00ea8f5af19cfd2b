package record

import (
	"strings"

	"inquest/internal/model"
)

// NodeState is a node's state, which Slurm spells in three ways.
type NodeState struct {
	Down, Drain, Fail bool
	Busy              bool // it still runs jobs
	NotResponding     bool
	Maintenance       bool
	Rebooting         bool
	Future            bool
	Asleep            bool // powered down, or on its way down or up
	PowerDown         bool // it is to be powered down, and may be drained until then
	RebootIssued      bool
}

// NodeStateOf decodes the state column of slurmdbd's event table, which sacctmgr calls StateRaw.
func NodeStateOf(stored int64) NodeState {
	const baseMask, down, allocated, mixed, future = 0xf, 1, 3, 5, 6
	const drain, notResponding, fail, maintenance, rebootRequested, rebootIssued = 0x200, 0x800, 0x2000, 0x8000, 0x10000, 0x100000
	const powerDown = 1 << 23
	base := stored & baseMask
	return NodeState{
		Down:          base == down,
		Busy:          base == allocated || base == mixed,
		Future:        base == future,
		Drain:         stored&drain != 0,
		Fail:          stored&fail != 0,
		NotResponding: stored&notResponding != 0,
		PowerDown:     stored&powerDown != 0,
		Maintenance:   stored&maintenance != 0,
		Rebooting:     stored&(rebootRequested|rebootIssued) != 0,
	}
}

// ParseNodeState reads scontrol's "IDLE+DRAIN" or sacctmgr's "DRAIN*". Each
// release adds words, so unknown ones are ignored.
func ParseNodeState(text string) NodeState {
	state := NodeState{
		NotResponding: strings.Contains(text, "*"),
		Maintenance:   strings.Contains(text, "$"),
		Rebooting:     strings.ContainsAny(text, "@^"),
		RebootIssued:  strings.Contains(text, "^"),
		PowerDown:     strings.Contains(text, "!"),
		Asleep:        strings.ContainsAny(text, "~%#"),
	}
	for word := range strings.SplitSeq(strings.ToUpper(text), "+") {
		switch strings.TrimRight(word, "*~#%!$@^-") {
		case "DOWN":
			state.Down = true
		case "DRAIN", "DRAINED", "INVAL", "INVALID_REG":
			state.Drain = true
		case "DRNG", "DRAINING":
			state.Drain, state.Busy = true, true
		case "FAIL", "ERROR":
			state.Fail = true
		case "FAILG", "FAILING":
			state.Fail, state.Busy = true, true
		case "ALLOC", "ALLOCATED", "MIX", "MIXED", "COMP", "COMPLETING":
			state.Busy = true
		case "NOT_RESPONDING":
			state.NotResponding = true
		case "MAINT", "MAINTENANCE":
			state.Maintenance = true
		case "BOOT", "REBOOT", "REBOOT_REQUESTED":
			state.Rebooting = true
		case "REBOOT_ISSUED":
			state.Rebooting, state.RebootIssued = true, true
		case "POWER", "POWERED_DOWN", "POWERING_DOWN", "POWERING_UP", "POWER_UP", "POWERED_DN", "POW_UP":
			state.Asleep = true
		case "POWER_DOWN", "POW_DN":
			state.PowerDown = true
		case "FUTR", "FUTURE":
			state.Future = true
		}
	}
	return state
}

// Availability says whether a node in this state can take jobs. One that
// sleeps to save power can: Slurm wakes it.
func (s NodeState) Availability() model.Availability {
	switch {
	case s.Down:
		return model.NodeDown
	case !s.Drain && !s.Fail:
		return model.NodeInService
	case s.Busy:
		return model.NodeDraining
	default:
		return model.NodeDrained
	}
}

// word is the state in the few words that every source can agree on.
func (s NodeState) word() string {
	word := "DOWN"
	switch {
	case s.Drain:
		word = "DRAIN"
	case s.Fail:
		word = "FAIL"
	}
	if s.NotResponding {
		word += "*"
	}
	return word
}
