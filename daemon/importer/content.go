package importer

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"sync/atomic"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
)

// headSize is how much of a file its format is told from.
const headSize = 1 << 20

// errNoExport marks a file that is something else altogether.
var errNoExport = errors.New("not an export")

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
	text := bufio.NewReader(c.source)
	if begins(text, "\x1f\x8b") {
		unzipped, err := gzip.NewReader(text)
		if err != nil {
			return nil, fmt.Errorf("the gzip file is damaged: %w", err)
		}
		text = bufio.NewReader(gzipErrors{unzipped})
	}
	if err := refuseBinary(text); err != nil {
		return nil, err
	}
	decoded := decode(text)
	var head bytes.Buffer
	_, err := io.CopyN(&head, decoded, headSize)
	c.head = head.Bytes()
	switch {
	case err != nil && !errors.Is(err, io.EOF) && len(c.head) == 0:
		return nil, err
	case len(bytes.TrimSpace(c.head)) == 0:
		return nil, noExport("it is empty")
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

func begins(text *bufio.Reader, magic string) bool {
	start, _ := text.Peek(len(magic)) // a shorter file does not begin with it
	return string(start) == magic
}

// refuseBinary names the files that people bring by mistake.
func refuseBinary(text *bufio.Reader) error {
	const tarMagicAt = 257
	start, _ := text.Peek(tarMagicAt + len("ustar"))
	switch {
	case len(start) > tarMagicAt && string(start[tarMagicAt:]) == "ustar":
		return noExport("it is a tar archive; unpack it, and import the folder")
	case begins(text, "PK\x03\x04"), begins(text, "\xd0\xcf\x11\xe0"):
		return noExport("it is a zip archive or a workbook; unpack it, or save it as CSV")
	case begins(text, "\xfd7zXZ"), begins(text, "\x28\xb5\x2f\xfd"), begins(text, "BZh"):
		return noExport("it is compressed, but not with gzip; decompress it, or pipe it into `inquest import -`")
	default:
		return nil
	}
}

// decode follows a byte order mark, and knows UTF-16 without one by the zero in each ASCII character.
func decode(text *bufio.Reader) io.Reader {
	start, _ := text.Peek(4)
	switch {
	case begins(text, "\xef\xbb\xbf"):
		_, _ = text.Discard(3) // they were peeked
		return text
	case begins(text, "\xff\xfe"), len(start) == 4 && start[0] != 0 && start[1] == 0 && start[3] == 0:
		return transform.NewReader(text, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewDecoder())
	case begins(text, "\xfe\xff"), len(start) == 4 && start[1] != 0 && start[0] == 0 && start[2] == 0:
		return transform.NewReader(text, unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewDecoder())
	default:
		return text
	}
}

type countingReader struct {
	io.ReadCloser
	count atomic.Int64
}

func (r *countingReader) Read(into []byte) (int, error) {
	n, err := r.ReadCloser.Read(into)
	r.count.Add(int64(n))
	return n, err
}

// gzipErrors says whose the errors of decompression are: "unexpected EOF" alone tells the user nothing.
type gzipErrors struct{ io.Reader }

func (r gzipErrors) Read(into []byte) (int, error) {
	n, err := r.Reader.Read(into)
	if err != nil && !errors.Is(err, io.EOF) {
		err = fmt.Errorf("the gzip file is cut short or damaged: %w", err)
	}
	return n, err
}

type failingReader struct{ err error }

func (r failingReader) Read([]byte) (int, error) { return 0, r.err }
