package importer

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"sync/atomic"

	"golang.org/x/text/runes"
	"golang.org/x/text/transform"

	"inquest/internal/textfile"
)

// headSize is how much of a file its format is told from.
const headSize = 1 << 20

// errNoExport marks a file that is something else altogether.
var errNoExport = errors.New("not an export")

var errEmpty = noExport("it is empty")

func noExport(why string) error { return fmt.Errorf("%w: %s", errNoExport, why) }

// content is a file's text: decompressed, in UTF-8, and with LF or CRLF at the ends of its lines.
type content struct {
	io.Reader
	head   []byte
	source *countingReader
}

func (f *File) open() (*content, error) {
	if f.stream != nil {
		return f.stream, nil
	}
	file, err := os.Open(f.Path)
	if err != nil {
		return nil, err
	}
	text, err := newContent(file)
	if err != nil {
		_ = file.Close()
	}
	return text, err
}

func newContent(source io.ReadCloser) (*content, error) {
	c := &content{source: &countingReader{ReadCloser: source}}
	decoded, err := textfile.Open(c.source)
	if _, packed := errors.AsType[textfile.PackedError](err); packed {
		return nil, noExport(err.Error())
	} else if err != nil {
		return nil, err
	}
	var head bytes.Buffer
	_, err = io.CopyN(&head, decoded, headSize)
	c.head = head.Bytes()
	switch {
	case err != nil && !errors.Is(err, io.EOF) && len(c.head) == 0:
		return nil, err
	case len(bytes.TrimSpace(c.head)) == 0:
		return nil, errEmpty
	case err != nil:
		decoded = failingReader{err} // the rows before the damage are still of use
	}
	c.Reader = io.MultiReader(bytes.NewReader(c.head), decoded)
	if bytes.Count(c.head, []byte("\r")) > 1 && bytes.Count(c.head, []byte("\n")) <= 1 {
		c.head = bytes.ReplaceAll(c.head, []byte("\r"), []byte("\n"))
		c.Reader = transform.NewReader(c.Reader, runes.Map(lineFeedForReturn))
	}
	return c, nil
}

func lineFeedForReturn(r rune) rune {
	if r == '\r' {
		return '\n'
	}
	return r
}

func (c *content) Close() error { return c.source.Close() }

// consumed is how many bytes of the file itself have been read.
func (c *content) consumed() int64 { return c.source.count.Load() }

type countingReader struct {
	io.ReadCloser
	count atomic.Int64
}

func (r *countingReader) Read(into []byte) (int, error) {
	n, err := r.ReadCloser.Read(into)
	r.count.Add(int64(n))
	return n, err
}

type failingReader struct{ err error }

func (r failingReader) Read([]byte) (int, error) { return 0, r.err }
