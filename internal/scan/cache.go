package scan

import "encoding/binary"

const (
	wordSize = 8
	// maxCachedLine and cacheBits bound a cache at about 5 MB.
	maxCachedLine = 480
	cacheBits     = 11
	// maxMisses is how many lines in a row a template may fail before it is replaced.
	maxMisses = 4

	eachByte = 0x0101010101010101
)

// cache remembers examinations. When a large job fails, thousands of ranks print
// lines that differ only in their numbers, and matching each afresh would take
// ten times as long as all the rest.
type cache struct {
	sets *[1 << cacheBits][2]slot
}

// slot holds the template for the lines with one outline.
type slot struct {
	outline  uint32
	misses   uint32
	template *template
}

// lookUp returns the examination of a line like this one or, if the line is
// worth remembering, the slot to do that in.
func (m *cache) lookUp(line []byte) (*examination, *slot) {
	if len(line) < wordSize || len(line) > maxCachedLine {
		return nil, nil
	}
	if m.sets == nil {
		m.sets = new([1 << cacheBits][2]slot)
	}
	hash := outlineOf(line)
	set, outline := &m.sets[hash>>(64-cacheBits)], uint32(hash>>16)
	for i := range set {
		if s := &set[i]; s.outline == outline && s.template != nil && s.template.fits(line) {
			s.misses = 0
			return &s.template.examination, nil
		}
	}
	// Learning costs more than it saves on lines that do not come again.
	evicted := &set[0]
	if set[0].template != nil && (set[1].template == nil || set[1].misses > set[0].misses) {
		evicted = &set[1]
	}
	set[0].misses++
	set[1].misses++
	if evicted.misses < maxMisses {
		return nil, nil
	}
	evicted.outline, evicted.misses = outline, 0
	return nil, evicted
}

// outlineOf hashes a line's length and where its blanks and punctuation are,
// which is the same whatever its numbers.
func outlineOf(line []byte) uint64 {
	const odd = 0x9e3779b97f4a7c15
	hash := uint64(len(line))
	for ; len(line) >= wordSize; line = line[wordSize:] {
		word := binary.LittleEndian.Uint64(line)
		hash = hash*3 + hash>>61 + (word>>4|word>>6)&eachByte // of those, digits have bit 4 set and letters bit 6
	}
	hash *= odd
	return (hash ^ hash>>32) * odd
}
