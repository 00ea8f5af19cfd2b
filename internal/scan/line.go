package scan

import (
	"inquest/internal/scan/backtrack"
	"inquest/internal/scan/prefilter"
)

// claim is a rule's match in a line.
type claim struct {
	rule  *rule
	index int
	start int // of the match
	found captures
}

// newClaim lays a pattern's groups, which are offsets from a place in the line,
// over what the line's prefixes gave.
func newClaim(matched *ownedPattern, from int, places []int, prefixed captures) claim {
	c := claim{rule: matched.rule, index: matched.index, start: from + places[0], found: prefixed}
	for group, name := range matched.compiled().groups {
		if start, end := places[2*group], places[2*group+1]; name >= 0 && end > start {
			c.found[name] = span{int32(from + start), int32(from + end)}
		}
	}
	return c
}

// examination is all that a line means by itself.
type examination struct {
	// claims are those of the first tier that has any.
	claims   []claim
	mark     *claim
	kind     lineKind
	indented bool
}

// lineMatcher examines one line after another.
type lineMatcher struct {
	matcher    *matcher
	candidates prefilter.Set
	machine    backtrack.Machine
	cache      cache
	buffer     []byte
	renamed    []byte

	// The rest is about the line in hand.
	line     []byte
	ascii    bool
	starts   starts
	prefixed captures
	result   examination
	mark     claim
	numbers  numbersRead
}

func (m *matcher) newLineMatcher() *lineMatcher {
	return &lineMatcher{matcher: m, candidates: m.filter.NewSet()}
}

// examine returns what holds until it is called again.
func (p *lineMatcher) examine(line []byte) *examination {
	known, slot := p.cache.lookUp(line)
	if known != nil {
		return known
	}
	p.line, p.ascii, p.prefixed = line, backtrack.Suits(line), captures{}
	p.starts = skipPrefixes(line, &p.prefixed)
	p.result = examination{claims: p.result.claims[:0], kind: kindOf(line[p.starts.message:]), indented: isIndented(line[:p.starts.message])}
	p.numbers = numbersRead{digits: p.numbers.digits[:0]}
	p.restoreStepdName()
	p.tryCandidates()
	if slot != nil {
		slot.learn(line, &p.result, p.numbers)
	}
	return &p.result
}

// restoreStepdName lets rules see slurmstepd's name in place of its other prefixes,
// so that they need to know only one. No byte moves.
func (p *lineMatcher) restoreStepdName() {
	stamp := stepdStamp(p.line, p.prefixed[captureTime], p.starts.message)
	if node := stepdNode(p.line, p.starts.message); !node.empty() {
		p.prefixed[captureNode], stamp = node, span{node.start, node.end + 1}
	}
	if stamp.empty() {
		return
	}
	at := int(stamp.end) - len(stepdName)
	p.renamed = append(p.renamed[:0], p.line...)
	copy(p.renamed[at:], stepdName)
	p.line, p.starts = p.renamed, starts{tagged: at, message: at}
}

func (p *lineMatcher) tryCandidates() {
	p.matcher.filter.Candidates(p.line, p.candidates)
	tier := 0
	for i := p.candidates.Next(0); i >= 0; i = p.candidates.Next(i) {
		candidate := &p.matcher.patterns[i]
		if len(p.result.claims) > 0 && candidate.tier != tier {
			return
		}
		from, places := p.find(candidate.compiled())
		if places == nil {
			i++
			continue
		}
		i, tier = candidate.nextRule, candidate.tier
		p.record(candidate, from, places)
	}
}

// record records a match, unless its rule makes an exception.
func (p *lineMatcher) record(matched *ownedPattern, from int, places []int) {
	c := newClaim(matched, from, places, p.prefixed)
	for _, exception := range c.rule.unless {
		if _, places := p.find(exception.compiled()); places != nil {
			return
		}
	}
	if c.rule.mark != noMark {
		p.mark, p.result.mark = c, &p.mark
	} else {
		p.result.claims = append(p.result.claims, c)
	}
}

// find returns a pattern's groups, as offsets from a place in the line.
func (p *lineMatcher) find(wanted *compiled) (from int, places []int) {
	p.numbers.addresses = p.numbers.addresses || wanted.readsAddresses
	if wanted.hasCaret && p.starts.message > p.starts.tagged {
		if places := p.run(wanted, p.starts.message); places != nil {
			return p.starts.message, places
		}
	}
	return p.starts.tagged, p.run(wanted, p.starts.tagged)
}

func (p *lineMatcher) run(wanted *compiled, from int) []int {
	outcome := backtrack.Undecided
	if p.ascii {
		outcome = p.machine.Run(wanted.fast, p.line[from:])
	}
	if outcome == backtrack.Undecided {
		if wanted.fast.Picky() {
			p.numbers.digits = append(p.numbers.digits, span{0, int32(len(p.line))})
		}
		return wanted.general().FindSubmatchIndex(p.line[from:])
	}
	for _, picked := range p.machine.Picked {
		p.numbers.digits = append(p.numbers.digits, span{int32(from + picked[0]), int32(from + picked[1])})
	}
	if outcome == backtrack.NoMatch {
		return nil
	}
	return p.machine.Places
}

func trimEnd(line []byte) []byte {
	for len(line) > 0 && line[len(line)-1] <= ' ' {
		line = line[:len(line)-1]
	}
	return line
}
