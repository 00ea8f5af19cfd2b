package verdict

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"inquest/correlate/verdict/reading"
	"inquest/internal/hostlist"
	"inquest/internal/human"
	"inquest/internal/model"
)

// slack is how far apart two records of one moment may lie: clocks differ, and
// a kill takes a while.
const slack = time.Minute

// An analysis is a Case together with what has been derived from it.
type analysis struct {
	Judge
	*Case
	attempt    *model.Attempt
	reading    model.Reading
	outputRead bool
	step       *model.Step       // the failed step that bears on the ending, if any
	logs       []logLine         // those of NodeLogs that may concern the attempt
	byHost     map[string]string // its nodes by their short names, made on first use
}

func (j Judge) analyze(c *Case) *analysis {
	a := &analysis{Judge: j, Case: c, attempt: &c.Attempt}
	a.reading.Cause = model.CauseNone
	if c.Output != nil && len(c.Output.Files) > 0 {
		a.reading, a.outputRead = reading.Of(*c.Output, j.Rules), true
	}
	if !a.attempt.Clean() || a.failedUnnoticed() {
		a.step = a.failedStep()
		a.logs = a.relevantLogs()
	}
	return a
}

// parts returns the attempt and, if it is heterogeneous, the rest of it.
func (a *analysis) parts() []*model.Attempt {
	parts := []*model.Attempt{a.attempt}
	for i := range a.Components {
		parts = append(parts, &a.Components[i])
	}
	return parts
}

// ownNode returns the attempt's node that a name or an address stands for, or "".
func (a *analysis) ownNode(name string) string {
	if name == "" {
		return ""
	}
	if a.byHost == nil {
		a.byHost = map[string]string{}
		for _, part := range a.parts() {
			for _, node := range hostlist.Names(part.Nodes) {
				a.byHost[shortName(node)] = node
			}
		}
	}
	return a.byHost[shortName(cmp.Or(a.Addresses[addressKey(name)], name))]
}

func (a *analysis) ownNodes(names []string) []string {
	nodes := hostlist.NewSet()
	for _, name := range names {
		nodes.Add(listOf(a.ownNode(name))...)
	}
	return nodes.Sorted()
}

// shortName drops a host's domain. An IP address has none.
func shortName(host string) string {
	short, _, _ := strings.Cut(host, ".")
	if strings.Trim(short, "0123456789") == "" {
		return host
	}
	return short
}

// onlyNode returns the node of a job that has just one, or "".
func (a *analysis) onlyNode() string {
	if a.attempt.Component || strings.ContainsAny(a.attempt.Nodes, ",[") {
		return ""
	}
	return a.attempt.Nodes
}

func (a *analysis) sharesNodes() bool {
	return a.OtherUsers || a.attempt.Share > 0 && a.attempt.Share < 1
}

// nearEnd reports whether t lies from before ahead of the attempt's end to after past it.
func (a *analysis) nearEnd(t time.Time, before, after time.Duration) bool {
	return within(t, a.attempt.End.Add(-before), a.attempt.End.Add(after))
}

// plausible returns a time from the output if the attempt was alive then.
// Output has no zone, and a node's clock may be wrong.
func (a *analysis) plausible(t time.Time) time.Time {
	if t.Before(a.attempt.Start.Add(-slack)) || !a.attempt.End.IsZero() && t.After(a.attempt.End.Add(LogsAfter)) {
		return time.Time{}
	}
	return t
}

func within(t, from, to time.Time) bool { return !t.Before(from) && !t.After(to) }

func hasAll(nodes, wanted []string) bool {
	set := hostlist.NewSet(nodes...)
	return !slices.ContainsFunc(wanted, func(node string) bool { return !set.Has(node) })
}

// listOf is a list of the node, unless there is none.
func listOf(node string) []string {
	if node == "" {
		return nil
	}
	return []string{node}
}

// maxInlineNodes is the longest hostlist that a sentence spells out.
const maxInlineNodes = 48

// describeNodes names nodes within a sentence.
func describeNodes(nodes []string) string {
	if list := hostlist.Compress(nodes); len(list) <= maxInlineNodes || len(nodes) == 1 {
		return list
	}
	return human.Count(len(nodes), "node")
}
