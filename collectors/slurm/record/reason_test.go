package record

import (
	"testing"

	"inquest/internal/model"
)

func TestClassOfReason(t *testing.T) {
	for _, test := range []struct {
		state, reason string
		want          model.ReasonClass
	}{
		{"DOWN", "Reboot ASAP : reboot timed out", model.ReasonNotResponding},
		{"DOWN+DRAIN+MAINTENANCE", "kernel update : reboot issued : reboot timed out", model.ReasonNotResponding},
		{"DOWN*", "reboot requested : reboot issued : reboot timed out : Not responding", model.ReasonNotResponding},
		{"DOWN*", "Reboot ASAP : Not responding", model.ReasonNotResponding},
		{"DOWN^", "Reboot ASAP : reboot issued", model.ReasonMaintenance},
		{"DOWN", "reboot requested : reboot issued : reboot timed out : reboot complete", model.ReasonMaintenance},
		{"DOWN~", "POWER_DOWN_ASAP : ResumeTimeout reached", model.ReasonResumeTimeout},
		{"DOWN*", "Epilog error : Not responding", model.ReasonCleanup},
		{"MIXED+CLOUD+DRAIN+POWER_DOWN", "scale in", model.ReasonPowerSaving},
		{"DRAINING!", "", model.ReasonPowerSaving},
		{"IDLE+DRAIN+POWER_DOWN", "NHC: check_hw_ib", model.ReasonHealthCheck},
		{"IDLE+DRAIN+POWERED_DOWN", "bad DIMM", model.ReasonOther},
		{"DRAIN", "reboot", model.ReasonMaintenance},
		{"DRAIN", "rebooted by itself twice", model.ReasonOther},
	} {
		if got := ParseNodeState(test.state).Classify(test.reason); got != test.want {
			t.Errorf("%s, %q is %s, want %s", test.state, test.reason, got, test.want)
		}
	}
}

func TestSlurmsOwnNumbersAreNoSignals(t *testing.T) {
	for _, test := range []struct {
		state  State
		stored int64
		ending model.Ending
		signal int
	}{
		{Failed, 4014, model.EndingLaunchFailed, 0}, {Failed, 4020, model.EndingLaunchFailed, 0}, {Failed, 4021, model.EndingSetupFailed, 0},
		{Failed, 998, model.EndingNodeLost, 0}, {Cancelled, 4001, model.EndingCancelled, 0}, {Timeout, 4001, model.EndingTimeLimit, 0},
		{Failed, 2046, model.EndingFailed, 0}, {Failed, 11, model.EndingFailed, 11}, {Failed, 34, model.EndingFailed, 34},
	} {
		job := Job{ID: JobID{Family: 7}, State: test.state, Exit: WaitStatus(test.stored), Derived: WaitStatus(test.stored)}
		if a := job.Attempt("c"); a.Ending != test.ending || a.Exit.Signal != test.signal || a.WorstStep.Signal != test.signal || (a.Remark == "") != (test.signal != 0) {
			t.Errorf("%s with %d gives %+v", test.state, test.stored, a)
		}
	}
}
