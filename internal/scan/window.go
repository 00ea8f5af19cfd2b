package scan

import "bytes"

// windowSize is how much is kept of the text on each side of a saved line.
const windowSize = 2560

// window is the raw text around a saved line. It is filled once for each chunk,
// and not for each match, since most saved lines are soon replaced.
type window struct {
	before, after []byte // after begins with the line itself
	filled, full  bool
}

// fillWindows gives the saved lines their surroundings, before the chunk is reused.
func (s *scanner) fillWindows(chunk []byte) {
	for _, p := range [...]*part{s.splitter.chosen, s.splitter.before, s.splitter.current} {
		if p == nil {
			continue
		}
		for _, m := range p.matches {
			if m.first.claim.rule.quotesContext() {
				s.fillWindow(&m.first, chunk)
				s.fillWindow(&m.last, chunk)
			}
		}
	}
	s.tail = append(s.tail[:0], lastBytes(append(s.tail, lastBytes(chunk)...))...)
}

func (s *scanner) fillWindow(saved *savedLine, chunk []byte) {
	w, room := &saved.window, len(saved.text)+windowSize
	switch {
	case !w.filled:
		at := int(saved.offset - s.offset)
		w.before = w.before[:0]
		if at < windowSize {
			w.before = append(w.before, s.tail...)
		}
		w.before = append(w.before, lastBytes(chunk[:at])...)
		w.after, w.filled, chunk = w.after[:0], true, chunk[at:]
	case w.full || saved.offset < s.resumed:
		return
	}
	w.after = append(w.after, chunk[:min(len(chunk), room-len(w.after))]...)
	w.full = len(w.after) == room
}

func lastBytes(text []byte) []byte { return text[max(0, len(text)-windowSize):] }

// lines returns the whole lines above the saved one, and those below it.
func (w *window) lines() (above, below [][]byte) {
	above = bytes.Split(w.before, []byte("\n"))
	if above = above[:len(above)-1]; len(w.before) >= windowSize && len(above) > 0 {
		above = above[1:]
	}
	below = bytes.Split(w.after, []byte("\n"))[1:]
	if w.full && len(below) > 0 {
		below = below[:len(below)-1]
	}
	return above, below
}
