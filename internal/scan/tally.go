package scan

import (
	"cmp"
	"math/bits"
	"slices"

	"inquest/internal/model"
	"inquest/internal/safetext"
)

const (
	// tallyBudget is the memory for one part's counts, and again for one file's names:
	// enough for 20,000 nodes under each of 50 rules. Past it, only known ones are counted.
	tallyBudget = 8 << 20
	// nameOverhead is about what a name costs beside its bytes.
	nameOverhead = 72
	// maxNames is how many nodes, and how many peers, a finding lists.
	maxNames = 32
	// maxRankDigits keeps a process id or an address from being taken for a rank.
	maxRankDigits = 7
)

// budget is a number of bytes that may still be used.
type budget int

func (r *budget) take(bytes int) bool {
	if int(*r) < bytes {
		return false
	}
	*r -= budget(bytes)
	return true
}

// nameTable is what the tallies of one scan share: a number for each name, which
// keeps them small enough for the processor's cache.
type nameTable struct {
	names  []string
	ids    map[string]int32
	latest int32
	budget budget
}

func newNameTable() *nameTable {
	return &nameTable{names: []string{""}, ids: map[string]int32{}, budget: tallyBudget}
}

// idOf returns 0 for no name, and for a new one that there is no room for.
func (l *nameTable) idOf(name []byte) int32 {
	if len(name) == 0 {
		return 0
	}
	if l.names[l.latest] == string(name) {
		return l.latest
	}
	id := l.ids[string(name)]
	if id == 0 && len(name) <= maxCapture && l.budget.take(len(name)+nameOverhead) {
		id = int32(len(l.names))
		l.names = append(l.names, string(name))
		l.ids[l.names[id]] = id
	}
	l.latest = id
	return id
}

// tally counts names.
type tally struct {
	counts []uint32 // by id
	order  []int32  // of first sight
}

func (t *tally) add(id int32, count uint32, budget *budget) {
	if id == 0 || !grow(&t.counts, int(id)+1, budget) {
		return
	}
	if t.counts[id] == 0 {
		t.order = append(t.order, id)
	}
	t.counts[id] += count
}

func (t *tally) absorb(other *tally, budget *budget) {
	for _, id := range other.order {
		t.add(id, other.counts[id], budget)
	}
}

func (t *tally) top(l *nameTable) []model.Tally {
	all := make([]model.Tally, len(t.order))
	for i, id := range t.order {
		all[i] = model.Tally{Name: l.names[id], Count: int64(t.counts[id])}
	}
	top := mostFrequent(all)
	for i := range top {
		top[i].Name = safetext.Printable(safetext.Redact(top[i].Name))
	}
	return top
}

// grow lengthens a slice with zeros, if there is room.
func grow[T uint32 | uint64](s *[]T, length int, budget *budget) bool {
	if more := length - len(*s); more > 0 {
		if !budget.take(wordSize * more) {
			return false
		}
		*s = append(*s, make([]T, more)...)
	}
	return true
}

func mostFrequent(entries []model.Tally) []model.Tally {
	sorted := slices.SortedStableFunc(slices.Values(entries), func(a, b model.Tally) int { return cmp.Compare(b.Count, a.Count) })
	return slices.Clone(sorted[:min(len(sorted), maxNames)])
}

// rankSet is a bitmap of ranks.
type rankSet struct{ words []uint64 }

func (s *rankSet) add(digits []byte, budget *budget) {
	if len(digits) == 0 || len(digits) > maxRankDigits {
		return
	}
	rank := 0
	for _, c := range digits {
		if !isDigit(c) {
			return
		}
		rank = rank*10 + int(c-'0')
	}
	if grow(&s.words, rank/64+1, budget) {
		s.words[rank/64] |= 1 << (rank % 64)
	}
}

func (s *rankSet) absorb(other *rankSet, budget *budget) {
	if grow(&s.words, len(other.words), budget) {
		for i, word := range other.words {
			s.words[i] |= word
		}
	}
}

func (s *rankSet) size() int {
	size := 0
	for _, word := range s.words {
		size += bits.OnesCount64(word)
	}
	return size
}
