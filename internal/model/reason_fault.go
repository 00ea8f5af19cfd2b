package model

import (
	"slices"
	"strings"
	"unicode"
)

// faultWords are the words for each kind of fault in the reasons that health checks
// and admins give. Memory in use and full disks are left out: jobs cause those.
var faultWords = [...]struct {
	cause Cause
	words []string
}{
	{CauseGPUFault, strings.Fields("gpu gpus xid nvidia nvsmi nvlink dcgm rocm")},
	{CauseFilesystem, strings.Fields("lustre gpfs nfs beegfs mount mounted filesystem")},
	{CauseFabric, strings.Fields("link links ib infiniband hca hfi mlx hsn cxi opa slingshot nic eth interface cable switch fabric network")},
	{CauseHardware, strings.Fields("mce mcelog ecc edac dimm")},
}

// Fault returns the kind of fault that the event's reason names, or "".
func (e *NodeEvent) Fault() Cause {
	if e.Class.Planned() || e.Class == ReasonCleanup || e.Class == ReasonLaunch {
		return ""
	}
	words := strings.FieldsFunc(strings.ToLower(e.Reason), func(r rune) bool { return !unicode.IsLetter(r) })
	for _, fault := range faultWords {
		if slices.ContainsFunc(words, func(word string) bool { return slices.Contains(fault.words, word) }) {
			return fault.cause
		}
	}
	return ""
}
