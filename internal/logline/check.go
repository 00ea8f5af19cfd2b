package logline

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"time"
)

// ReadEnd returns a file's last whole lines, and when it was written.
func ReadEnd(path string) ([]byte, time.Time, error) {
	const size = 64 << 10
	info, err := os.Stat(path)
	if err != nil {
		return nil, time.Time{}, err
	} else if !info.Mode().IsRegular() { // opening a pipe could block for ever
		return nil, time.Time{}, fmt.Errorf("%s is not a regular file", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, time.Time{}, err
	}
	defer file.Close()
	from := max(0, info.Size()-size)
	text, err := io.ReadAll(io.NewSectionReader(file, from, size))
	if from > 0 {
		_, text, _ = bytes.Cut(text, []byte("\n"))
	}
	return text, info.ModTime(), err
}

// Skew returns how far a file's last stamp is from its last write, and whether
// that is so far that the zone must be wrong.
func Skew(stamp []byte, zone *time.Location, written time.Time) (skew time.Duration, wrong bool) {
	const tolerated = 20 * time.Minute
	clock := Clock{Zone: zone, Now: written.Add(yearSlack), Written: written}
	at, placed := clock.Place(stamp)
	skew = at.Sub(written).Abs().Round(time.Minute)
	return skew, placed && skew > tolerated
}
