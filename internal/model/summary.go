package model

import (
	"cmp"
	"slices"

	"inquest/internal/hostlist"
)

// Limits on the size of a Summary.
const (
	MaxExamples       = 5
	MaxRecurringNodes = 10
)

// Summary sums up the attempts of one job, or the tasks of an array.
type Summary struct {
	Attempts int          `json:"attempts"`
	Failed   int          `json:"failed"` // those whose cause is not "none"
	Causes   []CauseCount `json:"causes"` // failures first, and of those the most frequent
	// Nodes are those that failures gather on, worst first.
	Nodes []NodeCount `json:"nodes"`
}

// CauseCount is the attempts that share a cause and a blame.
type CauseCount struct {
	Cause Cause    `json:"cause"`
	Blame Blame    `json:"blame"`
	Count int      `json:"count"`
	Jobs  []string `json:"jobs"` // the first few
}

// NodeCount is how the attempts fared on nodes that all have the same record.
type NodeCount struct {
	Nodes     string `json:"nodes"` // a hostlist
	Attempts  int    `json:"attempts"`
	Failed    int    `json:"failed"`
	Suspected int    `json:"suspected"` // how many verdicts name it as a suspect
}

// Summarize counts verdicts by cause and by recurring node.
func Summarize(verdicts []Verdict) Summary {
	summary := Summary{Attempts: len(verdicts), Causes: countCauses(verdicts), Nodes: recurringNodes(verdicts)}
	for _, group := range summary.Causes {
		if group.Cause.Failure() {
			summary.Failed += group.Count
		}
	}
	return summary
}

func countCauses(verdicts []Verdict) []CauseCount {
	groups := []CauseCount{}
	for i := range verdicts {
		v := &verdicts[i]
		at := slices.IndexFunc(groups, func(g CauseCount) bool { return g.Cause == v.Cause && g.Blame == v.Blame })
		if at < 0 {
			at = len(groups)
			groups = append(groups, CauseCount{Cause: v.Cause, Blame: v.Blame})
		}
		group := &groups[at]
		group.Count++
		if len(group.Jobs) < MaxExamples && !slices.Contains(group.Jobs, v.Job) {
			group.Jobs = append(group.Jobs, v.Job)
		}
	}
	failures := func(g CauseCount) int {
		if g.Cause == CauseNone {
			return 0
		}
		return g.Count
	}
	slices.SortStableFunc(groups, func(a, b CauseCount) int { return cmp.Compare(failures(b), failures(a)) })
	return groups
}

func recurringNodes(verdicts []Verdict) []NodeCount {
	records, all := nodeRecords(verdicts)
	alike := map[NodeCount][]string{}
	for node, record := range records {
		if standsOut(record, all) {
			alike[record] = append(alike[record], node)
		}
	}
	recurring := make([]NodeCount, 0, len(alike))
	for record, nodes := range alike {
		record.Nodes = hostlist.Compress(nodes)
		recurring = append(recurring, record)
	}
	slices.SortFunc(recurring, func(a, b NodeCount) int {
		return cmp.Or(cmp.Compare(b.Suspected, a.Suspected), cmp.Compare(b.Failed, a.Failed), cmp.Compare(a.Attempts, b.Attempts))
	})
	return recurring[:min(len(recurring), MaxRecurringNodes)]
}

// nodeRecords counts the attempts that ran to an end of their own, on each node and in all.
func nodeRecords(verdicts []Verdict) (records map[string]NodeCount, all NodeCount) {
	records = map[string]NodeCount{}
	for i := range verdicts {
		v := &verdicts[i]
		if v.End == nil || v.Nodes == "" || v.Cause != CauseNone && v.Blame == BlameNone {
			continue
		}
		failed := v.Cause != CauseNone
		suspects := hostlist.SetOf(v.Suspects)
		all = all.plus(failed, false)
		for _, node := range hostlist.Names(v.Nodes) {
			records[node] = records[node].plus(failed, suspects.Has(node))
		}
	}
	return records, all
}

func (n NodeCount) plus(failed, suspected bool) NodeCount {
	n.Attempts++
	if failed {
		n.Failed++
	}
	if suspected {
		n.Suspected++
	}
	return n
}

// standsOut reports whether a node is accused again and again, or fails most of
// its attempts while the other nodes do far better. An array that fails
// everywhere accuses no node.
func standsOut(node, all NodeCount) bool {
	if node.Suspected >= 2 {
		return true
	}
	elsewhere := all.Attempts - node.Attempts
	if node.Failed < 2 || elsewhere == 0 {
		return false
	}
	rate := float64(node.Failed) / float64(node.Attempts)
	rateElsewhere := float64(all.Failed-node.Failed) / float64(elsewhere)
	return rate > 0.5 && rate > 3*rateElsewhere
}
