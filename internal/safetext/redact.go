package safetext

import (
	"cmp"
	"slices"
	"strings"
)

// Redacted stands in for a secret.
const Redacted = "[redacted]"

// span is a range of bytes in a line.
type span struct{ start, end int }

// Redaction is a line, with the places of its secrets.
type Redaction struct {
	line    string
	secrets []span // in order, and apart
}

// FindSecrets finds the credentials in a line: by their name, by the command
// that takes them, by a well-known form, or because they look random.
func FindSecrets(line string) Redaction {
	found := slices.Concat(patternSecrets(line), randomWords(line))
	slices.SortFunc(found, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	r := Redaction{line: line}
	for _, s := range found {
		if last := len(r.secrets) - 1; last >= 0 && s.start <= r.secrets[last].end {
			r.secrets[last].end = max(r.secrets[last].end, s.end)
		} else {
			r.secrets = append(r.secrets, s)
		}
	}
	return r
}

// Part returns line[start:end] without the secrets that the whole line shows it to hold.
func (r Redaction) Part(start, end int) string {
	var part strings.Builder
	for _, s := range r.secrets {
		if s.end > start && s.start < end && start < end {
			part.WriteString(r.line[start:max(start, s.start)])
			part.WriteString(Redacted)
			start = min(s.end, end)
		}
	}
	return part.String() + r.line[start:end]
}

// Redact returns a line without its secrets.
func Redact(line string) string { return FindSecrets(line).Part(0, len(line)) }
