package scan

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"go.yaml.in/yaml/v3"

	"inquest/internal/model"
	"inquest/internal/strictyaml"
)

// entry is one item of a rule file: a rule, a change to one, or its removal.
type entry struct {
	id     model.RuleID
	node   *yaml.Node
	origin model.RuleOrigin
}

// spec is what an entry may say.
type spec struct {
	model.Rule `yaml:",inline"`
	Disabled   bool `yaml:"disabled"`
}

func parseFile(text []byte, origin model.RuleOrigin) ([]entry, error) {
	var entries []entry
	var failures []error
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	for {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return entries, errors.Join(failures...)
		} else if err != nil {
			return nil, strictyaml.SyntaxError(origin.File, err)
		}
		list := document.Content[0]
		if list.Kind != yaml.SequenceNode && list.Tag != "!!null" {
			return nil, fmt.Errorf(`%s:%d: want a list of rules, each beginning with "- id:"`, origin.File, list.Line)
		}
		for _, node := range list.Content {
			origin.Line = node.Line
			id := valueOf(node, "id")
			if id == node || id.Value == "" {
				failures = append(failures, fmt.Errorf("%s: a rule needs an id", origin))
				continue
			}
			entries = append(entries, entry{id: model.RuleID(id.Value), node: node, origin: origin})
		}
	}
}

// valueOf returns a mapping's value for key or, failing that, the mapping
// itself: the best place to point an error at.
func valueOf(mapping *yaml.Node, key string) *yaml.Node {
	for i := 0; mapping.Kind == yaml.MappingNode && i+1 < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == key {
			return mapping.Content[i+1]
		}
	}
	return mapping
}

func (e entry) errorAt(node *yaml.Node, format string, args ...any) error {
	return fmt.Errorf("%s:%d: rule %s: %s", e.origin.File, node.Line, e.id, fmt.Sprintf(format, args...))
}

// build returns the entry's rule, or nil if it turns one off. An entry with
// the id of an earlier rule changes only the fields that it gives.
func (e entry) build(earlier *rule) (*rule, error) {
	if e.origin.Site { // a test checks the built-in rules, which spares every start the time
		found := strictyaml.Problems{File: e.origin.File, Subject: fmt.Sprintf("rule %s: ", e.id)}
		if strictyaml.Check[spec](&found, e.node); found.Err() != nil {
			return nil, found.Err()
		}
	}
	var given spec
	if earlier != nil {
		given.Rule = *earlier.whole()
		if valueOf(e.node, "cause") != e.node {
			given.Blame = ""
		}
		if valueOf(e.node, "patterns") != e.node {
			given.Examples = model.Examples{}
		}
	}
	if err := e.node.Decode(&given); err != nil {
		return nil, strictyaml.SyntaxError(e.origin.File, err)
	}
	if given.Disabled {
		if earlier == nil && len(given.Patterns) == 0 {
			return nil, e.errorAt(e.node, "there is no such rule to turn off; `inquest rules list` shows the ids")
		}
		return nil, nil //nolint:nilnil // no rule is the wanted outcome
	}
	given.Origin = e.origin
	return e.compile(withDefaults(given.Rule))
}
