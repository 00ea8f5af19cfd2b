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

// An inquiry is a case, with what has been worked out from it.
type inquiry struct {
	Judge
	*Case
	attempt    *model.Attempt
	reading    model.Reading
	outputRead bool
	step       *model.Step       // the failed step that bears on the ending, if any
	logs       []logLine         // those of NodeLogs that may concern the attempt
	byHost     map[string]string // its nodes by their short names, made on first use
}

func (j Judge) open(c *Case) *inquiry {
	q := &inquiry{Judge: j, Case: c, attempt: &c.Attempt}
	q.reading.Cause = model.CauseNone
	if c.Output != nil && len(c.Output.Files) > 0 {
		q.reading, q.outputRead = reading.Of(*c.Output, j.Rules), true
	}
	if !q.attempt.Clean() {
		q.step = q.failedStep()
		q.logs = q.relevantLogs()
	}
	return q
}

// parts returns the attempt and, if it is heterogeneous, the rest of it.
func (q *inquiry) parts() []*model.Attempt {
	parts := []*model.Attempt{q.attempt}
	for i := range q.Components {
		parts = append(parts, &q.Components[i])
	}
	return parts
}

// ownNode returns the attempt's node that a name or an address stands for, or "".
func (q *inquiry) ownNode(name string) string {
	if name == "" {
		return ""
	}
	if q.byHost == nil {
		q.byHost = map[string]string{}
		for _, part := range q.parts() {
			for _, node := range hostlist.Names(part.Nodes) {
				q.byHost[shortName(node)] = node
			}
		}
	}
	return q.byHost[shortName(cmp.Or(q.Addresses[addressKey(name)], name))]
}

func (q *inquiry) ownNodes(names []string) []string {
	nodes := hostlist.NewSet()
	for _, name := range names {
		nodes.Add(listOf(q.ownNode(name))...)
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
func (q *inquiry) onlyNode() string {
	if q.attempt.Component || strings.ContainsAny(q.attempt.Nodes, ",[") {
		return ""
	}
	return q.attempt.Nodes
}

func (q *inquiry) sharesNodes() bool { return q.attempt.Share > 0 && q.attempt.Share < 1 }

// nearEnd reports whether t lies from before ahead of the attempt's end to after past it.
func (q *inquiry) nearEnd(t time.Time, before, after time.Duration) bool {
	return within(t, q.attempt.End.Add(-before), q.attempt.End.Add(after))
}

// plausible returns a time from the output if the attempt was alive then.
// Output has no zone, and a node's clock may be wrong.
func (q *inquiry) plausible(t time.Time) time.Time {
	if t.Before(q.attempt.Start.Add(-slack)) || !q.attempt.End.IsZero() && t.After(q.attempt.End.Add(LogsAfter)) {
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
