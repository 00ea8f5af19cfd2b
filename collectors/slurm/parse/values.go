// Package parse reads the text that Slurm's commands print, whether a moment
// ago or into a file, and makes records of it.
package parse

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"inquest/collectors/slurm/record"
	"inquest/internal/hostlist"
	"inquest/internal/model"
)

// ErrCut marks a value that was too wide for its column, so that Slurm ended it with a "+".
var ErrCut = errors.New(`was cut short with "+"`)

func invalid(text, want string) error {
	if strings.HasSuffix(text, "+") {
		return fmt.Errorf("%.40q %w", text, ErrCut)
	}
	return fmt.Errorf("%.40q is not %s", text, want)
}

// absent reports whether text is one of Slurm's ways to print no value, or a spreadsheet's.
func absent(text string) bool {
	switch text {
	case "", "(null)", "N/A", "n/a", "None", "NONE", "none", "Unknown", "UNKNOWN", "unknown", "(unknown)", "NA", "NULL", "null", "NaN", "nan":
		return true
	default:
		return false
	}
}

func number(text string) (int64, error) {
	if absent(text) {
		return 0, nil
	}
	n, err := strconv.ParseUint(strings.TrimSuffix(text, ".0"), 10, 32)
	if err != nil {
		return 0, invalid(text, "a whole number")
	}
	return int64(n), nil
}

// scaled reads a number whose suffix is a power of 1024, or which is in units of bare.
func scaled(text string, bare int64) (int64, error) {
	if absent(text) {
		return 0, nil
	}
	digits, unit := text, bare
	if power := strings.IndexByte("KMGTP", text[len(text)-1]&^0x20); power >= 0 {
		digits, unit = text[:len(text)-1], 1<<(10*(power+1))
	}
	value, err := strconv.ParseFloat(digits, 64)
	if value *= float64(unit); err != nil || !(value >= 0 && value < 1<<60) {
		return 0, invalid(text, "a size")
	}
	return int64(math.Round(value)), nil
}

// count reads a number of CPUs or nodes, which sacct may print as "1.50K".
func count(text string) (int, error) {
	n, err := scaled(text, 1)
	if err != nil || n > math.MaxInt32 {
		return 0, invalid(text, "a count")
	}
	return int(n), nil
}

const mebibyte = 1 << 20

func memoryRequest(text string) (request record.MemoryRequest, err error) {
	if absent(text) || strings.HasSuffix(text, "?") { // "16?" is how some releases print none
		return request, nil
	}
	text, request.PerCPU = strings.CutSuffix(text, "c")
	text, request.PerNode = strings.CutSuffix(text, "n")
	request.Bytes, err = scaled(text, mebibyte)
	return request, err
}

// duration reads [D-]HH:MM:SS or MM:SS. A limit that is no number is 0.
func duration(text string) (time.Duration, error) {
	if noLimit(text) {
		return 0, nil
	}
	days, clock, hasDays := strings.Cut(text, "-")
	if !hasDays {
		days, clock = "0", text
	}
	wholeDays, err := strconv.ParseUint(days, 10, 16)
	seconds, parts := uint64(0), 0
	for part := range strings.SplitSeq(clock, ":") {
		n, partErr := strconv.ParseUint(part, 10, 16)
		seconds, parts, err = seconds*60+n, parts+1, errors.Join(err, partErr)
	}
	if err != nil || parts != 3 && (hasDays || parts != 2) {
		return 0, invalid(text, "a length of time")
	}
	return time.Duration(wholeDays*86400+seconds) * time.Second, nil
}

func rawDuration(text string, unit time.Duration) (time.Duration, error) {
	if noLimit(text) {
		return 0, nil
	}
	n, err := number(text)
	if n > math.MaxInt64/int64(unit) { // "no value" and "infinite"
		return 0, nil
	}
	return time.Duration(n) * unit, err
}

func noLimit(text string) bool {
	if absent(text) {
		return true
	}
	if text[0] <= '9' {
		return false
	}
	word := strings.ToUpper(text)
	return word == "UNLIMITED" || word == "INVALID" || word == "NOT_SET" || strings.HasPrefix(word, "PARTITION")
}

// exitStatus reads "code:signal".
func exitStatus(text string) (model.Exit, error) {
	if absent(text) {
		return model.Exit{}, nil
	}
	codeText, signalText, _ := strings.Cut(text, ":")
	// A spreadsheet takes 1:0 for a time of day, and writes it back as 01:00:00.
	signalText = strings.TrimSuffix(signalText, ":00")
	code, codeErr := strconv.ParseUint(codeText, 10, 8)
	signal, signalErr := strconv.ParseUint(signalText, 10, 7)
	if codeErr != nil || signalErr != nil || code != 0 && signal != 0 {
		return model.Exit{}, invalid(text, "an exit status such as 1:0")
	}
	return model.Exit{Known: true, Code: int(code), Signal: int(signal)}, nil
}

// nodeList checks a hostlist.
func nodeList(text string) (string, error) {
	switch {
	case absent(text):
		return "", nil
	case strings.EqualFold(text, record.NoNodes), strings.HasPrefix(text, "None") && strings.HasSuffix(text, "+"):
		return record.NoNodes, nil
	case strings.HasSuffix(text, "+"):
		return "", invalid(text, "")
	case strings.ContainsAny(text, " \n"):
		return "", invalid(text, "a node list")
	}
	if _, err := hostlist.Count(text); err != nil {
		return "", err
	}
	return text, nil
}

// resources reads "cpu=4,mem=8G,gres/gpu=2".
func resources(text string) (record.TRES, error) {
	if absent(text) {
		return record.TRES{}, nil
	}
	var list ResourceList
	for item := range strings.SplitSeq(text, ",") {
		name, value, found := strings.Cut(item, "=")
		unit := int64(1)
		if name == "mem" {
			unit = mebibyte
		}
		amount, err := scaled(value, unit)
		if !found || strings.HasSuffix(value, "+") || err != nil && (name == "mem" || name == "cpu") {
			return record.TRES{}, invalid(text, "a list of resources")
		}
		list.Add(name, amount)
	}
	return list.Total(), nil
}

// ResourceList sums up a list of trackable resources.
type ResourceList struct {
	tres      record.TRES
	typedGPUs int
}

// Add takes one item, such as "gres/gpu:a100". Memory is in bytes.
func (l *ResourceList) Add(name string, amount int64) {
	switch {
	case amount < 0:
	case name == "mem":
		l.tres.Memory = amount
	case amount > math.MaxInt32:
	case name == "cpu":
		l.tres.CPUs = int(amount)
	case name == "billing":
		l.tres.Billing = int(amount)
	case name == "node":
		l.tres.Nodes = int(amount)
	case name == "gres/gpu":
		l.tres.GPUs = int(amount)
	case strings.HasPrefix(name, "gres/gpu:"):
		l.typedGPUs += int(amount)
	}
}

// Total returns the sums. A site may count the same GPUs with and without their type.
func (l *ResourceList) Total() record.TRES {
	total := l.tres
	total.GPUs = max(total.GPUs, l.typedGPUs)
	return total
}
