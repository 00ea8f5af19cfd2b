package prefilter

import (
	"math"
)

// New returns a filter for the patterns that have these needs.
func New(needs []Need) *Filter {
	f := &Filter{always: make(Set, (len(needs)+63)/64)}
	for pattern, need := range needs {
		if len(need.Literals) == 0 {
			f.always.add(pattern)
			f.hasAlways = true
		}
	}
	literals := distinctLiterals(needs)
	commonness := countGrams(literals)
	for _, l := range literals {
		l.window = commonness.rarestWindow(l.text)
	}
	f.index(literals)
	return f
}

func newEntry(l *literal, offset int) entry {
	e := entry{offset: int32(offset), literal: l}
	for i := range contextLength {
		if at := offset - contextLead + i; at >= 0 && at < len(l.text) {
			e.context |= uint64(l.text[at]|caseBit) << (8 * i)
			e.mask |= math.MaxUint8 << (8 * i)
		}
	}
	return e
}

func distinctLiterals(needs []Need) []*literal {
	const literalsPerPattern = 3
	type key struct {
		text   string
		folded bool
	}
	literals := make([]*literal, 0, literalsPerPattern*len(needs))
	known := make(map[key]*literal, cap(literals))
	for pattern, need := range needs {
		for _, text := range need.Literals {
			if need.Folded {
				text = fold(text)
			}
			l := known[key{text, need.Folded}]
			if l == nil {
				l = &literal{text: text, folded: need.Folded}
				known[key{text, need.Folded}] = l
				literals = append(literals, l)
			}
			l.patterns = append(l.patterns, pattern)
		}
	}
	return literals
}

func fold(text string) string {
	folded := []byte(text)
	for i := range folded {
		folded[i] |= caseBit
	}
	return string(folded)
}

// index fills the bitmap, and sorts the literals' entries into buckets by counting.
func (f *Filter) index(literals []*literal) {
	eachGram(literals, func(_ *literal, _ int, grams []uint32) {
		for _, gram := range grams {
			h := hash(gram)
			f.bitmap[h/64] |= 1 << (h % 64)
			f.buckets[bucketOf(gram)]++
		}
	})
	for b := 1; b < len(f.buckets); b++ {
		f.buckets[b] += f.buckets[b-1]
	}
	f.entries = make([]entry, f.buckets[len(f.buckets)-1])
	eachGram(literals, func(l *literal, offset int, grams []uint32) {
		e := newEntry(l, offset)
		for _, gram := range grams {
			b := bucketOf(gram)
			f.buckets[b]--
			f.entries[f.buckets[b]] = e
		}
	})
}

// eachGram visits the grams that each literal is entered under.
func eachGram(literals []*literal, visit func(l *literal, offset int, grams []uint32)) {
	var grams []uint32
	for _, l := range literals {
		for offset := l.window; offset < l.window+stride; offset++ {
			grams = appendGrams(grams[:0], l.text, offset)
			visit(l, offset, grams)
		}
	}
}

func gramOf(text string) uint32 {
	return uint32(text[0]) | uint32(text[1])<<8 | uint32(text[2])<<16 | uint32(text[3])<<24 | gramFold
}

// appendGrams adds a literal's gram or, where it overhangs by a byte, all that it can be.
func appendGrams(grams []uint32, text string, offset int) []uint32 {
	if offset >= 0 && offset+gramLength <= len(text) {
		return append(grams, gramOf(text[offset:]))
	}
	known, shift := gramOf(" "+text), 0
	if offset >= 0 {
		known, shift = gramOf(text[offset:]+" "), 24
	}
	for neighbour := range uint32(math.MaxUint8 + 1) {
		if neighbour&caseBit != 0 {
			grams = append(grams, known|neighbour<<shift)
		}
	}
	return grams
}

// gramCounts estimates how common each gram is in job output, by its bucket.
type gramCounts [1 << bucketBits]int32

// commonWords fill the output of healthy jobs, though messages seldom have them.
const commonWords = " time step iteration iterations: epoch loss energy total residual solver solving for initial final number of " +
	"info warning error relative elapsed cpu memory rank node project scratch checkpoint model training samples processed " +
	"reading writing saving using size data file value rate mean temperature pressure seconds "

// countGrams takes the literals themselves for a sample of the language.
func countGrams(literals []*literal) *gramCounts {
	const commonWeight = 500
	counts := new(gramCounts)
	add := func(text string, weight int32) {
		for i := 0; i+gramLength <= len(text); i++ {
			counts[bucketOf(gramOf(text[i:]))] += weight
		}
	}
	add(commonWords, commonWeight)
	for _, l := range literals {
		add(l.text, 1)
	}
	return counts
}

// rarestWindow returns the offset of the two neighbouring grams that should
// raise the fewest false alarms.
func (c *gramCounts) rarestWindow(text string) int {
	best, bestCost := min(0, len(text)-gramLength), math.MaxInt
	previous := 0
	for at := 0; at+gramLength <= len(text); at++ {
		cost := c.cost(text[at:])
		if at > 0 && previous+cost < bestCost {
			best, bestCost = at-1, previous+cost
		}
		previous = cost
	}
	return best
}

// cost is how often a gram should occur, by the literals and by its bytes.
func (c *gramCounts) cost(text string) int {
	const smoothing = 3
	gram := gramOf(text)
	return (int(c[bucketOf(gram)]) + smoothing) * frequency(byte(gram)) * frequency(byte(gram>>8)) * frequency(byte(gram>>16)) * frequency(byte(gram>>24))
}

// frequency is roughly a folded byte's share of job output, in percent.
func frequency(b byte) int { return int(moreThanRare[b]) + 1 }

var moreThanRare = [math.MaxUint8 + 1]uint8{
	' ': 8, 'e': 8, 't': 8,
	'a': 5, 'i': 5, 'n': 5, 'o': 5, 'r': 5, 's': 5,
	'c': 2, 'd': 2, 'l': 2, 'm': 2, 'p': 2, 'u': 2, '.': 2, '-': 2, '=': 2,
	'f': 1, 'g': 1, 'h': 1, ':': 1, ',': 1, '*': 1, '/': 1,
}
