package web

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"inquest/daemon"
	"inquest/daemon/query"
	"inquest/internal/human"
	"inquest/internal/model"
)

// tone is how alarming something is, from the least.
type tone int

const (
	toneGood tone = iota
	toneIdle
	toneWarn
	toneBad
)

func (t tone) String() string { return [...]string{"good", "idle", "warn", "bad"}[t] }

// problem is something that is wrong now, other than an incident.
type problem struct {
	Tone        tone
	Title, Text string
	URL         string
	Advice      []model.Advice
}

// headline answers "is anything wrong now?".
type headline struct {
	Tone         tone
	Text, Detail string
}

type sourceRow struct {
	model.SourceHealth
	Tone  tone
	State string
}

// leastStale is the least time without an answer after which a source is doubted.
const leastStale = 5 * time.Minute

func (s *site) sourceRowOf(source model.SourceHealth, now time.Time) sourceRow {
	switch {
	case !source.FailingSince.IsZero():
		return sourceRow{source, toneBad, "failing"}
	case source.LastSuccess.IsZero():
		return sourceRow{source, toneWarn, "not polled yet"}
	case now.Sub(source.LastSuccess) > max(leastStale, 3*s.Poll):
		return sourceRow{source, toneWarn, "stale"}
	case !source.SurgeSince.IsZero():
		return sourceRow{source, toneWarn, "missing records"}
	default:
		return sourceRow{source, toneGood, "fresh"}
	}
}

// problemsOf lists them with the worst first. An alert stands for the source or the nodes that it is about.
func (s *site) problemsOf(r *request, page *overviewPage, present *query.Present) []problem {
	var problems []problem
	for _, alert := range present.Alerts {
		problems = append(problems, s.alertProblem(r, &alert))
	}
	add := func(t tone, title, text, url string, advice model.Advice) {
		if !r.caller.SeesAll() {
			text, advice = "", model.Advice{Text: "Admins can see the details."}
		}
		problems = append(problems, problem{t, title, text, url, []model.Advice{advice}})
	}
	check := model.Advice{Text: "Try each source, on the daemon's host.", Command: "inquest check"}
	for _, source := range page.Sources {
		if at := slices.IndexFunc(present.Alerts, func(a model.Alert) bool { return a.Source == source.Name && a.Cluster == source.Cluster }); at >= 0 {
			problems[at].Tone = max(problems[at].Tone, source.Tone)
		} else if source.Tone != toneGood {
			add(source.Tone, fmt.Sprintf("Source %s is not working (%s)", source.Name, source.State), cmp.Or(source.Problem, source.LastSkip), "", check)
		}
	}
	if len(page.Sources) == 0 {
		add(toneWarn, "Nothing is being polled", "A fault would go unseen. What follows is stored history.", "", check)
	}
	if len(problems) == 0 || len(page.Sources) == 0 { // else these repeat what a source's alert says
		for _, reason := range firstOf(daemon.NotReady(r.Context()), 1) {
			add(toneWarn, "The daemon is not ready", reason, "", model.Advice{Text: "Read its log, and /readyz."})
		}
	}
	for _, d := range present.FailingDestinations {
		add(toneBad, fmt.Sprintf("Destination %s is not getting its %s", d.Destination, d.Feed), human.Count(d.Waiting, "message")+" waiting: "+d.Problem,
			s.to("/alerts", "cluster", r.cluster)+"#destinations", model.Advice{Text: "Send it a test message.", Command: "inquest check --send"})
	}
	for _, item := range present.SetAside {
		add(toneWarn, "inquest could not handle "+item.Item, "The "+string(item.Stage)+" stage set it aside: "+item.Cause, "",
			model.Advice{Text: "List all that was set aside.", Command: "inquest check"})
	}
	if page.Faulty > 0 && len(page.Open) == 0 && !slices.ContainsFunc(present.Alerts, func(a model.Alert) bool { return a.Kind == model.AlertNodes }) {
		add(toneWarn, human.Count(page.Faulty, "node")+" out of service for a fault", "", s.to("/nodes", "cluster", r.cluster),
			model.Advice{Text: "See since when, and why.", Command: "inquest nodes"})
	}
	slices.SortStableFunc(problems, func(a, b problem) int { return int(b.Tone - a.Tone) })
	return problems
}

func (s *site) alertProblem(r *request, alert *model.Alert) problem {
	p := problem{Tone: toneWarn, Title: alert.Title, Text: alert.Summary, Advice: alert.Advice}
	if alert.Severity == model.AlertCritical {
		p.Tone = toneBad
	}
	if len(r.scope()) > 1 {
		p.Title = alert.Cluster + ": " + p.Title
	}
	if alert.SilencedBy != 0 {
		p.Title += " (silenced)"
	}
	if r.caller.SeesAll() {
		p.URL = s.to("/alerts", "cluster", r.cluster) + "#firing"
	}
	return p
}

// headlineOf is green only if something is watched, and nothing is wrong.
func (p *overviewPage) headlineOf(newest time.Time) headline {
	h := headline{Tone: toneBad, Text: human.Count(p.OpenCount, "open incident")}
	switch {
	case p.OpenCount > 0 && len(p.Problems) > 0:
		h.Text += ", and " + human.Count(len(p.Problems), "other problem")
	case p.OpenCount > 0:
	case len(p.Problems) > 1:
		h.Tone, h.Text = p.Problems[0].Tone, p.Problems[0].Title+", and "+human.Count(len(p.Problems)-1, "other problem")
	case len(p.Problems) == 1:
		h.Tone, h.Text = p.Problems[0].Tone, p.Problems[0].Title
	case newest.IsZero():
		return headline{toneIdle, "No job has ended yet", "Jobs appear here as soon as the scheduler reports their end."}
	default:
		return headline{toneGood, "No open incident", "No alert is firing, every source answers, and no node is out of service for a fault."}
	}
	if p.Faulty > 0 {
		h.Detail = human.Count(p.Faulty, "node") + " out of service for a fault. "
	}
	if len(p.Sources) == 0 || slices.ContainsFunc(p.Sources, func(s sourceRow) bool { return s.Tone != toneGood }) {
		h.Detail += "inquest cannot see everything now, so a fault could go unseen."
	}
	return h
}
