// Package prefilter tells, in one pass over text, which of many patterns could
// match it. It looks for literals that the patterns cannot do without.
//
// It hashes four bytes (a gram) at every second position, and looks the hash up
// in a bitmap. Each literal is entered under two neighbouring grams, so one of
// them is seen wherever it lies. The cost hardly depends on how many there are.
package prefilter

import (
	"encoding/binary"
	"math"
)

const (
	gramLength = 4
	stride     = 2
	// minLength is the shortest literal: its grams hold one byte of any value.
	minLength = gramLength - 1

	// Setting caseBit folds letters. It confuses some other bytes too, which only
	// costs a false candidate.
	caseBit  = 0x20
	gramFold = 0x20202020

	// A gram's context is eight bytes, of which two precede it.
	contextLength = 8
	contextLead   = 2
	contextShift  = 8 * contextLead

	bitmapBits = 20
	bucketBits = 14
)

// Filter is safe for concurrent use.
type Filter struct {
	bitmap  [1 << bitmapBits / 64]uint64
	buckets [1<<bucketBits + 1]uint32 // where each bucket begins in entries
	entries []entry
	// always holds the patterns that need no literal.
	always    Set
	hasAlways bool
}

// entry is a literal, under one of its grams.
type entry struct {
	offset int32 // of the gram in the literal
	// context is the literal's bytes around the gram, folded, under the mask of
	// those that it has. It settles most false alarms without a look at the literal.
	context, mask uint64
	*literal
}

type literal struct {
	text     string // with caseBit set, if folded
	folded   bool
	window   int // the offset of its first gram
	patterns []int
}

func hash(gram uint32) uint32 { return gram * 0x9e3779b1 >> (32 - bitmapBits) }

func bucketOf(gram uint32) uint32 { return hash(gram) >> (bitmapBits - bucketBits) }

// bit returns a word whose lowest bit says whether the gram may be a literal's.
func (f *Filter) bit(gram uint32) uint64 {
	h := hash(gram)
	return f.bitmap[h/64] >> (h % 64)
}

// Index returns a position within the first literal in text, or len(text).
func (f *Filter) Index(text []byte) int {
	if f.hasAlways {
		return 0
	}
	for at := f.skip(text, 0); at+minLength <= len(text); at = f.skip(text, at+stride) {
		context, known := contextAt(text, at)
		for _, e := range f.bucket(uint32(context >> contextShift)) {
			if (context^e.context)&e.mask&known == 0 && e.liesAt(text, at-int(e.offset)) {
				return at + 1 // the gram's first byte may be a short literal's neighbour
			}
		}
	}
	return len(text)
}

// Candidates makes found the patterns that could match line.
func (f *Filter) Candidates(line []byte, found Set) {
	copy(found, f.always)
	for at := f.skip(line, 0); at+minLength <= len(line); at = f.skip(line, at+stride) {
		context, known := contextAt(line, at)
		for _, e := range f.bucket(uint32(context >> contextShift)) {
			if (context^e.context)&e.mask&known == 0 && e.liesAt(line, at-int(e.offset)) {
				for _, pattern := range e.patterns {
					found.add(pattern)
				}
			}
		}
	}
}

// NewSet returns a set that can hold all of the filter's patterns.
func (f *Filter) NewSet() Set { return make(Set, len(f.always)) }

// skip returns the first position from at whose gram is in the bitmap, or one
// too near the end for any literal. Nearly all of a scan's time is spent here.
func (f *Filter) skip(text []byte, at int) int {
	const block = 4 * stride
	for ; at+block+stride <= len(text); at += block {
		bytes := text[at : at+block+stride]
		first := f.bit(binary.LittleEndian.Uint32(bytes) | gramFold)
		second := f.bit(binary.LittleEndian.Uint32(bytes[2:]) | gramFold)
		third := f.bit(binary.LittleEndian.Uint32(bytes[4:]) | gramFold)
		fourth := f.bit(binary.LittleEndian.Uint32(bytes[6:]) | gramFold)
		if (first|second|third|fourth)&1 != 0 {
			// Counting the misses before the hit takes no branch to mispredict.
			missed1 := ^first & 1
			missed2 := missed1 &^ second
			return at + stride*int(missed1+missed2+missed2&^third)
		}
	}
	for at+minLength <= len(text) && f.bit(gramAt(text, at))&1 == 0 {
		at += stride
	}
	return at
}

func gramAt(text []byte, at int) uint32 {
	if at+gramLength > len(text) {
		return uint32(binary.LittleEndian.Uint16(text[at:])) | uint32(text[at+2])<<16 | gramFold
	}
	return binary.LittleEndian.Uint32(text[at:]) | gramFold
}

// contextAt returns the folded bytes around a gram, and the mask of those that text has.
func contextAt(text []byte, at int) (context, known uint64) {
	if at < contextLead || at-contextLead+contextLength > len(text) {
		return uint64(gramAt(text, at)) << contextShift, math.MaxUint32 << contextShift
	}
	return binary.LittleEndian.Uint64(text[at-contextLead:]) | gramFold<<32 | gramFold, math.MaxUint64
}

func (f *Filter) bucket(gram uint32) []entry {
	b := bucketOf(gram)
	return f.entries[f.buckets[b]:f.buckets[b+1]]
}

func (l *literal) liesAt(text []byte, start int) bool {
	if start < 0 || start+len(l.text) > len(text) {
		return false
	}
	text = text[start : start+len(l.text)]
	if !l.folded {
		return text[0] == l.text[0] && string(text) == l.text
	}
	for i, c := range text {
		if c|caseBit != l.text[i] {
			return false
		}
	}
	return true
}
