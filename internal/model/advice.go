package model

import (
	"cmp"
	"regexp"
	"strings"
	"sync"
)

// placeholder leaves the shell's ${path} alone.
var placeholder = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\$?\{(detail|path|dir|program|node|peer)(?:\|([^{}]*))?\}`)
})

// FillPlaceholders puts values in place of {path} and the like, in a rule's advice.
// Where a value is empty, the words after a bar stand in, or else the name in capitals.
func FillPlaceholders(template string, value func(name string) string) string {
	if !strings.Contains(template, "{") {
		return template
	}
	return placeholder().ReplaceAllStringFunc(template, func(found string) string {
		if found[0] == '$' {
			return found
		}
		parts := placeholder().FindStringSubmatch(found)
		return cmp.Or(value(parts[1]), parts[2], strings.ToUpper(parts[1]))
	})
}
