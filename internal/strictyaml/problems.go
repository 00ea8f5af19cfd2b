// Package strictyaml checks the YAML that admins write, the config and the rules,
// and gives each mistake its file, line, key and a suggestion.
package strictyaml

import (
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Problems collects a file's mistakes, and knows the line of each key.
// Keys are dotted paths, with indexes for lists: "alerts.routes.0.kind".
type Problems struct {
	File string
	// Subject, such as "rule x: ", stands before each key.
	Subject string

	root  reflect.Type
	lines map[string]int
	found []error
}

// Add reports a mistake at key or, if the file lacks it, at its nearest parent.
func (p *Problems) Add(key, format string, args ...any) {
	place := ""
	for at := key; at != "" && place == ""; at = at[:max(strings.LastIndexByte(at, '.'), 0)] {
		if line, known := p.lines[at]; known {
			place = fmt.Sprintf("%s:%d: ", p.File, line)
		}
	}
	if key != "" {
		key += ": "
	}
	if place == "" && p.File != "" {
		place = p.File + ": "
	}
	p.found = append(p.found, errors.New(place+p.Subject+key+fmt.Sprintf(format, args...)))
}

// Err joins the mistakes.
func (p *Problems) Err() error { return errors.Join(p.found...) }

var yamlLine = regexp.MustCompile(`line (\d+): (.*)`)

// SyntaxError respells the YAML library's error as FILE:LINE: CAUSE.
func SyntaxError(file string, err error) error {
	match := yamlLine.FindStringSubmatch(err.Error())
	if match == nil {
		return fmt.Errorf("%s: %w", file, err)
	}
	hint := ""
	if strings.Contains(match[2], "cannot start any token") || strings.Contains(match[2], "tab character") {
		hint = "; indent with spaces, not tabs, and quote values that begin with a symbol"
	}
	return fmt.Errorf("%s:%s: %s%s", file, match[1], match[2], hint)
}

// Suggest names the choice that given is a slip for, or else all of them.
func Suggest[T ~string](given T, choices []T) string {
	names := make([]string, len(choices))
	for i, choice := range choices {
		names[i] = string(choice)
	}
	if name, isSlip := nearest(string(given), names); isSlip {
		return fmt.Sprintf("did you mean %q?", name)
	}
	return "want one of " + strings.Join(names, ", ")
}

func nearest(given string, choices []string) (name string, isSlip bool) {
	if len(choices) == 0 {
		return "", false
	}
	distance := func(choice string) int { return levenshtein.ComputeDistance(strings.ToLower(given), choice) }
	name = slices.MinFunc(choices, func(a, b string) int { return distance(a) - distance(b) })
	return name, distance(name) <= max(2, len(given)/3) || name != "" && strings.HasPrefix(given, name)
}
