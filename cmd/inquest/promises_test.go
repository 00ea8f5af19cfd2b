package main

import (
	"os"
	"slices"
	"strings"
	"testing"

	"inquest/internal/golden"
	"inquest/internal/model"
)

// TestThePublicInterfaceIsKept fails for whatever is gone or changed, even under `make golden`.
// To break a promise on purpose, delete its line and give the upgrade step in the changelog.
func TestThePublicInterfaceIsKept(t *testing.T) {
	face := slices.Concat(commandLine(), routesAndObjects(), prefixed("config", configKeys()), prefixed("rule", ruleKeys()), prefixed("metric", metricsAndLabels()))
	for _, cause := range model.Causes() {
		face = append(face, "cause "+string(cause))
	}
	slices.Sort(face)
	promised, err := os.ReadFile("testdata/promises.txt")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(promised)) {
		if !slices.Contains(face, strings.TrimSpace(line)) {
			t.Errorf("a promise is broken: %s", line)
		}
	}
	if !t.Failed() {
		golden.Check(t, "promises.txt", strings.Join(slices.Compact(face), "\n")+"\n")
	}
}
