// Package textfile turns the bytes of a file that a user brings into text.
package textfile

import (
	"bufio"
	"compress/bzip2"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"github.com/gabriel-vasile/mimetype"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// HeadSize is how many of a file's first bytes tell its type.
const HeadSize = 512

// PackedError tells how to unpack a file that Open cannot.
type PackedError string

func (e PackedError) Error() string { return string(e) }

// unpackWith says how to get the text out of each type that Open refuses.
var unpackWith = map[string]PackedError{
	"application/x-xz":          "it is compressed with xz; use xzcat",
	"application/zstd":          "it is compressed with zstd; use zstdcat",
	"application/x-tar":         "it is a tar archive; unpack it",
	"application/zip":           "it is a zip archive or a workbook; unpack it, or save it as CSV",
	"application/x-ole-storage": "it is a workbook; save it as CSV",
}

const gzipType, bzip2Type = "application/gzip", "application/x-bzip2"

// typeOf returns a file's most general type, such as zip for a workbook.
func typeOf(head []byte) string {
	kind := mimetype.Detect(head)
	for kind.Parent() != nil && kind.Parent().Parent() != nil {
		kind = kind.Parent()
	}
	return kind.String()
}

// IsPacked reports whether a file that begins with head cannot be read from the middle.
func IsPacked(head []byte) bool {
	kind := typeOf(head)
	return kind == gzipType || kind == bzip2Type || unpackWith[kind] != ""
}

// Open returns the text of a file that may be compressed with gzip or bzip2. It follows a byte order mark.
func Open(file io.Reader) (io.Reader, error) { return open(file, true) }

func open(file io.Reader, mayUnpack bool) (io.Reader, error) {
	input := bufio.NewReader(file)
	head, err := input.Peek(HeadSize)
	if err != nil && !errors.Is(err, io.EOF) && len(head) == 0 { // after some text, the next read fails again
		return nil, err
	}
	switch kind := typeOf(head); {
	case kind == gzipType && mayUnpack:
		unpacked, err := gzip.NewReader(input)
		if err != nil {
			return nil, damaged(err)
		}
		return open(unpacker{unpacked}, false)
	case kind == bzip2Type && mayUnpack:
		return open(unpacker{bzip2.NewReader(input)}, false)
	case unpackWith[kind] != "":
		return nil, unpackWith[kind]
	case len(head) == 0 || head[0] < utf8.RuneSelf: // no mark begins so, and the decoder would copy every byte twice
		return input, nil
	default:
		return transform.NewReader(input, unicode.BOMOverride(transform.Nop)), nil
	}
}

// unpacker explains the errors of decompression: "unexpected EOF" alone tells the user nothing.
type unpacker struct{ io.Reader }

func (r unpacker) Read(into []byte) (int, error) {
	n, err := r.Reader.Read(into)
	if err != nil && !errors.Is(err, io.EOF) {
		err = damaged(err)
	}
	return n, err
}

func damaged(err error) error {
	return fmt.Errorf("the compressed file is cut short or damaged: %w", err)
}
