package scan

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"inquest/internal/model"
)

const failure = "starting\nlink to n07 is down\ncannot allocate 64 bytes\nprocess killed (SIGTERM)\n"

func gzipped(text string) string {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, _ = io.WriteString(writer, text) // a buffer takes anything
	_ = writer.Close()
	return packed.String()
}

func utf16(order unicode.Endianness, bom unicode.BOMPolicy) string {
	text, _ := unicode.UTF16(order, bom).NewEncoder().String(failure)
	return text
}

func eachLine(prefix, suffix string) string {
	return prefix + strings.ReplaceAll(strings.TrimSuffix(failure, "\n"), "\n", suffix+"\n"+prefix) + suffix + "\n"
}

func TestEncodingsChangeNothing(t *testing.T) {
	for name, text := range map[string]string{
		"plain":            failure,
		"no last newline":  strings.TrimSuffix(failure, "\n"),
		"CRLF":             eachLine("", "\r"),
		"colours":          strings.ReplaceAll(eachLine("\x1b[1;31m", "\x1b(B\x1b[m"), " ", "\x1b[0m "),
		"window titles":    eachLine("\x1b]0;error: no\a", ""),
		"progress bars":    eachLine(" 10%|█   |\r 20%|██  |\r", "\r 30%|███ |"),
		"mail":             eachLine("> > ", ""),
		"invalid UTF-8":    eachLine("", " \xff\xc3"),
		"NUL bytes":        eachLine("\x00\x00\x00", ""),
		"byte order mark":  "\xef\xbb\xbf" + failure,
		"UTF-16":           utf16(unicode.LittleEndian, unicode.UseBOM),
		"UTF-16BE":         utf16(unicode.BigEndian, unicode.UseBOM),
		"UTF-16, unmarked": utf16(unicode.LittleEndian, unicode.IgnoreBOM),
		"gzip":             gzipped(failure),
		"gzip twice over":  gzipped(failure[:20]) + gzipped(failure[20:]),
		"gzip of UTF-16":   gzipped(utf16(unicode.LittleEndian, unicode.UseBOM)),
	} {
		file := scanText(t, text)
		if got, want := outline(file), "link×1@2 oom×1@3 killed×1@4"; got != want || file.Lines != 4 || file.Size != int64(len(text)) {
			t.Errorf("%s: found %q in %d lines; want %q", name, got, file.Lines, want)
		}
	}
}

func TestPrefixesGiveRankNodeAndTime(t *testing.T) {
	stamp := time.Date(2026, 9, 3, 14, 22, 3, 0, time.UTC)
	for prefix, want := range map[string]model.Match{
		"  12: ":                                 {Rank: "12"},
		"[12] ":                                  {Rank: "12"},
		"[default3]:[rank27]: ":                  {Rank: "27"},
		"[1,3]<stderr>:":                         {Rank: "3"},
		"n01: ":                                  {Node: "n01"},
		"4: [n01:1234] ":                         {Node: "n01", Rank: "4"},
		"[n01:mpi_rank_16]":                      {Node: "n01", Rank: "16"},
		"gpu-7:2231:2610 [6] ":                   {Node: "gpu-7"},
		"(Worker pid=12, ip=10.0.0.1) ":          {},
		"14:22:03.120 ":                          {},
		"Sep  3 14:22:03 ":                       {},
		"[2026-09-03T14:22:03.050] ":             {Time: stamp},
		"2026-09-03 14:22:03,120 ":               {Time: stamp},
		"2026-09-03T16:22:03+02:00 ":             {Time: stamp},
		"Thu Sep  3 14:22:03 2026[1,0]<stdout>:": {Time: stamp, Rank: "0"},
		"[1788445323.118204] [n01:9041 :0]   ":   {Time: stamp, Node: "n01"},
	} {
		want.Peer, want.Line = "n07", model.Line{Number: 1, Text: strings.TrimSpace(prefix + "link to n07 is down")}
		if file := scanText(t, prefix+"link to n07 is down\n"); len(file.Findings) != 1 {
			t.Errorf("%q hid the message", prefix)
		} else if diff := cmp.Diff(want, file.Findings[0].First); diff != "" {
			t.Errorf("%q: %s", prefix, diff)
		}
	}
	for _, prefix := range []string{"python3: ", "mlx5_10: ", "[solver.cpp:212] "} {
		if node := scanText(t, prefix+"cannot allocate 5 bytes").Findings[0].First.Node; node != "" {
			t.Errorf("%q was taken for a node", node)
		}
	}
}

func TestRepeatsAreFolded(t *testing.T) {
	var text strings.Builder
	for i := range 20_000 {
		rank, peer := i%10_000, "n0666"
		if i%10 == 0 {
			peer = "n0001"
		}
		fmt.Fprintf(&text, "%d: [n%04d:77] link to %s is down\n", rank, 1250-rank/8, peer)
	}
	found := scanText(t, text.String()).Findings[0]
	wantPeers := []model.Tally{{Name: "n0666", Count: 18_000}, {Name: "n0001", Count: 2000}}
	if found.Count != 20_000 || found.Ranks != 10_000 || !cmp.Equal(found.Peers, wantPeers) || len(found.Nodes) != maxNames ||
		found.Nodes[0] != (model.Tally{Name: "n1250", Count: 16}) || found.First.Node != "n1250" ||
		found.Last.Number != 20_000 || found.Last.Rank != "9999" {
		t.Errorf("got %+v", found)
	}
}

func TestOnlyOrdinaryOutputIsProgress(t *testing.T) {
	ruler := strings.Repeat("-", helpRulerLength) + "\n"
	for after, want := range map[string]int64{
		steps(3):        3,
		steps(100_000):  100_000,
		"\n====\n   \n": 0,
		"Traceback (most recent call last):\n  File \"a.py\", line 1\n    main()\n" + steps(1):    1,
		"3: [n01:9] [ 0] /lib/libc.so(+0x12ce0)\n#1  0x7f3a in main\n\tat org.A.b(A.java:1)\n":    0,
		"Image              PC\nmodel.exe          00000000051A20BB  Unknown\n":                   0,
		ruler + "Primary job terminated normally, but\nthis is a help text.\n" + ruler + steps(2): 2,
		" 10%|█   |\r 20%|██  |\r 30%|███ |\r":                                                    0,
	} {
		if got := scanText(t, "link to n07 is down\n"+after).Findings[0].First.Progress; got != want {
			t.Errorf("%.80q counts as %d lines; want %d", after, got, want)
		}
	}
}

func TestNotableLines(t *testing.T) {
	var text strings.Builder
	text.WriteString("FATAL the mesh is tangled\n")
	for i := range 50 {
		fmt.Fprintf(&text, "rank %d could not reach tile %d\nrelative error: 1.5e-%d\n", i, 7*i, i)
	}
	text.WriteString("12 passed, 0 failed\n")
	var got []string
	for _, line := range scanText(t, strings.ReplaceAll(text.String(), "error:", "error =")).Notable {
		got = append(got, line.Text)
	}
	if diff := cmp.Diff([]string{"FATAL the mesh is tangled", "rank 49 could not reach tile 343"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestQuotesLoseSecretsAndEscapes(t *testing.T) {
	match := scanText(t, "\x1b[2Jlogin refused for \u202ehttps://al:hunter2@db \x08password=hunter3\n").Findings[0].First
	if want := "login refused for \ufffdhttps://al:[redacted]@db \ufffdpassword=[redacted]"; match.Text != want || match.Detail != "[redacted]" {
		t.Errorf("got %q with detail %q", match.Text, match.Detail)
	}
}

func TestAMessageIsFoundAnywhereInALongLine(t *testing.T) {
	const message = " cannot allocate 123456 bytes "
	for _, edge := range []int{0, maxLine - overlap, maxLine, chunkSize - maxLine, chunkSize - overlap, chunkSize, 2*chunkSize - overlap} {
		for _, before := range []string{"", "link to n07 is down\n"} { // which has every line looked at
			for at := max(0, edge-len(before)-len(message)); at <= edge; at += 7 {
				file := scanText(t, before+strings.Repeat("y", at)+message+strings.Repeat("z", 2*maxLine))
				last := file.Findings[len(file.Findings)-1].First
				if last.Bytes != "123456" || !strings.Contains(last.Text, strings.TrimSpace(message)) || len(last.Text) > maxQuote+10 || last.Number != file.Lines {
					t.Fatalf("at %d: got %+v", at, last)
				}
			}
		}
	}
}

type endless string

func (e endless) Read(buffer []byte) (n int, _ error) {
	for n < len(buffer) {
		n += copy(buffer[n:], e)
	}
	return n, nil
}

func TestMemoryDoesNotGrowWithALine(t *testing.T) {
	const size = 16 << 20
	catalogue := must(t, loadFixtures)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	file, err := catalogue.Scan(io.LimitReader(endless("cannot allocate 1 bytes "+strings.Repeat("z", 4072)), size), Options{})
	runtime.ReadMemStats(&after)
	if allocated := after.TotalAlloc - before.TotalAlloc; err != nil || file.Lines != 1 || allocated > size/4 {
		t.Errorf("%d lines took %d bytes, %v", file.Lines, allocated, err)
	}
}

func TestDamagedAndUnknownCompression(t *testing.T) {
	packed := gzipped(failure + steps(10))
	file, err := must(t, loadFixtures).Scan(strings.NewReader(packed[:len(packed)-6]), Options{})
	if !errors.Is(err, io.ErrUnexpectedEOF) || len(file.Findings) != 3 {
		t.Errorf("a cut file gave %q, %v", outline(file), err)
	}
	if _, err := must(t, loadFixtures).Scan(strings.NewReader("\xfd7zXZ\x00..."), Options{}); err == nil || !strings.Contains(err.Error(), "xzcat") {
		t.Errorf("xz gave %v", err)
	}
}

func FuzzScan(f *testing.F) {
	f.Add(failure + requeuedAt("10:00:00") + spooledReport("7", "10:00:00") + "\x1b]0;\r\x1b[")
	f.Fuzz(func(t *testing.T, text string) {
		file, _ := must(t, loadFixtures).Scan(strings.NewReader(text), Options{})
		for _, finding := range file.Findings {
			if quoted := finding.First.Text; strings.ContainsAny(quoted, "\x00\x1b\r\n") || quoted != strings.ToValidUTF8(quoted, "") {
				t.Errorf("quoted %q", quoted)
			}
		}
	})
}
