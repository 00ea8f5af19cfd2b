package scan

import (
	"encoding/binary"
	"slices"
)

// minAddress is the fewest hexadecimal digits that are taken for an address.
const minAddress = 6

// numbersRead says which of a line's numbers its examination depended on.
type numbersRead struct {
	digits    []span
	addresses bool
}

// template stands for the lines that differ from one only in the numbers that
// nothing depended on, and so share its examination.
type template struct {
	length    int
	words     []templateWord // the last overlaps the one before
	addresses []span
	examination
}

// templateWord is eight bytes of a line. The mask covers a byte that must be
// equal, the upper half of one that may be any digit, and none of an address.
type templateWord struct{ text, mask uint64 }

const (
	maskEqual   = 0xff
	maskDigit   = 0xf0
	maskAddress = 0
)

func (t *template) fits(line []byte) bool {
	if len(line) != t.length {
		return false
	}
	last := len(t.words) - 1
	misfit := t.words[last].misfit(line[len(line)-wordSize:])
	for i, word := range t.words[:last] {
		misfit |= word.misfit(line[i*wordSize:])
	}
	for _, address := range t.addresses {
		for _, c := range address.of(line) {
			misfit |= notHex[c/64] >> (c % 64) & 1
		}
	}
	return misfit == 0
}

// notHex is a bitmap over the bytes, for a test without a branch.
var notHex = [4]uint64{^uint64(0x3ff << '0'), ^uint64(0x3f<<('A'-64) | 0x3f<<('a'-64)), ^uint64(0), ^uint64(0)}

// misfit is 0 if the bytes fit. Where a digit may stand, their difference from
// '0' must be under 10, so that adding 6 does not carry into the upper half.
func (w templateWord) misfit(bytes []byte) uint64 {
	difference := binary.LittleEndian.Uint64(bytes) ^ w.text
	return (difference | (difference + ^w.mask&(6*eachByte))) & w.mask
}

func (s *slot) learn(line []byte, result *examination, read numbersRead) {
	if s.template == nil {
		s.template = new(template)
	}
	t := s.template
	t.length, t.words, t.addresses = len(line), t.words[:0], t.addresses[:0]
	t.examination = examination{claims: append(t.claims[:0], result.claims...), kind: result.kind, indented: result.indented}
	if result.mark != nil {
		t.mark = new(*result.mark)
	}
	var text, mask [maxCachedLine]byte
	t.maskNumbers(line, mask[:len(line)], read)
	for i, c := range line {
		if text[i] = c; mask[i] == maskDigit {
			text[i] = '0'
		}
	}
	for at := 0; at < len(line); at += wordSize {
		from := min(at, len(line)-wordSize)
		t.words = append(t.words, templateWord{binary.LittleEndian.Uint64(text[from:]), binary.LittleEndian.Uint64(mask[from:])})
	}
}

func (t *template) maskNumbers(line, mask []byte, read numbersRead) {
	for i, c := range line {
		// The 0 of "0x" is what shows a stack frame.
		if mask[i] = maskEqual; isDigit(c) && (i+1 == len(line) || line[i+1] != 'x') {
			mask[i] = maskDigit
		}
	}
	for at := 0; at < len(line) && !read.addresses; at++ {
		address := addressAt(cursor{line, at})
		if !address.empty() && !slices.ContainsFunc(read.digits, address.overlaps) {
			fillSpan(mask, span{int32(at), address.start}, maskEqual)
			fillSpan(mask, address, maskAddress)
			t.addresses, at = append(t.addresses, address), int(address.end)
		}
	}
	for _, digits := range read.digits {
		fillSpan(mask, digits, maskEqual)
	}
}

// addressAt returns the digits of an address that begins with "0x" or, as
// Intel Fortran prints them, with four zeros.
func addressAt(c cursor) span {
	const bareLength = 12
	bare := c.skip("  0000")
	if !bare && !c.skip("0x") {
		return span{}
	}
	digits := c.span(isHex)
	if length := digits.end - digits.start; length < minAddress || bare && length != bareLength {
		return span{}
	}
	return digits
}

func (s span) overlaps(other span) bool { return s.start < other.end && other.start < s.end }

func fillSpan(mask []byte, s span, value byte) {
	for i := s.start; i < s.end; i++ {
		mask[i] = value
	}
}
