package textfile

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"strings"
	"testing"
)

const text = "JobID|State\n1|FAILED\n"

func gzipped(content string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = io.WriteString(w, content)
	_ = w.Close()
	return packed.String()
}

func read(content string) (string, error) {
	r, err := Open(strings.NewReader(content))
	if err != nil {
		return "", err
	}
	got, err := io.ReadAll(r)
	return string(got), err
}

func TestOpenGivesTheText(t *testing.T) {
	utf16 := "\xff\xfe" + strings.Join(strings.Split(text, ""), "\x00") + "\x00"
	for name, content := range map[string]string{
		"plain": text, "marked": "\ufeff" + text, "UTF-16": utf16, "gzip": gzipped(text), "gzip of UTF-16": gzipped(utf16),
	} {
		if got, err := read(content); got != text || err != nil {
			t.Errorf("%s gave %q, %v", name, got, err)
		}
	}
}

func TestTheTextBeforeACutIsKept(t *testing.T) {
	packed := gzipped(text)
	if got, err := read(packed[:len(packed)-6]); got != text || !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestArchivesAreRefusedByName(t *testing.T) {
	var tarred, workbook bytes.Buffer
	_ = tar.NewWriter(&tarred).WriteHeader(&tar.Header{Name: "jobs.txt"})
	w := zip.NewWriter(&workbook)
	_, _ = w.Create("[Content_Types].xml")
	_, _ = w.Create("xl/workbook.xml")
	_ = w.Close()
	for content, want := range map[string]string{
		gzipped(tarred.String()): "tar archive", workbook.String(): "save it as CSV", "\xfd7zXZ\x00...": "xzcat", "\x28\xb5\x2f\xfd....": "zstdcat",
	} {
		if _, err := read(content); err == nil || !strings.Contains(err.Error(), want) || !IsPacked([]byte(content)) {
			t.Errorf("got %v; want %q", err, want)
		}
	}
}
