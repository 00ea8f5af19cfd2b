package strictyaml

import (
	"cmp"
	"encoding"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

const nullTag = "!!null"

// Check finds what keeps node from being decoded into a T, and notes the line of each key for Add.
func Check[T any](p *Problems, node *yaml.Node) {
	p.root, p.lines = reflect.TypeFor[T](), map[string]int{}
	p.checkShape("", node, p.root)
}

// checkShape walks a YAML node beside the Go type that it will fill, to give
// each unknown key and bad value its line, its full key and a suggestion.
func (p *Problems) checkShape(key string, node *yaml.Node, target reflect.Type) {
	for target.Kind() == reflect.Pointer {
		target = target.Elem()
	}
	node = cmp.Or(node.Alias, node)
	switch kind := target.Kind(); {
	case node.Tag == nullTag:
	case node.Kind != yaml.ScalarNode && reflect.PointerTo(target).Implements(reflect.TypeFor[encoding.TextUnmarshaler]()):
		p.Add(key, "must be %s", describeKind(reflect.String))
	case decodesItself(target):
		if err := node.Decode(reflect.New(target).Interface()); err != nil {
			p.Add(key, "%v", err)
		}
	case kind == reflect.Struct || kind == reflect.Map:
		p.checkMapping(key, node, target)
	case kind == reflect.Slice && node.Kind == yaml.SequenceNode:
		for i, item := range node.Content {
			itemKey := childKey(key, strconv.Itoa(i))
			p.lines[itemKey] = item.Line
			if item.ShortTag() == nullTag {
				p.Add(itemKey, "is empty")
			}
			p.checkShape(itemKey, item, target.Elem())
		}
	case node.Decode(reflect.New(target).Interface()) != nil:
		p.Add(key, "must be %s", describeKind(kind))
	}
}

func (p *Problems) checkMapping(key string, node *yaml.Node, target reflect.Type) {
	if node.Kind != yaml.MappingNode {
		p.Add(key, "must hold `key: value` lines")
		return
	}
	for pair := range slices.Chunk(node.Content, 2) {
		if pair[0].Tag == "!!merge" {
			continue // its keys are checked where their anchor is
		}
		name := pair[0].Value
		child := childKey(key, name)
		if first, seen := p.lines[child]; seen {
			p.lines[child] = pair[0].Line
			p.Add(child, "already set on line %d", first)
			continue
		}
		p.lines[child] = pair[0].Line
		if target.Kind() == reflect.Map {
			p.checkShape(child, pair[1], target.Elem())
		} else if field, known := fieldsOf(target)[name]; known {
			p.checkShape(child, pair[1], field)
		} else {
			p.Add(child, "unknown key; %s", p.suggestKey(name, target))
		}
	}
}

func childKey(parent, name string) string { return strings.TrimPrefix(parent+"."+name, ".") }

func decodesItself(t reflect.Type) bool {
	pointer := reflect.PointerTo(t)
	_, custom := pointer.MethodByName("UnmarshalYAML") // in either of its two forms
	return custom || pointer.Implements(reflect.TypeFor[encoding.TextUnmarshaler]())
}

func fieldsOf(section reflect.Type) map[string]reflect.Type {
	fields := map[string]reflect.Type{}
	for field := range section.Fields() {
		name, options, _ := strings.Cut(field.Tag.Get("yaml"), ",")
		if options == "inline" {
			maps.Copy(fields, fieldsOf(field.Type))
		} else if name != "" && name != "-" {
			fields[name] = field.Type
		}
	}
	return fields
}

func describeKind(kind reflect.Kind) string {
	switch kind {
	case reflect.Bool:
		return "true or false"
	case reflect.String:
		return "one value, not a list or a section"
	case reflect.Slice:
		return "a list, such as [a, b]"
	default:
		return "a number"
	}
}

// keysUnder lists every setting as a dotted path. A list of sections adds "[]".
func keysUnder(key string, t reflect.Type) []string {
	switch {
	case t.Kind() == reflect.Pointer:
		return keysUnder(key, t.Elem())
	case t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Struct && !decodesItself(t.Elem()):
		return keysUnder(key+"[]", t.Elem())
	case t.Kind() != reflect.Struct || decodesItself(t):
		return []string{key}
	}
	var keys []string
	for name, field := range fieldsOf(t) {
		keys = append(keys, keysUnder(childKey(key, name), field)...)
	}
	return keys
}

// suggestKey looks for a misspelling first, then for a key in the wrong section.
func (p *Problems) suggestKey(name string, section reflect.Type) string {
	known := slices.Sorted(maps.Keys(fieldsOf(section)))
	if _, isSlip := nearest(name, known); !isSlip {
		for _, key := range slices.Sorted(slices.Values(keysUnder("", p.root))) {
			if key == name || strings.HasSuffix(key, "."+name) {
				return fmt.Sprintf("did you mean %q?", key)
			}
		}
	}
	return Suggest(name, known)
}
