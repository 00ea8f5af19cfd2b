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
		{"DRAIN", "reboot", model.ReasonMaintenance},
		{"DRAIN", "rebooted by itself twice", model.ReasonOther},
	} {
		if got := ParseNodeState(test.state).Classify(test.reason); got != test.want {
			t.Errorf("%s, %q is %s, want %s", test.state, test.reason, got, test.want)
		}
	}
}
