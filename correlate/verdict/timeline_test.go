package verdict_test

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"inquest/correlate/verdict"
	"inquest/internal/hostlist"
	"inquest/internal/model"
	"inquest/internal/scan"
)

// Every attempt starts at 14:00 and, unless a test says otherwise, ends at 14:40.
const (
	rawID = 77
	mib   = int64(1 << 20)
	gib   = int64(1 << 30)
)

var (
	alice = model.Actor{Name: "alice", UID: 1001, HasUID: true}
	root  = model.Actor{Name: "root", HasUID: true}

	catalogue = sync.OnceValue(func() *scan.Catalogue {
		rules, err := scan.LoadOnly("testdata/rules")
		if err != nil {
			panic(err)
		}
		return rules
	})
)

func at(clock string) time.Time {
	t, err := time.Parse(time.DateTime, "2026-09-03 "+(clock + ":00")[:8])
	if err != nil {
		panic(err)
	}
	return t
}

func code(n int) model.Exit   { return model.Exit{Known: true, Code: n} }
func folded(n int) model.Exit { return model.Exit{Known: true, Code: n, Folded: true} }
func signal(n int) model.Exit { return model.Exit{Known: true, Signal: n} }

type dialect struct{}

func (dialect) AskMemory(_ *model.Attempt, bytes int64) string {
	return fmt.Sprintf("--mem=%dM", bytes/mib)
}
func (dialect) AskTime(limit time.Duration) string {
	return fmt.Sprintf("--time=%.0f", limit.Minutes())
}
func (dialect) Task(_ *model.Attempt, index string) string { return "--array=" + index }
func (dialect) Exclude(nodes string) string                { return "--exclude=" + nodes }
func (dialect) ShowNodes(nodes string) string              { return "show " + nodes }
func (dialect) Drain(nodes, _ string) string               { return "drain " + nodes }
func (dialect) Resume(nodes string) string                 { return "resume " + nodes }

func judge() verdict.Judge { return verdict.Judge{Rules: catalogue(), Dialect: dialect{}} }

// A timeline builds a case, one fact at a time.
type timeline struct{ verdict.Case }

func job(ending model.Ending, nodes string) *timeline {
	count := len(hostlist.Names(nodes))
	return &timeline{verdict.Case{Number: 1, Attempt: model.Attempt{
		ID: model.NewAttemptID("lab", rawID, at("13:00")), Cluster: "lab", Job: "77", Name: "cfd", User: alice,
		State: strings.ToUpper(string(ending)), Ending: ending, Nodes: nodes, NodeCount: count,
		Submit: at("13:00"), Start: at("14:00"), End: at("14:40"), TimeLimit: 12 * time.Hour,
		Memory: model.Memory{Request: int64(count) * 16 * gib},
	}}}
}

func failed(nodes string, exit model.Exit) *timeline {
	return job(model.EndingFailed, nodes).with(func(a *model.Attempt) { a.Exit = exit })
}

func timedOut(nodes string) *timeline {
	return job(model.EndingTimeLimit, nodes).with(func(a *model.Attempt) { a.TimeLimit = 40 * time.Minute })
}

func cancelled(nodes string, by model.Actor) *timeline {
	return job(model.EndingCancelled, nodes).with(func(a *model.Attempt) { a.CancelledBy = by })
}

func running(nodes string) *timeline {
	return job(model.EndingUnfinished, nodes).with(func(a *model.Attempt) { a.End, a.State = time.Time{}, "RUNNING" })
}

func (l *timeline) with(change func(*model.Attempt)) *timeline {
	change(&l.Attempt)
	return l
}

func (l *timeline) and(change func(*verdict.Case)) *timeline {
	change(&l.Case)
	return l
}

func (l *timeline) ended(clock string) *timeline {
	return l.with(func(a *model.Attempt) { a.End = at(clock) })
}

func (l *timeline) peak(bytes int64) *timeline {
	return l.with(func(a *model.Attempt) { a.Memory.Peak = bytes })
}

func (l *timeline) sharing() *timeline { return l.with(func(a *model.Attempt) { a.Share = 0.25 }) }

func (l *timeline) script(node string, exit model.Exit) *timeline {
	a := &l.Attempt
	a.Steps = append(a.Steps, model.Step{ID: "77.batch", Kind: model.StepScript, Exit: exit, Start: a.Start, End: a.End, Nodes: node})
	return l
}

func (l *timeline) step(from, to string, ending model.Ending, exit model.Exit) *timeline {
	a := &l.Attempt
	a.Steps = append(a.Steps, model.Step{
		ID: fmt.Sprintf("77.%d", len(a.Steps)), Kind: model.StepLaunched, Name: "solver",
		Ending: ending, Exit: exit, Start: at(from), End: at(to), Nodes: a.Nodes,
	})
	return l
}

// by names who cancelled the last step.
func (l *timeline) by(actor model.Actor) *timeline {
	l.Attempt.Steps[len(l.Attempt.Steps)-1].CancelledBy = actor
	return l
}

func (l *timeline) prints(lines ...string) *timeline {
	file, err := catalogue().Scan(strings.NewReader(strings.Join(lines, "\n")+"\n"), scan.Options{Path: "/work/slurm-77.out"})
	if err != nil {
		panic(err)
	}
	l.Output = &model.Output{Files: []model.OutputFile{file}}
	return l
}

// work is enough ordinary output to show that a job went on.
var work = strings.Repeat("step 100 residual 0.5\n", 100)

func (l *timeline) event(clock, nodes string, availability model.Availability, class model.ReasonClass, reason string) *timeline {
	for _, node := range hostlist.Names(nodes) {
		l.Events = append(l.Events, model.NodeEvent{Node: node, Start: at(clock), Availability: availability, Class: class, Reason: reason})
	}
	return l
}

func (l *timeline) silent(clock, nodes string) *timeline {
	return l.event(clock, nodes, model.NodeDown, model.ReasonNotResponding, "Not responding")
}

func (l *timeline) drained(clock, nodes string, class model.ReasonClass, reason string) *timeline {
	return l.event(clock, nodes, model.NodeDrained, class, reason)
}

// until ends the last event.
func (l *timeline) until(clock string) *timeline {
	l.Events[len(l.Events)-1].End = at(clock)
	return l
}

func (l *timeline) stillOut(nodes string) *timeline {
	l.OutOfService = hostlist.SetOf(nodes)
	return l
}

// logs adds a line of a node's log, which names rawJob unless that is 0.
func (l *timeline) logs(clock, node, line string, rawJob int64) *timeline {
	rule, match, ok := catalogue().MatchLine(model.MediumNodeLog, line)
	if !ok {
		panic("no rule matches " + line)
	}
	l.NodeLogs = append(l.NodeLogs, model.NodeLog{Node: node, Time: at(clock), Count: 1, Rule: rule, Text: line, RawJob: rawJob, Peer: match.Peer})
	return l
}

func (l *timeline) after(earlier ...*timeline) *timeline {
	for i, run := range earlier {
		run.Attempt.ID.Raw = int64(i + 1)
		l.Earlier = append(l.Earlier, run.Attempt)
	}
	return l
}

func (l *timeline) victimOf(kind model.IncidentKind, name, nodes string, cause model.Cause) *timeline {
	l.Incident = &model.Incident{
		ID: 12, Kind: kind, Name: name, Nodes: nodes, Cause: cause, Status: model.IncidentOpen,
		UserCount: 7, AccountCount: 4, Confidence: model.ConfidenceHigh, FirstSeen: at("14:37:40"), Summary: "9 jobs of 7 users failed on " + nodes,
	}
	return l
}

// An expectation is the verdict that a timeline must get.
type expectation struct {
	name     string
	timeline *timeline
	// want is "cause blame confidence", and then any suspects.
	want string
	// says are phrases of its summary, evidence or advice; with a leading "!", ones that it must not have.
	says []string
}

func says(phrases ...string) []string { return phrases }

func expect(t *testing.T, expectations []expectation) {
	t.Helper()
	for _, e := range expectations {
		t.Run(e.name, func(t *testing.T) {
			v, _ := judge().Verdict(&e.timeline.Case)
			text := textOf(v)
			if got := strings.TrimSpace(fmt.Sprint(v.Cause, " ", v.Blame, " ", v.Confidence, " ", v.Suspects)); got != e.want {
				t.Errorf("got %q, want %q\n%s", got, e.want, text)
			}
			for _, phrase := range e.says {
				phrase, banned := strings.CutPrefix(phrase, "!")
				if strings.Contains(text, phrase) == banned {
					t.Errorf("has %q: %t, want %t\n%s", phrase, banned, !banned, text)
				}
			}
			checkShape(t, v)
		})
	}
}

func textOf(v model.Verdict) string {
	lines := []string{v.Summary}
	for _, e := range v.Evidence {
		lines = append(lines, "  "+e.Text)
	}
	for _, a := range v.Advice {
		lines = append(lines, "  > "+a.Text+" "+a.Command)
	}
	return strings.Join(lines, "\n")
}

// checkShape checks what holds of every verdict.
func checkShape(t interface{ Errorf(string, ...any) }, v model.Verdict) {
	if !v.Cause.Valid() || !v.Blame.Valid() || v.Confidence == "" || v.Summary == "" {
		t.Errorf("incomplete verdict: %+v", v.Judgement)
	}
	if v.Evidence == nil || v.Advice == nil || v.Unchecked == nil {
		t.Errorf("a list is nil: %+v", v.Judgement)
	}
	timed := slices.DeleteFunc(slices.Clone(v.Evidence), func(e model.Evidence) bool { return e.Time.IsZero() })
	if !slices.IsSortedFunc(timed, func(a, b model.Evidence) int { return a.Time.Compare(b.Time) }) {
		t.Errorf("evidence is out of order: %+v", v.Evidence)
	}
	if system := v.Blame == model.BlameSystem; v.Corroborated && !system || system && !v.Corroborated && v.Confidence == model.ConfidenceHigh {
		t.Errorf("blame %s with %s confidence, and corroborated is %t", v.Blame, v.Confidence, v.Corroborated)
	}
	if v.Suspects != "" && v.Blame != model.BlameSystem {
		t.Errorf("suspects %s, though the blame is %s", v.Suspects, v.Blame)
	}
}
