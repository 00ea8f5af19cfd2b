package verdict_test

import (
	"testing"

	"inquest/correlate/verdict"
	"inquest/internal/model"
)

func TestCorroboration(t *testing.T) {
	printed := func() *timeline { return failed("n[01-02]", code(1)).prints(undeliverable) }
	oneAccount := func(c *verdict.Case) { c.Incident.AccountCount = 1 }
	for name, test := range map[string]struct {
		timeline *timeline
		want     bool
	}{
		"the job's output":          {printed(), false},
		"and its own requeue":       {job(model.EndingRequeued, "n01").prints("ON n01 CANCELLED DUE TO NODE FAILURE"), false},
		"and an unrelated drain":    {printed().drained("14:41", "n02", model.ReasonOther, "fan"), false},
		"and its account's jobs":    {onLeaf(printed()).and(oneAccount), false},
		"those jobs alone":          {onLeaf(failed("n[01-02]", code(1))).and(oneAccount), false},
		"the user's own fault":      {failed("n01", code(1)).prints(traceback), false},
		"the scheduler":             {job(model.EndingNodeLost, "n01"), true},
		"the same, in an incident":  {onLeaf(job(model.EndingNodeLost, "n02")).and(oneAccount), true},
		"a drain for that fault":    {printed().drained("14:41", "n02", model.ReasonHealthCheck, linkIsDown), true},
		"a dead peer":               {printed().silent("14:43", "n02"), true},
		"a node's log":              {printed().logs("14:39", "n02", "Link down", 0), true},
		"other accounts' jobs":      {onLeaf(printed()), true},
		"an incident on the fabric": {onLeaf(printed()).and(oneAccount).and(func(c *verdict.Case) { c.Incident.Evidence = []model.Evidence{{Source: model.SourceFabric}} }), true},
		"an admin":                  {printed().and(func(c *verdict.Case) { c.Overruling = &model.Overruling{Blame: model.BlameSystem} }), true},
	} {
		v, _ := judge().Verdict(&test.timeline.Case)
		if checkShape(t, v); v.Corroborated != test.want {
			t.Errorf("%s: corroborated is %t\n%s", name, v.Corroborated, textOf(v))
		}
	}
}
