// Package scan holds the rule catalogue, and finds its messages in text: a
// reader goes in, findings come out. It does not judge what it finds.
package scan

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"inquest/internal/model"
)

// Catalogue is a set of rules, ready to match. It never changes, and is safe
// for concurrent use.
type Catalogue struct {
	rules    []*rule
	byID     map[model.RuleID]*rule
	matchers map[model.Medium]func() *matcher
}

var _ model.RuleBook = (*Catalogue)(nil)

func newCatalogue(rules []*rule) *Catalogue {
	catalogue := &Catalogue{
		rules:    rules,
		byID:     make(map[model.RuleID]*rule, len(rules)),
		matchers: map[model.Medium]func() *matcher{},
	}
	byMedium := map[model.Medium][]*rule{}
	for _, r := range rules {
		catalogue.byID[r.ID] = r
		byMedium[r.Medium] = append(byMedium[r.Medium], r)
	}
	for _, medium := range media() {
		catalogue.matchers[medium] = sync.OnceValue(func() *matcher {
			rules := slices.SortedStableFunc(slices.Values(byMedium[medium]), precedence)
			if medium == model.MediumOutput {
				rules = slices.Concat(markRules(), rules, notableRules())
			}
			return newMatcher(rules)
		})
	}
	return catalogue
}

// precedence orders the rules that could claim one line. Those that it finds
// equal stay in the order of their files' names, and of their place in the file.
func precedence(a, b *rule) int {
	return cmp.Or(
		cmp.Compare(a.tier(), b.tier()),
		cmp.Compare(slices.Index(roles(), a.Role), slices.Index(roles(), b.Role)),
	)
}

// roles lists the roles by precedence.
func roles() []model.Role {
	return []model.Role{
		model.RoleHarmless, model.RoleEnding, model.RoleCause,
		model.RoleWitness, model.RoleAftermath, model.RoleRecovery,
	}
}

func media() []model.Medium { return []model.Medium{model.MediumOutput, model.MediumNodeLog} }

// Rule implements model.RuleBook.
func (c *Catalogue) Rule(id model.RuleID) (*model.Rule, bool) {
	found, ok := c.byID[id]
	if !ok {
		return nil, false
	}
	return found.whole(), true
}

// Rules returns every rule, with its defaults filled in, in the order of their files.
func (c *Catalogue) Rules() []model.Rule {
	rules := make([]model.Rule, len(c.rules))
	for i, r := range c.rules {
		rules[i] = *r.whole()
	}
	return rules
}

// MatchLine returns the first rule that claims a line, and what it captured.
func (c *Catalogue) MatchLine(medium model.Medium, line string) (model.RuleID, model.Match, bool) {
	matcher, ok := c.matchers[medium]
	if !ok {
		return "", model.Match{}, false
	}
	var id model.RuleID
	var match model.Match
	matcher().withClaims(line, func(text []byte, claims []claim) {
		id, match = claims[0].rule.ID, newMatch(text, &claims[0], time.Local)
	})
	return id, match, id != ""
}
