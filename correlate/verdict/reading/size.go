package reading

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/dustin/go-humanize"

	"inquest/internal/model"
)

const (
	// absurdSize is more than any node's memory or address space holds.
	absurdSize = 1 << 50
	// headroom is how much more than its peak a job should ask for.
	headroom = 1.25
)

// parseSize reads "-12", "1,024 bytes" or "2.5 GiB". Schedulers and runtimes
// mean powers of two whichever way they spell the unit.
func parseSize(text string) (float64, bool) {
	text = strings.ReplaceAll(text, ",", "")
	number := strings.TrimRightFunc(text, unicode.IsLetter)
	value, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	if err != nil || math.IsNaN(value) {
		return 0, false
	}
	if unit := strings.ToUpper(text[len(number):]); unit != "" {
		value = math.Ldexp(value, 10*(strings.IndexByte("KMGTPEZ", unit[0])+1))
	}
	return value, true
}

func isAbsurd(text string) bool {
	size, ok := parseSize(text)
	return ok && (size < 0 || size >= absurdSize)
}

func plausibleSize(text string) int64 {
	if size, ok := parseSize(text); ok && !isAbsurd(text) {
		return int64(size)
	}
	return 0
}

func isAllocationFailure(cause model.Cause) bool {
	return cause == model.CauseMemoryExhausted || cause == model.CauseGPUMemory
}

// memory returns the figures that the messages about a lack of memory give.
func (a *assessment) memory(best *candidate) (bytes, limit int64) {
	if best.cause != model.CauseMemoryLimit && !isAllocationFailure(best.cause) {
		return 0, 0
	}
	for _, c := range a.agreeing(best) {
		if bytes == 0 {
			bytes = plausibleSize(c.match.Bytes)
		}
		if limit == 0 {
			limit = plausibleSize(c.match.Limit)
		}
	}
	return bytes, limit
}

func memoryFigures(r model.Reading) string {
	switch {
	case r.Bytes == 0:
		return ""
	case r.Cause != model.CauseMemoryLimit:
		return "; it asked for " + formatSize(r.Bytes)
	case r.Limit == 0:
		return "; it reached " + formatSize(r.Bytes)
	default:
		return fmt.Sprintf("; it reached %s against a limit of %s", formatSize(r.Bytes), formatSize(r.Limit))
	}
}

func memoryAdvice(r model.Reading) []model.Advice {
	peak := max(r.Bytes, r.Limit)
	if r.Cause != model.CauseMemoryLimit || peak == 0 {
		return []model.Advice{}
	}
	request := formatSize(int64(headroom * float64(peak)))
	return []model.Advice{{Text: "Ask for at least " + request + ". It was killed while growing, so it may need more."}}
}

func formatSize(bytes int64) string { return humanize.IBytes(uint64(max(bytes, 0))) }
