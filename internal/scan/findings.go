package scan

import (
	"cmp"
	"maps"
	"slices"

	"inquest/internal/model"
)

// place is where a line stands in its file.
type place struct {
	number, offset int64
	index          int64 // among the lines that were read
	counts               // of the output before it
}

// savedLine is a copy of a claimed line. Most are overwritten by a later one, so
// quoting waits until the end.
type savedLine struct {
	place
	text   []byte
	claim  claim
	window window
}

func (s *savedLine) set(at place, line []byte, c *claim) {
	s.place, s.text, s.claim, s.window.filled = at, append(s.text[:0], line...), *c, false
}

// ruleMatches gathers the matches of one rule.
type ruleMatches struct {
	count        int64
	first, last  savedLine
	ranks        rankSet
	nodes, peers tally
}

func (f *ruleMatches) add(at place, line []byte, c *claim, names *nameTable, budget *budget) {
	if f.count++; f.count == 1 {
		f.first.set(at, line, c)
	}
	f.last.set(at, line, c)
	f.ranks.add(c.found[captureRank].of(line), budget)
	f.nodes.add(names.idOf(c.found[captureNode].of(line)), 1, budget)
	f.peers.add(names.idOf(c.found[capturePeer].of(line)), 1, budget)
}

// absorb adds the matches that came later.
func (f *ruleMatches) absorb(later *ruleMatches, budget *budget) {
	f.count += later.count
	f.last = later.last
	f.ranks.absorb(&later.ranks, budget)
	f.nodes.absorb(&later.nodes, budget)
	f.peers.absorb(&later.peers, budget)
}

func (f *ruleMatches) finding(q *quoter, names *nameTable) model.Finding {
	finding := model.Finding{
		Rule: f.first.claim.rule.ID, Count: f.count, First: q.match(&f.first),
		Ranks: f.ranks.size(), Nodes: f.nodes.top(names), Peers: f.peers.top(names),
	}
	if f.count > 1 {
		finding.Last = q.match(&f.last)
	}
	return finding
}

// part is a stretch of a file that one run of one job wrote.
type part struct {
	start, end place
	matches    map[int]*ruleMatches // by the rule's index
	notable    notables
	names      *nameTable
	budget     budget
	// signature is the last mark that names its job.
	signature signature
}

func newPart(start place, names *nameTable) *part {
	return &part{start: start, matches: map[int]*ruleMatches{}, names: names, budget: tallyBudget}
}

func (p *part) add(at place, line []byte, c *claim) {
	if c.rule.weight > 0 {
		p.notable.add(at, line, c)
		return
	}
	f := p.matches[c.index]
	if f == nil {
		f = new(ruleMatches)
		p.matches[c.index] = f
	}
	f.add(at, line, c, p.names, &p.budget)
}

// absorb adds the part that follows.
func (p *part) absorb(later *part) {
	for index, f := range later.matches {
		if p.matches[index] == nil {
			p.matches[index] = &ruleMatches{first: f.first}
		}
		p.matches[index].absorb(f, &p.budget)
	}
	for _, s := range later.notable.all() {
		p.notable.add(s.place, s.text, &s.claim)
	}
	p.end = later.end
	if later.signature.job != "" {
		p.signature = later.signature
	}
}

func (p *part) progress() int64 { return p.end.ordinary - p.start.ordinary }

// has reports whether a rule with one of the roles matched.
func (p *part) has(roles ...model.Role) bool {
	for _, f := range p.matches {
		if slices.Contains(roles, f.first.claim.rule.Role) {
			return true
		}
	}
	return false
}

func (p *part) findings(q *quoter) []model.Finding {
	matches := slices.SortedFunc(maps.Values(p.matches), func(a, b *ruleMatches) int {
		return cmp.Or(cmp.Compare(a.first.offset, b.first.offset), cmp.Compare(a.first.claim.index, b.first.claim.index))
	})
	var findings []model.Finding
	for _, f := range matches {
		findings = append(findings, f.finding(q, p.names))
	}
	return findings
}
