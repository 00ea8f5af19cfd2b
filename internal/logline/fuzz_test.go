package logline_test

import (
	"bytes"
	"testing"

	"inquest/internal/logline"
)

func FuzzParse(f *testing.F) {
	f.Add([]byte("Sep  3 12:00:00 n01 kernel: [12.5] Out of memory\n                                   a further line"))
	f.Add([]byte("<3>1 2026-09-03T12:00:00Z n01 slurmd 7 - [a b=\"c\"] error: x\n[2026-09-03T12:00:00.123] error: y"))
	f.Add([]byte(`{"__REALTIME_TIMESTAMP":"1788436800000000","_HOSTNAME":"n01","MESSAGE":[104,105]}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		var parser logline.Parser
		for line := range bytes.SplitSeq(text, []byte("\n")) {
			if entry, ok := parser.Parse(bytes.Clone(line)); ok && entry.Repeats < 1 {
				t.Errorf("%q stands for %d lines", line, entry.Repeats)
			}
		}
	})
}
