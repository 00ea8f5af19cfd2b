package textfile_test

import (
	"bytes"
	"io"
	"testing"

	"inquest/internal/textfile"
)

func FuzzOpen(f *testing.F) {
	for _, seed := range []string{"a|b\n", "\xff\xfea\x00", "\x1f\x8b\x08\x00\x00\x00\x00\x00\x00\xffKL\xe4\x02\x00", "BZh91AY&SY", "PK\x03\x04"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		text, err := textfile.Open(bytes.NewReader(file))
		if err != nil {
			return
		}
		got, _ := io.ReadAll(io.LimitReader(text, 1<<20)) // a damaged file may fail at any point
		ascii := !bytes.ContainsFunc(file, func(r rune) bool { return r > '~' || r < ' ' && r != '\n' })
		if ascii && !textfile.IsPacked(file) && !bytes.Equal(got, file) {
			t.Errorf("plain text %q became %q", file, got)
		}
	})
}
