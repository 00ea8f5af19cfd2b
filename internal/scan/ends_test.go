package scan

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"inquest/internal/model"
)

// filler is about size bytes of ordinary output, in long lines to be quick.
func filler(size int) string {
	line := strings.Repeat("z", 999) + "\n"
	return strings.Repeat(line, size/len(line))
}

func scanExtent(t *testing.T, text string, extent Extent, run *Run) Result {
	t.Helper()
	result, err := must(t, loadFixtures).ScanExtent(strings.NewReader(text), extent, Options{Run: run})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestALargeFileIsReadAtItsEnds(t *testing.T) {
	const budget, login = 1 << 20, "login refused for a=b\n"
	text := login + filler(budget) + noMemory + filler(budget) + linkDown
	size := int64(len(text))
	for name, test := range map[string]struct {
		budget  int64
		run     *Run
		want    string
		skipped int64
	}{
		"no budget":                 {0, nil, "login×1@1 oom×1@1050 link×1@2099", 0},
		"within it":                 {size, nil, "login×1@1 oom×1@1050 link×1@2099", 0},
		"over it":                   {budget, nil, "login×1@1 link×1@0", size - budget},
		"the head may be another's": {budget, &Run{Requeued: true}, "oom×1@0 link×1@0", size - budget},
	} {
		result := scanExtent(t, text, Extent{To: size, Budget: test.budget}, test.run)
		if got := outline(result.OutputFile); got != test.want || result.Skipped != test.skipped || result.Size != size {
			t.Errorf("%s: found %q and skipped %d; want %q and %d", name, got, result.Skipped, test.want, test.skipped)
		}
	}
}

func TestReadingGoesBackUntilItIsPastTheAftermath(t *testing.T) {
	const budget = 64 << 20
	quiet := filler(firstTail + 2*headSize)
	short := quiet + linkDown + sigterm
	if result := scanExtent(t, short, Extent{To: int64(len(short)), Budget: budget}, nil); result.BytesRead != headSize+firstTail {
		t.Errorf("read %d bytes, though the cause was near the end", result.BytesRead)
	}
	long := filler(2*headSize) + linkDown + quiet + sigterm
	if result := scanExtent(t, long, Extent{To: int64(len(long)), Budget: budget}, nil); result.Skipped > 0 || len(result.Findings) != 2 {
		t.Errorf("stopped at the aftermath: %s", outline(result.OutputFile))
	}
}

func TestACompressedFileStopsAtTheBudget(t *testing.T) {
	text := gzipped(linkDown + filler(1<<20) + noMemory)
	result := scanExtent(t, text, Extent{To: int64(len(text)), Budget: 1 << 18}, nil)
	if got := outline(result.OutputFile); got != "link×1@1" || result.Skipped == 0 {
		t.Errorf("found %q and skipped %d", got, result.Skipped)
	}
}

func TestAppendedScansEqualOne(t *testing.T) {
	pieces := []string{"1: n01: " + linkDown + "FATAL odd\n" + steps(3), "", steps(2) + "1: n02: " + linkDown + noMemory, "1: n02: " + linkDown + steps(1)}
	text := strings.Join(pieces, "")
	var joined model.OutputFile
	var extent Extent
	for _, piece := range pieces {
		extent.To += int64(len(piece))
		result := scanExtent(t, text, extent, nil)
		joined, extent.From, extent.LinesBefore = Append(joined, result.OutputFile), extent.To, result.LastLine
	}
	if diff := cmp.Diff(scanText(t, text), joined); diff != "" {
		t.Error(diff)
	}
}
