package scan

import (
	"bytes"
	"errors"
	"io"
	"sync"
	"time"

	"inquest/internal/model"
	"inquest/internal/textfile"
)

// chunkSize is small enough for a chunk to stay in the processor's cache.
const chunkSize = 128 << 10

var chunks = sync.Pool{New: func() any { return new([chunkSize]byte) }}

// ErrNotTheirs says that no text in a file is known to be the wanted run's.
var ErrNotTheirs = errors.New("it holds the output of another attempt or job")

// Options says what is scanned.
type Options struct {
	Path string // copied to the result
	// Zone is that of the times that give none; local, unless given.
	Zone *time.Location
	// Run picks one run's text from a shared file; the last one's, unless given.
	Run *Run
}

// Result is what a scan found, and how.
type Result struct {
	model.OutputFile
	// Signed says that the scheduler's own lines show the text to be the run's.
	Signed bool
	// LastLine is the number of the last line read, or 0 if a skipped part hides it.
	LastLine int64
	// BytesRead counts what was read twice, twice.
	BytesRead int64
}

// Scan reads job output to its end, in bounded memory. The input may be
// compressed with gzip, and be UTF-16. After an error in reading it returns
// what it had found until then.
func (c *Catalogue) Scan(input io.Reader, options Options) (model.OutputFile, error) {
	result, err := c.scanStream(input, options, 0)
	return result.OutputFile, err
}

// scanStream stops after limit bytes of text, unless that is 0.
func (c *Catalogue) scanStream(input io.Reader, options Options, limit int64) (Result, error) {
	s := c.newScanner(options)
	counted := &countingReader{reader: input}
	text, readErr := textfile.Open(counted)
	if readErr == nil {
		if limit > 0 {
			text = io.LimitReader(text, limit)
		}
		readErr = s.read(text)
	}
	result, err := s.result(options)
	result.Size, result.BytesRead = counted.count, s.offset
	if readErr != nil {
		err = readErr
	}
	return result, err
}

// read scans text in chunks of whole lines.
func (s *scanner) read(text io.Reader) error {
	buffer, _ := chunks.Get().(*[chunkSize]byte)
	defer chunks.Put(buffer)
	s.lineMatcher, _ = s.matcher.lineMatchers.Get().(*lineMatcher)
	defer s.matcher.lineMatchers.Put(s.lineMatcher)
	var carried [maxLine]byte
	held, inLine := 0, false
	for {
		n, err := fill(text, buffer[held:])
		chunk := buffer[:held+n]
		end, resume := len(chunk), len(chunk)
		if err == nil {
			end, resume = cutChunk(chunk)
		}
		held = copy(carried[:], chunk[resume:])
		if cleaned := clean(chunk[:end]); len(cleaned) > 0 {
			s.scanChunk(cleaned)
			s.fillWindows(cleaned)
			inLine = cleaned[len(cleaned)-1] != '\n'
		}
		s.offset += int64(resume)
		copy(buffer[:], carried[:held])
		if err != nil {
			if inLine {
				s.lines++
			}
			return ignoreEOF(err)
		}
	}
}

// fill differs from io.ReadFull in telling the end from a reader's own ErrUnexpectedEOF.
func fill(reader io.Reader, buffer []byte) (filled int, err error) {
	for filled < len(buffer) && err == nil {
		var n int
		n, err = reader.Read(buffer[filled:])
		filled += n
	}
	return filled, err
}

func ignoreEOF(err error) error {
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// cutChunk returns where a full chunk's last whole line ends, and where the
// next chunk begins: earlier than that, if a long line has to be cut.
func cutChunk(chunk []byte) (end, resume int) {
	from := len(chunk) - maxLine
	for _, terminator := range []byte("\n\r") {
		if at := bytes.LastIndexByte(chunk[from:], terminator); at >= 0 {
			return from + at + 1, from + at + 1
		}
	}
	return len(chunk), len(chunk) - overlap
}

func (s *scanner) result(options Options) (Result, error) {
	wanted, others := s.splitter.finish(s.place(0))
	result := Result{OutputFile: model.OutputFile{Path: options.Path, Lines: s.lines - s.linesBefore, OtherRuns: others}}
	if s.numbered {
		result.LastLine = s.lines
	}
	if wanted == nil {
		return result, ErrNotTheirs
	}
	q := &quoter{start: wanted.start, end: wanted.end, zone: s.zone}
	q.lineMatcher, _ = s.matcher.lineMatchers.Get().(*lineMatcher)
	defer s.matcher.lineMatchers.Put(q.lineMatcher)
	result.Progress = wanted.end.work - wanted.start.work
	result.Findings = wanted.findings(q)
	result.Notable = wanted.notable.lines(q)
	result.Signed = options.Run.owns(wanted.signature) == own
	return result, nil
}

type countingReader struct {
	reader io.Reader
	count  int64
}

func (r *countingReader) Read(buffer []byte) (int, error) {
	n, err := r.reader.Read(buffer)
	r.count += int64(n)
	return n, err
}
