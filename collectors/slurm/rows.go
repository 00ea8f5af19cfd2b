package slurm

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"strings"

	"inquest/collectors/slurm/parse"
)

// eachRow reads rows of width fields, each field followed by the delimiter and
// each row by a line break. Fields may hold line breaks too.
func eachRow(text io.Reader, delimiter string, width int, skip func(error), handle func(fields []string) error) error {
	scanner := bufio.NewScanner(text)
	scanner.Buffer(make([]byte, 64<<10), parse.MaxLine)
	scanner.Split(splitAfter([]byte(delimiter + "\n")))
	fields := make([]string, 0, width)
	pending := ""
	drop := func() {
		if strings.TrimSpace(pending) != "" {
			skip(fmt.Errorf("a row has %d fields instead of %d: %.60q",
				strings.Count(pending, delimiter), width, strings.ReplaceAll(pending, delimiter, "|")))
		}
		pending = ""
	}
	for scanner.Scan() {
		piece := scanner.Text()
		if pending == "" { // nearly every piece is a whole row, and a large queue has 200,000
			if fields = cutFields(fields[:0], piece, delimiter); len(fields) == width && !strings.Contains(fields[0], "\n") {
				if err := handle(fields); err != nil {
					return err
				}
				continue
			}
		}
		if strings.Count(pending, delimiter)+strings.Count(piece, delimiter) > width {
			drop()
		}
		// A piece is a whole row, unless a field begins with a line break.
		if pending += piece; strings.Count(pending, delimiter) != width {
			continue
		}
		fields = cutFields(fields[:0], pending, delimiter)
		// Whole lines before the first field are no part of the row: a wrapper's banner, say.
		if last := strings.LastIndexByte(fields[0], '\n'); last >= 0 {
			skip(fmt.Errorf("%.60q is not a row", fields[0][:last]))
			fields[0] = fields[0][last+1:]
		}
		if err := handle(fields); err != nil {
			return err
		}
		pending = ""
	}
	drop()
	return scanner.Err()
}

// cutFields appends each field that a delimiter follows.
func cutFields(fields []string, row, delimiter string) []string {
	for {
		field, rest, found := strings.Cut(row, delimiter)
		if !found {
			return fields
		}
		fields, row = append(fields, field), rest
	}
}

func splitAfter(end []byte) bufio.SplitFunc {
	return func(data []byte, atEOF bool) (int, []byte, error) {
		if at := bytes.Index(data, end); at >= 0 {
			return at + len(end), data[:at+len(end)], nil
		}
		if atEOF && len(data) > 0 {
			return len(data), data, nil
		}
		return 0, nil, nil
	}
}
