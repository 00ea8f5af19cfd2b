package model_test

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"inquest/internal/model"
)

var noon = time.Date(2026, 9, 3, 12, 0, 0, 0, time.UTC)

func TestAnIDKeepsTheTextThatTheFirstReleaseGaveIt(t *testing.T) {
	const text = "b0me8t6rm7x03rffq7cgc00"
	id, err := model.ParseAttemptID(text)
	if err != nil || id.Raw != 4100312 || model.NewAttemptID("simulated", id.Raw, model.FromSeconds(id.Submit)).String() != text {
		t.Errorf("got %+v, %v", id, err)
	}
	for _, other := range []string{"", "4100312", text + "0", text[:20], strings.ToUpper(text)} {
		if id, err := model.ParseAttemptID(other); err == nil {
			t.Errorf("%q was taken for %v", other, id)
		}
	}
}

func FuzzAttemptID(f *testing.F) {
	f.Add("lab", int64(7), int64(3), noon.Unix(), "b0me8t6rm7x03rffq7cgc00")
	f.Fuzz(func(t *testing.T, cluster string, raw, index, seconds int64, text string) {
		id := model.NewAttemptID(cluster, raw, time.Unix(seconds, 0)).WithPart(index, time.Unix(seconds, 0))
		if back, err := model.ParseAttemptID(id.String()); err != nil || back != id {
			t.Errorf("%+v came back as %+v, %v", id, back, err)
		}
		if parsed, err := model.ParseAttemptID(text); err == nil && parsed.String() != text {
			t.Errorf("%q is a second spelling of %s", text, parsed)
		}
	})
}

func TestAnAttemptIsCleanOnlyIfNothingHintsAtAFailure(t *testing.T) {
	completed := func(steps ...model.Step) model.Attempt {
		return model.Attempt{Ending: model.EndingCompleted, Steps: steps}
	}
	for name, c := range map[string]struct {
		attempt model.Attempt
		clean   bool
	}{
		"completed":                {completed(model.Step{Kind: model.StepLaunched, Ending: model.EndingCompleted}), true},
		"still running":            {model.Attempt{Ending: model.EndingUnfinished}, false},
		"a launched step failed":   {completed(model.Step{Kind: model.StepLaunched, Exit: model.Exit{Known: true, Signal: 11}}), false},
		"the container was killed": {completed(model.Step{Kind: model.StepContainer, Exit: model.Exit{Known: true, Signal: 9}}), true},
		"any step ran out of RAM":  {completed(model.Step{Kind: model.StepContainer, Ending: model.EndingMemoryLimit}), false},
		"the worst step failed":    {model.Attempt{Ending: model.EndingCompleted, WorstStep: model.Exit{Known: true, Code: 1}}, false},
	} {
		if got := c.attempt.Clean(); got != c.clean {
			t.Errorf("%s: clean is %v", name, got)
		}
	}
}

func TestLostTimeCountsTheShareOfTheNodes(t *testing.T) {
	a := model.Attempt{Start: noon, End: noon.Add(2 * time.Hour), NodeCount: 3, GPUs: 4}
	half, neverRan, backwards := a, a, a
	half.Share, neverRan.Start, backwards.End = 0.5, time.Time{}, noon.Add(-time.Hour)
	got := []float64{a.NodeHours(), a.GPUHours(), half.NodeHours(), neverRan.NodeHours(), backwards.NodeHours()}
	if diff := cmp.Diff([]float64{6, 8, 3, 0, 0}, got); diff != "" {
		t.Error(diff)
	}
}

func TestInheritFillsGapsAndPrefersTheSurerPath(t *testing.T) {
	known, guessed := model.OutputPaths{Files: []string{"/scratch/a.log"}}, model.OutputPaths{Files: []string{"/home/a.out"}, Guessed: true}
	a := model.Attempt{Name: "new", User: model.Actor{Name: "ana"}, Output: guessed}
	a.Inherit(&model.Attempt{Name: "old", Account: "chem", User: model.Actor{HasUID: true}, Start: noon, Output: known})
	a.Inherit(&model.Attempt{User: model.Actor{UID: 5, HasUID: true}, Output: model.OutputPaths{None: "it was interactive"}})
	want := model.Attempt{Name: "new", Account: "chem", User: model.Actor{Name: "ana", HasUID: true}, Start: noon, Output: known}
	if diff := cmp.Diff(want, a); diff != "" {
		t.Error(diff)
	}
}

func TestAPlausibleTimeCanBeWrittenAsJSONInAnyZone(t *testing.T) {
	for text, want := range map[string]bool{
		"2026-09-03T12:00:00Z": true, "3000-12-31T23:59:59Z": true, "9999-12-31T23:30:00-08:00": false, "0000-01-01T00:00:00+08:00": false, "1969-12-31T23:59:59Z": false,
	} {
		at, _ := time.Parse(time.RFC3339, text)
		output := model.Output{Files: []model.OutputFile{{Modified: at.UTC(), Findings: []model.Finding{{First: model.Match{Time: at.UTC()}, Last: model.Match{Time: at.UTC()}}}}}}
		output.DropImplausibleTimes()
		if _, err := json.Marshal(output); err != nil || output.Files[0].Findings[0].Last.Time.IsZero() == want {
			t.Errorf("%s: %+v, %v", text, output, err)
		}
	}
}

func TestASummaryAccusesOnlyANodeThatStandsOut(t *testing.T) {
	task := func(node string, cause model.Cause) model.Verdict {
		return model.Verdict{Job: "9_" + node, Nodes: node, End: &noon, Judgement: model.Judgement{Cause: cause, Blame: cause.Blame()}}
	}
	var oneBadNode, allFail []model.Verdict
	for _, node := range []string{"n1", "n1", "n1", "n2", "n2", "n3", "n3"} {
		cause := model.CauseNone
		if node == "n1" {
			cause = model.CauseAppCrash
		}
		oneBadNode, allFail = append(oneBadNode, task(node, cause)), append(allFail, task(node, model.CauseAppCrash))
	}
	got := model.Summarize(oneBadNode)
	if want := []model.NodeCount{{Nodes: "n1", Attempts: 3, Failed: 3}}; got.Failed != 3 || got.Causes[0].Cause != model.CauseAppCrash || !cmp.Equal(want, got.Nodes) {
		t.Errorf("got %+v", got)
	}
	if got := model.Summarize(allFail); got.Failed != 7 || len(got.Nodes) > 0 {
		t.Errorf("an array that fails everywhere gave %+v", got)
	}
}

func TestALogLineNamesAJobByItsIDOrElseByItsSubmitTime(t *testing.T) {
	a := model.Attempt{ID: model.NewAttemptID("lab", 7, noon), Submit: noon}
	got := []bool{
		(&model.NodeLog{RawJob: 7}).Names(&a), (&model.NodeLog{RawJob: 8, JobSubmit: noon}).Names(&a),
		(&model.NodeLog{JobSubmit: noon.Add(model.SubmitSlack)}).Names(&a), (&model.NodeLog{JobSubmit: noon.Add(time.Minute)}).Names(&a), (&model.NodeLog{}).Names(&a),
	}
	if diff := cmp.Diff([]bool{true, false, true, false, false}, got); diff != "" {
		t.Error(diff)
	}
}
