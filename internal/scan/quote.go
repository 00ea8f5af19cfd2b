package scan

import (
	"strconv"
	"strings"
	"time"

	"inquest/internal/model"
	"inquest/internal/safetext"
)

const (
	// maxQuote is the most that is quoted of one line, and maxCapture of one capture.
	maxQuote   = 600
	maxCapture = 250
	// quoteLead is how much of a long line is kept before its match.
	quoteLead = 150
)

// quoter turns the lines that one part has saved into matches.
type quoter struct {
	lineMatcher *lineMatcher
	start, end  place
	zone        *time.Location
}

func (q *quoter) match(saved *savedLine) model.Match {
	match := newMatch(saved.text, &saved.claim, q.zone)
	match.Number, match.Offset, match.Progress = saved.number, saved.offset, max(0, q.end.work-saved.work)
	if !saved.window.filled {
		return match
	}
	for _, n := range q.context(saved) {
		text := excerpt(safetext.Redact(string(n.text)), 0)
		match.Context = append(match.Context, model.ContextLine{Distance: n.distance, Text: text})
	}
	return match
}

// newMatch quotes a line and its captures, without their secrets.
func newMatch(line []byte, c *claim, zone *time.Location) model.Match {
	secrets := safetext.FindSecrets(string(line))
	text := func(name capture) string {
		return safetext.Printable(shorten(secrets.Part(int(c.found[name].start), int(c.found[name].end)), maxCapture))
	}
	return model.Match{
		Line: model.Line{Text: excerpt(secrets.Part(0, len(line)), len(secrets.Part(0, c.start)))},
		Time: parseTime(string(c.found[captureTime].of(line)), zone),
		Node: text(captureNode), Peer: text(capturePeer), Rank: text(captureRank), Device: text(captureDevice),
		Bytes: text(captureBytes), Limit: text(captureLimit), Job: text(captureJob), Detail: text(captureDetail),
		Exit: text(captureExit),
	}
}

// excerpt returns the part of a line around its match, which begins at start.
func excerpt(line string, start int) string {
	if from := min(start-quoteLead, len(line)-maxQuote); from > 0 {
		line = "…" + strings.ToValidUTF8(line[from:], "")
	}
	return strings.TrimSpace(safetext.Printable(shorten(line, maxQuote+len("…"))))
}

func shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}

// parseTime returns the zero time for a stamp that gives no whole date.
func parseTime(stamp string, zone *time.Location) time.Time {
	if stamp == "" {
		return time.Time{}
	}
	const unixDigits = 10
	if whole, _, _ := strings.Cut(stamp, "."); len(whole) == unixDigits {
		if seconds, err := strconv.ParseInt(whole, 10, 64); err == nil {
			return model.PlausibleOrZero(time.Unix(seconds, 0).UTC())
		}
	}
	for _, layout := range [...]string{
		"2006-01-02T15:04:05", time.DateTime, time.ANSIC, "2006/01/02 15:04:05", time.RFC3339,
		"2006-01-02 15:04:05Z07:00", "2006-01-02T15:04:05-0700", "2006-01-02 15:04:05-0700", time.UnixDate,
	} {
		if t, err := time.ParseInLocation(layout, stamp, zone); err == nil {
			return model.PlausibleOrZero(t.UTC().Truncate(time.Second))
		}
	}
	return time.Time{}
}
