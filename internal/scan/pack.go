package scan

import (
	"inquest/internal/model"
	"inquest/internal/scan/prefilter"
)

// Packed is what another process needs of a catalogue to scan job output. It
// unpacks many times as fast as the rule files load, and needs no access to them.
type Packed struct {
	Rules []packedRule
}

type packedRule struct {
	ID                  model.RuleID
	Context             model.Context
	Role                model.Role
	General, Late, Site bool
	Patterns, Unless    []packedPattern
}

type packedPattern struct {
	Source string
	Need   prefilter.Need
}

// Pack returns the catalogue in a form that encoding/gob can carry.
func (c *Catalogue) Pack() Packed {
	var packed Packed
	for _, r := range c.rules {
		if r.Medium == model.MediumOutput {
			packed.Rules = append(packed.Rules, packedRule{
				ID: r.ID, Role: r.Role, Context: r.Context, General: r.General, Late: r.Late, Site: r.Origin.Site,
				Patterns: packPatterns(r.patterns), Unless: packPatterns(r.unless),
			})
		}
	}
	return packed
}

// Unpack returns a catalogue that scans as the packed one did. Its rules lack
// what only a judgement needs.
func (p Packed) Unpack() *Catalogue {
	rules := make([]*rule, len(p.Rules))
	for i, r := range p.Rules {
		rules[i] = &rule{
			Rule: model.Rule{
				ID: r.ID, Medium: model.MediumOutput, Role: r.Role, Context: r.Context, General: r.General, Late: r.Late,
				Origin: model.RuleOrigin{Site: r.Site},
			},
			patterns: unpackPatterns(r.Patterns), unless: unpackPatterns(r.Unless),
		}
	}
	return newCatalogue(rules)
}

func packPatterns(patterns []*pattern) []packedPattern {
	packed := make([]packedPattern, len(patterns))
	for i, p := range patterns {
		packed[i] = packedPattern{Source: p.source, Need: p.need}
	}
	return packed
}

func unpackPatterns(packed []packedPattern) []*pattern {
	patterns := make([]*pattern, len(packed))
	for i, p := range packed {
		patterns[i] = newPattern(p.Source, p.Need)
	}
	return patterns
}
