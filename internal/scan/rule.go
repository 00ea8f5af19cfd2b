package scan

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"inquest/internal/model"
	"inquest/internal/strictyaml"
)

// rule is a model.Rule with its patterns parsed.
type rule struct {
	// Rule has only what scanning needs if decode is set.
	model.Rule
	decode           func() *model.Rule
	patterns, unless []*pattern
	// The scanner's own rules have one of these.
	mark   markKind
	weight weight
}

func (r *rule) whole() *model.Rule {
	if r.decode != nil {
		return r.decode()
	}
	return &r.Rule
}

// tier orders the rules that match one line: those of the lowest tier claim it.
// Specific rules come before general ones; then the site's before built-in ones;
// then harmless ones before the rest.
func (r *rule) tier() int {
	tier := 0
	for _, yields := range [...]bool{r.weight > 0, r.General, !r.Origin.Site, r.Role != model.RoleHarmless} {
		tier *= 2
		if yields {
			tier++
		}
	}
	return tier
}

func withDefaults(r model.Rule) model.Rule {
	r.Medium = cmp.Or(r.Medium, model.MediumOutput)
	r.Role = cmp.Or(r.Role, model.RoleCause)
	r.Confidence = cmp.Or(r.Confidence, model.ConfidenceHigh)
	r.Severity = cmp.Or(r.Severity, model.SeverityError)
	switch r.Role {
	case model.RoleHarmless, model.RoleRecovery:
		r.Cause = cmp.Or(r.Cause, model.CauseNone)
	case model.RoleAftermath:
		r.Cause = cmp.Or(r.Cause, model.CauseUnknown)
	case model.RoleCause, model.RoleEnding, model.RoleWitness:
	}
	return r
}

func (e entry) compile(given model.Rule) (*rule, error) {
	patterns, patternErr := e.parsePatterns("patterns", given.Patterns)
	unless, unlessErr := e.parsePatterns("unless", given.Unless)
	if err := errors.Join(e.validate(&given), patternErr, unlessErr); err != nil {
		return nil, err
	}
	return &rule{Rule: given, patterns: patterns, unless: unless}, nil
}

func (e entry) validate(r *model.Rule) error {
	confidences := []model.Confidence{model.ConfidenceHigh, model.ConfidenceMedium, model.ConfidenceLow}
	severities := []model.Severity{model.SeverityWarning, model.SeverityError, model.SeverityFatal}
	failures := []error{
		checkChoice(e, "severity", r.Severity, severities),
		checkChoice(e, "medium", r.Medium, media()),
		checkChoice(e, "role", r.Role, roles()),
		checkChoice(e, "cause", r.Cause, model.Causes()),
		checkChoice(e, "confidence", r.Confidence, confidences),
	}
	if r.Blame != "" {
		failures = append(failures, checkChoice(e, "blame", r.Blame, model.Blames()))
	}
	if r.Incident != "" && r.Medium != model.MediumNodeLog {
		failures = append(failures, e.errorAt(valueOf(e.node, "incident"), "only a node-log rule can name an incident"))
	} else if r.Incident != "" {
		kinds := []model.IncidentKind{model.IncidentNode, model.IncidentLink, model.IncidentSwitch}
		failures = append(failures, checkChoice(e, "incident", r.Incident, kinds))
	}
	if r.Context != "" {
		failures = append(failures, checkChoice(e, "context", r.Context, []model.Context{model.ContextAbove, model.ContextBelow, model.ContextAround, model.ContextBox}))
	}
	if r.Overflow != "" {
		failures = append(failures, checkChoice(e, "overflow", r.Overflow, model.Causes()))
	}
	if strings.ContainsFunc(string(r.ID), func(c rune) bool { return c > 'z' || !isNameByte(byte(c)) && c != '/' }) {
		failures = append(failures, e.errorAt(e.node, "an id may hold only letters, digits and . - _ /"))
	}
	if len(r.Patterns) == 0 {
		failures = append(failures, e.errorAt(e.node, "it has no patterns, and changes no built-in rule"))
	}
	if r.Explanation == "" {
		failures = append(failures, e.errorAt(e.node, "it has no explanation"))
	}
	return errors.Join(failures...)
}

func checkChoice[T ~string](e entry, key string, given T, choices []T) error {
	switch {
	case slices.Contains(choices, given):
		return nil
	case given == "":
		return e.errorAt(e.node, "it has no %s", key)
	default:
		return e.errorAt(valueOf(e.node, key), "unknown %s %q; %s", key, given, strictyaml.Suggest(given, choices))
	}
}

func (e entry) parsePatterns(key string, sources []string) ([]*pattern, error) {
	patterns := make([]*pattern, len(sources))
	var failures []error
	for i, source := range sources {
		var err error
		if patterns[i], err = parsePattern(source); err != nil {
			place := valueOf(e.node, key)
			if place != e.node && i < len(place.Content) {
				place = place.Content[i]
			}
			failures = append(failures, e.errorAt(place, "%v", err))
		}
	}
	return patterns, errors.Join(failures...)
}
