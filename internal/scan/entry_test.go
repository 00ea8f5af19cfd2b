package scan

import "testing"

func TestTheBuiltInRulesPassTheChecksOfASitesRules(t *testing.T) {
	if _, err := Load("../../rules"); err != nil {
		t.Error(err)
	}
}
