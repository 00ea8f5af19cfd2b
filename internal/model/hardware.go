package model

import "regexp"

// HardwareClass is the part of a node that a line of its log is about.
type HardwareClass string

// The classes.
const (
	HardwareGPU    HardwareClass = "gpu"
	HardwareFabric HardwareClass = "fabric"
	HardwareKernel HardwareClass = "kernel" // a panic, an oops or a stall
	// HardwareHost is memory, processors, PCIe, disks, cooling and power.
	HardwareHost HardwareClass = "host"
	// HardwareGPUProgram is an Xid that a job's own program causes. It is not held against the node.
	HardwareGPUProgram HardwareClass = "gpu-program"
)

var xidLine = regexp.MustCompile(`NVRM: Xid \([^)]*\): (\d{1,3}),`)

// Xid returns the number of the NVIDIA error that the line reports, or "".
func (l *NodeLog) Xid() string {
	if match := xidLine.FindStringSubmatch(l.Text); match != nil {
		return match[1]
	}
	return ""
}

// Hardware returns the line's class, or "" if it is about no hardware.
func (l *NodeLog) Hardware(rules RuleBook) HardwareClass {
	rule, known := rules.Rule(l.Rule)
	switch {
	case !known:
		return ""
	case rule.Cause == CauseAppCrash && l.Xid() != "":
		return HardwareGPUProgram
	case rule.Cause == CauseGPUFault || l.Xid() != "" || l.Rule == "node-xid-notice":
		return HardwareGPU
	case rule.Cause == CauseFabric:
		return HardwareFabric
	case rule.Cause == CauseNodeFailure:
		return HardwareKernel
	// Corrected errors and throttling kill no job, but a vendor asks for them.
	case rule.Cause == CauseHardware || l.Rule == "node-hardware-corrected" || l.Rule == "node-throttled":
		return HardwareHost
	default:
		return ""
	}
}
