package scan

import (
	"inquest/internal/model"
	"inquest/internal/scan/prefilter"
)

// Packed is a catalogue in a form that encoding/gob can carry. It unpacks many
// times as fast as the rule files load, and needs no access to them.
type Packed struct {
	Rules []packedRule
}

// packedRule holds what scanning needs.
type packedRule struct {
	ID                  model.RuleID
	Medium              model.Medium
	Role                model.Role
	Context             model.Context
	General, Late, Site bool
	Patterns, Unless    []packedPattern
}

type packedPattern struct {
	Source string
	Need   prefilter.Need
}

// Pack returns what another process needs to scan job output, but not to judge it.
func (c *Catalogue) Pack() Packed {
	var packed Packed
	for _, r := range c.rules {
		if r.Medium == model.MediumOutput {
			packed.Rules = append(packed.Rules, r.pack())
		}
	}
	return packed
}

func (r *rule) pack() packedRule {
	return packedRule{
		ID: r.ID, Medium: r.Medium, Role: r.Role, Context: r.Context, General: r.General, Late: r.Late, Site: r.Origin.Site,
		Patterns: packPatterns(r.patterns), Unless: packPatterns(r.unless),
	}
}

// Unpack returns a catalogue that scans as the packed one did.
func (p Packed) Unpack() *Catalogue { return newCatalogue(p.unpack()) }

func (p Packed) unpack() []*rule {
	rules := make([]*rule, len(p.Rules))
	for i := range p.Rules {
		r := &p.Rules[i]
		rules[i] = &rule{
			Rule: model.Rule{
				ID: r.ID, Medium: r.Medium, Role: r.Role, Context: r.Context, General: r.General, Late: r.Late,
				Origin: model.RuleOrigin{Site: r.Site},
			},
			patterns: unpackPatterns(r.Patterns), unless: unpackPatterns(r.Unless),
		}
	}
	return rules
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
		patterns[i] = &pattern{source: p.Source, need: p.Need}
	}
	return patterns
}
