package scan

import (
	"bytes"
	"sync"

	"inquest/internal/scan/prefilter"
)

// matcher holds the rules of one medium, and the filter over their patterns.
type matcher struct {
	patterns     []ownedPattern // by their rules' precedence
	filter       *prefilter.Filter
	lineMatchers sync.Pool
}

type ownedPattern struct {
	*pattern
	rule     *rule
	index    int // of the rule
	tier     int
	nextRule int // where the next rule's patterns begin
}

func newMatcher(rules []*rule) *matcher {
	m := new(matcher)
	var needs []prefilter.Need
	for i, r := range rules {
		nextRule := len(m.patterns) + len(r.patterns)
		for _, p := range r.patterns {
			m.patterns = append(m.patterns, ownedPattern{pattern: p, rule: r, index: i, tier: r.tier(), nextRule: nextRule})
			needs = append(needs, p.need)
		}
	}
	m.filter = prefilter.New(needs)
	m.lineMatchers.New = func() any { return m.newLineMatcher() }
	return m
}

// withClaims hands use a cleaned line, and the claims of the catalogue's rules to it, if any.
func (m *matcher) withClaims(text string, use func(line []byte, claims []claim)) {
	p, _ := m.lineMatchers.Get().(*lineMatcher)
	defer m.lineMatchers.Put(p)
	p.buffer = append(p.buffer[:0], text[:min(len(text), maxLine)]...)
	line := clean(p.buffer)
	for at := bytes.IndexByte(line, '\n'); at >= 0; at = bytes.IndexByte(line, '\n') {
		line[at] = ' '
	}
	line = trimEnd(line)
	if claims := p.examine(line).claims; len(claims) > 0 && claims[0].rule.weight == 0 {
		use(line, claims)
	}
}
