package sim_test

import (
	"slices"
	"testing"

	"inquest/daemon/sim"
	"inquest/daemon/sim/simtest"
)

// One seed of a few scenarios; `make bench` runs ten of them all.
func TestMessySites(t *testing.T) {
	quick := []string{
		"a class of one account", "a lab's broken environment", "a rush before a deadline", "a huge job crashes in a loop",
		"a broken module", "a flaky node under huge jobs", "a dead switch under huge jobs", "a switch whose victims hang", "a slow node",
	}
	ran := 0
	for _, scenario := range slices.Concat(sim.Traps(), sim.HardFaults()) {
		if !slices.Contains(quick, scenario.Name) {
			continue
		}
		ran++
		history := simtest.Record(t, scenario.Site(1, dawn))
		score := sim.Compare(history.Faults, history.Incidents())
		if len(score.Found) != len(history.Faults) || len(score.False) > 0 || 4*score.Right < 3*score.Victims {
			t.Errorf("%s: missed %+v, false %+v, cleared %d of %d", scenario.Name, score.Missed, score.False, score.Right, score.Victims)
		}
	}
	if ran != len(quick) {
		t.Errorf("only %d of the scenarios exist", ran)
	}
}
