package scan

import (
	"fmt"
	"slices"

	"inquest/internal/model"
)

// Failure is an example that its rule does not live up to.
type Failure struct {
	Rule    model.RuleID     `json:"rule"`
	Origin  model.RuleOrigin `json:"origin"`
	Example string           `json:"example"`
	Problem string           `json:"problem"`
}

func (f Failure) String() string {
	return fmt.Sprintf("%s: rule %s %s: %q", f.Origin, f.Rule, f.Problem, f.Example)
}

// Test runs every rule's examples against the whole catalogue, so it also
// finds a rule that takes another's lines. A site's rule may take those of a
// built-in one: that is what it is for.
func (c *Catalogue) Test() []Failure {
	var failures []Failure
	for _, r := range c.rules {
		failures = append(failures, c.testRule(r.whole())...)
	}
	return failures
}

func (c *Catalogue) testRule(r *model.Rule) []Failure {
	var failures []Failure
	fail := func(example, problem string) {
		failures = append(failures, Failure{Rule: r.ID, Origin: r.Origin, Example: example, Problem: problem})
	}
	if len(r.Examples.Match) == 0 {
		fail("", "has no example that it must match")
	}
	for _, example := range r.Examples.Match {
		switch ids := c.claimants(r.Medium, example); {
		case len(ids) == 0:
			fail(example, "does not match its example")
		case !slices.Contains(ids, r.ID) && (r.Origin.Site || !c.byID[ids[0]].Origin.Site):
			fail(example, fmt.Sprintf("loses its example to rule %s", ids[0]))
		}
	}
	for _, example := range r.Examples.NoMatch {
		if slices.Contains(c.claimants(r.Medium, example), r.ID) {
			fail(example, "claims a line that it must not")
		}
	}
	return failures
}

func (c *Catalogue) claimants(medium model.Medium, line string) []model.RuleID {
	var ids []model.RuleID
	c.matchers[medium]().withClaims(line, func(_ []byte, claims []claim) {
		for _, claim := range claims {
			ids = append(ids, claim.rule.ID)
		}
	})
	if medium == model.MediumNodeLog {
		return ids[:min(len(ids), 1)] // a line of a node's log is stored with one rule
	}
	return ids
}
