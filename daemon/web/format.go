package web

import (
	"fmt"
	"html/template"
	"math"
	"path"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"inquest/daemon/access"
	"inquest/internal/hostlist"
	"inquest/internal/human"
	"inquest/internal/model"
	"inquest/internal/render"
)

// functions are what templates may call. None returns markup: all text is escaped where it is used.
func (s *site) functions() template.FuncMap {
	return template.FuncMap{
		"to": s.to, "toAttempt": s.toAttempt, "toJob": s.toJob, "toIncident": s.toIncident, "toNode": s.toNode, "static": s.staticLink,

		"minute": s.minute,
		"second": func(t time.Time) string { return s.spell(t, "Jan 2 15:04:05") },
		"full":   func(t time.Time) string { return t.In(s.Zone).Format("2006-01-02 15:04:05 MST") },
		"iso":    iso,
		"zone":   func(t time.Time) string { return t.In(s.Zone).Format("MST") },
		"ago":    func(t time.Time) string { return human.Duration(s.Service.Now().Sub(t)) + " ago" },
		"span":   func(from, to time.Time) string { return human.Duration(to.Sub(from)) },

		"duration": human.Duration, "bytes": human.Bytes, "count": human.Count, "number": number, "hours": hours,
		"percent": func(share float64) string { return fmt.Sprintf("%.0f%%", 100*share) },

		"cause": causeName, "blame": render.Blame, "cut": render.Cut, "base": path.Base, "capital": capital, "sentence": sentence,
		"delayTitle": render.DelayTitle, "holding": render.Holding, "outlook": func(d *model.Delay) string { return render.Outlook(d, s.Zone) },
		"incidentTitle": incidentTitle, "drainLine": func(drain model.Drain) string { return render.DrainLine(&drain) },
		"noun":      func(n int, singular string) string { return english.PluralWord(n, singular, "") },
		"nodeCount": func(list string) int { return len(hostlist.Names(list)) },
		"spaced":    func(source model.EvidenceSource) string { return strings.ReplaceAll(string(source), "-", " ") },
		"isAdmin":   func(caller access.Caller) bool { return caller.Role == access.Admin },
		"done":      actionDone,
		"causes": func() []model.Cause {
			return slices.DeleteFunc(model.Causes(), func(c model.Cause) bool { return c == model.CauseBlocked }) // no job ends so
		},
		"blames": model.Blames,
	}
}

func (s *site) minute(t time.Time) string { return s.spell(t, "Jan 2 15:04") }

// spell names the year only if it is not this one.
func (s *site) spell(t time.Time, layout string) string {
	if t = t.In(s.Zone); t.Year() != s.Service.Now().In(s.Zone).Year() {
		layout = "2006 " + layout
	}
	return t.Format(layout)
}

func iso(t time.Time) string { return t.UTC().Format(time.RFC3339) }

func number(n int) string { return humanize.Comma(int64(n)) }

// hours keeps a decimal only where it matters.
func hours(h float64) string {
	switch {
	case h <= 0:
		return "0"
	case h < 0.05:
		return "<0.1"
	case h < 9.95:
		return fmt.Sprintf("%.1f", h)
	default:
		return number(int(math.Round(h)))
	}
}

func capital(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if size == 0 {
		return ""
	}
	return string(unicode.ToUpper(first)) + text[size:]
}

// sentence leaves alone a first word that may be a name, such as nid001042 or srun's.
func sentence(text string) string {
	word, _, _ := strings.Cut(text, " ")
	if strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLetter(r) }) {
		return text
	}
	return capital(text)
}

func causeName(cause model.Cause) string {
	switch cause {
	case model.CauseGPUMemory:
		return "GPU memory"
	case model.CauseGPUFault:
		return "GPU fault"
	case model.CauseNone:
		return "No failure"
	default:
		return capital(strings.ReplaceAll(string(cause), "-", " "))
	}
}

func actionDone(action model.Action) string { return strings.TrimSuffix(string(action), "e") + "ed" }

const titleWidth = 60

func incidentTitle(incident model.Incident) string {
	name := render.Cut(incident.Name, titleWidth)
	if incident.Void() {
		return capital(string(incident.Status)) + ": " + name
	}
	if incident.Kind == model.IncidentOutage {
		return "Outage of " + name
	}
	return capital(string(incident.Kind)) + " " + name
}
