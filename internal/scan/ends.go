package scan

import (
	"bytes"
	"errors"
	"io"

	"inquest/internal/model"
	"inquest/internal/textfile"
)

const (
	// headSize is read from the start of a large file, where failures to start are.
	headSize = 512 << 10
	// firstTail is read from its end, and then tailGrowth times as much, and so on.
	firstTail  = 8 << 20
	tailGrowth = 4
	// quietLines of ordinary output before the first error show that it is the first.
	quietLines = 1000
)

// Extent is the stretch of a file to scan.
type Extent struct {
	From, To int64
	// LinesBefore is how many lines precede From, or 0 if that is not known.
	LinesBefore int64
	// Budget is the most to look at, or 0 for all of it.
	Budget int64
}

// ScanExtent scans a stretch of a file. Of a large one it reads the head, and
// then ever more of the end, until it is past the aftermath or its budget is spent.
func (c *Catalogue) ScanExtent(file io.ReaderAt, extent Extent, options Options) (Result, error) {
	magic := make([]byte, textfile.HeadSize)
	n, err := file.ReadAt(magic, 0)
	if ignoreEOF(err) != nil {
		return Result{}, err
	}
	if textfile.IsPacked(magic[:n]) {
		return c.scanCompressed(file, extent, options)
	}
	length := extent.To - extent.From
	if extent.Budget == 0 || length <= min(extent.Budget, headSize+firstTail) {
		return c.scanWhole(file, extent, options)
	}
	head := min(headSize, extent.Budget/tailGrowth)
	if !options.Run.alone() {
		head = 0 // the line that would show it to be another run's may be skipped
	}
	var spent int64
	for tail := int64(firstTail); ; tail *= tailGrowth {
		tail = min(tail, extent.Budget-head)
		if head+tail >= length {
			result, err := c.scanWhole(file, extent, options)
			result.BytesRead += spent
			return result, err
		}
		result, enough, err := c.scanEnds(file, extent, head, tail, options)
		spent += head + tail
		if enough || head+tail == extent.Budget || err != nil && !errors.Is(err, ErrNotTheirs) {
			result.Size, result.Skipped, result.BytesRead = extent.To, length-head-tail, spent
			return result, err
		}
	}
}

// scanCompressed can only read from the start.
func (c *Catalogue) scanCompressed(file io.ReaderAt, extent Extent, options Options) (Result, error) {
	result, err := c.scanStream(io.NewSectionReader(file, 0, extent.To), options, extent.Budget)
	if extent.Budget > 0 && result.BytesRead >= extent.Budget {
		result.Skipped = max(1, extent.To-result.Size)
	}
	result.Size = extent.To
	return result, err
}

func (c *Catalogue) scanWhole(file io.ReaderAt, extent Extent, options Options) (Result, error) {
	text := io.NewSectionReader(file, extent.From, extent.To-extent.From)
	if extent.From == 0 {
		return c.scanStream(text, options, 0)
	}
	s := c.newScanner(options)
	s.begin(extent)
	if err := s.read(text); err != nil {
		return Result{}, err
	}
	result, err := s.result(options)
	result.Size, result.BytesRead = extent.To, text.Size()
	return result, err
}

// scanEnds also reports whether the tail reaches back past the aftermath.
func (c *Catalogue) scanEnds(file io.ReaderAt, extent Extent, head, tail int64, options Options) (Result, bool, error) {
	s := c.newScanner(options)
	s.begin(extent)
	headEnd, tailStart := extent.From, LineStart(file, extent.To-tail)
	if head > 0 {
		headEnd = LineStart(file, extent.From+head)
	}
	if err := s.read(io.NewSectionReader(file, extent.From, headEnd-extent.From)); err != nil {
		return Result{}, false, err
	}
	tailStart = max(tailStart, headEnd)
	s.skipTo(tailStart)
	if err := s.read(io.NewSectionReader(file, tailStart, extent.To-tailStart)); err != nil {
		return Result{}, false, err
	}
	result, err := s.result(options)
	return result, s.sawError && s.beforeError >= quietLines && c.explains(result.Findings, tailStart), err
}

// explains reports whether more than aftermath was found from an offset on.
func (c *Catalogue) explains(findings []model.Finding, from int64) bool {
	for _, finding := range findings {
		role := c.byID[finding.Rule].Role
		if (role == model.RoleCause || role == model.RoleEnding) && max(finding.First.Offset, finding.Last.Offset) >= from {
			return true
		}
	}
	return false
}

// LineStart returns where the line that holds an offset begins, or the offset
// itself in a very long line. Half a line could be taken for another message.
func LineStart(file io.ReaderAt, offset int64) int64 {
	before := make([]byte, min(offset, maxLine))
	n, _ := file.ReadAt(before, offset-int64(len(before))) // the scan meets any error again
	if at := bytes.LastIndexByte(before[:n], '\n'); at >= 0 || offset <= maxLine {
		return offset - int64(len(before)) + int64(at) + 1
	}
	return offset
}
