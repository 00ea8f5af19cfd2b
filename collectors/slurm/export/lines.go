package export

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"regexp"
	"strings"

	"inquest/collectors/slurm/parse"
)

// line is one line of a file, without its ending.
type line struct {
	number  int64
	text    string
	tooLong bool // and text is empty
}

// lineReader reads lines, and can look one ahead.
type lineReader struct {
	source *bufio.Reader
	number int64
	ahead  line
	peeked bool
	err    error // io.EOF at the end
}

func newLineReader(text io.Reader) *lineReader {
	return &lineReader{source: bufio.NewReaderSize(text, 256<<10)}
}

func (r *lineReader) peek() (line, bool) {
	if !r.peeked && r.err == nil {
		r.ahead, r.peeked = r.read()
	}
	return r.ahead, r.peeked
}

func (r *lineReader) next() (line, bool) {
	next, ok := r.peek()
	r.peeked = false
	return next, ok
}

func (r *lineReader) read() (line, bool) {
	r.number++
	read := line{number: r.number}
	text, err := r.source.ReadSlice('\n')
	if errors.Is(err, bufio.ErrBufferFull) {
		text = bytes.Clone(text)
	}
	for errors.Is(err, bufio.ErrBufferFull) {
		var more []byte
		more, err = r.source.ReadSlice('\n')
		if read.tooLong = read.tooLong || len(text)+len(more) > parse.MaxLine; !read.tooLong {
			text = append(text, more...)
		}
	}
	r.err = err
	if !read.tooLong {
		read.text = plain(string(text))
	}
	// What precedes a failure, such as a cut in a gzip stream, is only part of a line.
	return read, err == nil || errors.Is(err, io.EOF) && len(text) > 0
}

var colour = regexp.MustCompile("\x1b\\[[0-9;]*[mK]")

// plain removes a line's ending, and the colours of a terminal or of grep.
func plain(text string) string {
	if strings.IndexByte(text, '\x1b') >= 0 {
		text = colour.ReplaceAllString(text, "")
	}
	return strings.TrimRight(text, "\r\n")
}

// failure returns what ended the reading, unless the file did.
func (r *lineReader) failure() error {
	if errors.Is(r.err, io.EOF) {
		return nil
	}
	return r.err
}

// headLines returns the first whole lines of a file's head.
func headLines(head []byte) []string {
	const most = 500
	lines := strings.SplitN(string(head), "\n", most+1)
	if len(lines) > most || len(head) >= 1<<20 {
		lines = lines[:len(lines)-1]
	}
	for i := range lines {
		lines[i] = plain(lines[i])
	}
	return lines
}

var (
	prompt = regexp.MustCompile(`^(\(\S+\) )?(\[[^\]]+\] ?|[\w.-]+@[\w.-]+:\S* ?)?[$#%>]( |$)`)
	rule   = regexp.MustCompile(`^[ \t|+:=]*---[-\s|+:=,;]*$`)
)

// isFiller reports whether a line holds no data: a shell's prompt, a rule, a code fence, or empty cells.
func isFiller(text string) bool {
	return strings.Trim(text, " \t,;|\"\u00a0`>") == "" || prompt.MatchString(text) || rule.MatchString(text)
}
