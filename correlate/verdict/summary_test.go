package verdict_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"inquest/correlate/verdict"
	"inquest/internal/golden"
	"inquest/internal/model"
	"inquest/internal/render"
)

func verdictsOf(timelines ...*timeline) []model.Verdict {
	verdicts := make([]model.Verdict, len(timelines))
	for i, l := range timelines {
		verdicts[i], _ = judge().Verdict(&l.Case)
	}
	return verdicts
}

// array spreads 40 tasks over four nodes.
func array(task func(index int, node string) *timeline) []model.Verdict {
	var tasks []*timeline
	for i := range 40 {
		tasks = append(tasks, task(i, fmt.Sprintf("n%02d", i%4+1)).with(func(a *model.Attempt) { a.Job = fmt.Sprint("77_", i) }))
	}
	verdicts := verdictsOf(tasks...)
	verdict.ListFailedTasks(verdicts)
	return verdicts
}

func failingOnN02(index int, node string) *timeline {
	switch {
	case node == "n02":
		return failed(node, code(1)).prints(segfault)
	case index == 7:
		return job(model.EndingMemoryLimit, node)
	default:
		return job(model.EndingCompleted, node)
	}
}

func TestSummarizeFindsTheRecurringNode(t *testing.T) {
	summary := model.Summarize(array(failingOnN02))
	want := model.NodeCount{Nodes: "n02", Attempts: 10, Failed: 10}
	if summary.Failed != 11 || len(summary.Nodes) != 1 || summary.Nodes[0] != want {
		t.Errorf("got %+v", summary)
	}
}

func TestSummarizeAccusesNoNodeByChance(t *testing.T) {
	for name, task := range map[string]func(int, string) *timeline{
		"every task fails": func(_ int, node string) *timeline { return failed(node, code(1)) },
		"one node's are cancelled": func(_ int, node string) *timeline {
			if node == "n02" {
				return cancelled(node, alice)
			}
			return job(model.EndingCompleted, node)
		},
	} {
		if nodes := model.Summarize(array(task)).Nodes; len(nodes) > 0 {
			t.Errorf("%s: got %+v", name, nodes)
		}
	}
}

func TestAnArrayIsToldItsFailedTasks(t *testing.T) {
	verdicts := array(func(index int, node string) *timeline {
		switch {
		case index == 4:
			return job(model.EndingRequeued, node)
		case index == 5:
			return cancelled(node, alice)
		case index < 8 || index == 30:
			return failed(node, code(1))
		default:
			return job(model.EndingCompleted, node)
		}
	})
	verdict.ListFailedTasks(verdicts) // a second time changes nothing
	for i, want := range map[int]bool{0: true, 4: false, 5: false, 9: false, 30: true} {
		if text := textOf(verdicts[i]); strings.HasSuffix(text, " --array=0-3,6-7,30") != want {
			t.Errorf("task %d:\n%s", i, text)
		}
	}
}

func TestPostMortems(t *testing.T) {
	victim := onLeaf(failed("n[01-64]", code(1)).prints(work, undeliverable)).
		drained("14:42:10", "n[02,04,06]", model.ReasonHealthCheck, linkIsDown).stillOut("n[02,04,06]")
	victim.Unchecked = []model.Unchecked{{Source: model.SourceNodeLogs, Reason: "none are configured"}}

	first, second := job(model.EndingNodeLost, "n05").silent("14:40", "n05"), job(model.EndingCompleted, "n02").ended("16:00")
	second.Attempt.Start, second.Number, first.Next = at("14:45"), 2, &second.Attempt

	for name, verdicts := range map[string][]model.Verdict{
		"switch":   verdictsOf(victim),
		"requeued": verdictsOf(first, second),
		"memory":   verdictsOf(job(model.EndingMemoryLimit, "n[01-02]").peak(9 * gib).after(job(model.EndingCompleted, "n[03-04]").peak(20 * gib))),
		"running":  verdictsOf(running("n[01-08]").prints(work, undeliverable)),
		"array":    array(failingOnN02),
	} {
		var text strings.Builder
		if err := render.Verdicts(&text, verdicts, time.UTC); err != nil {
			t.Fatal(err)
		}
		golden.Check(t, name+".txt", text.String())
	}
}
