package follow

import (
	"cmp"
	"hash/fnv"
	"slices"
	"time"
)

const (
	// headSize and tailSize are how many bytes identify a place in a file: those
	// at the file's beginning, and those just before the place.
	headSize = 4096
	tailSize = 128
	// distinctSize is the length from which a beginning is more than a header
	// that the next file may share.
	distinctSize = 256
	// quietPasses is how many looks must find nothing new in the archives before
	// they are left alone. One is too few: it may fall between two renames.
	quietPasses = 2
)

// Position is how far a log has been read. It is meant to be stored as JSON,
// and holds none of the log's text.
type Position struct {
	Since int64  `json:"since,omitempty"` // Unix seconds
	Quiet int    `json:"quiet,omitempty"` // see quietPasses
	Marks []Mark `json:"marks,omitempty"`
	// Oldest is the highest number of the archives that catching up has read from so far.
	Oldest uint64 `json:"oldest,omitempty"`
}

// Mark is how far one file's content has been read, whatever its name is now.
type Mark struct {
	Offset int64  `json:"offset,omitempty"`
	Lines  int64  `json:"lines,omitempty"`
	Head   uint64 `json:"head,omitempty,string"`
	Tail   uint64 `json:"tail,omitempty,string"`
	// Overlong says that Offset lies within a record that is being passed over.
	Overlong bool `json:"overlong,omitempty"`
	// Stamp is that of the archive in which the content was read to its end.
	Stamp uint64 `json:"stamp,omitempty,string"`
}

// reaching returns a copy of p that wants history back to since, at least.
func (p Position) reaching(since time.Time) Position {
	p.Marks = slices.Clone(p.Marks)
	if seconds := max(since.Unix(), 1); p.Since == 0 || seconds < p.Since {
		p.Since, p.Quiet = seconds, 0
	}
	return p
}

// candidates returns the marks of content that begins with head, furthest first.
func (p *Position) candidates(head []byte) []Mark {
	var found []Mark
	for _, mark := range p.Marks {
		size := min(mark.Offset, headSize)
		if size > 0 && size <= int64(len(head)) && digest(head[:size]) == mark.Head {
			found = append(found, mark)
		}
	}
	slices.SortStableFunc(found, func(a, b Mark) int { return cmp.Compare(b.Offset, a.Offset) })
	return found
}

// advance records that reading went on from one mark to another. The mark of a
// finished archive stays, since that file may outlive the copy that was read now.
func (p *Position) advance(from, to Mark) {
	if to == (Mark{}) || slices.Contains(p.Marks, to) {
		return
	}
	if i := slices.Index(p.Marks, from); i >= 0 && from.Stamp == 0 {
		p.Marks[i] = to
		return
	}
	p.Marks = append(p.Marks, to)
}

func digest(data []byte) uint64 {
	hash := fnv.New64a()
	_, _ = hash.Write(data) // a hash never fails to write
	return hash.Sum64()
}
