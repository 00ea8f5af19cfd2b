// Package direct decides what the nodes' logs and the fabric's own reports say
// is broken, and says it in signals. It does no I/O and reads no clock.
package direct

import (
	"fmt"
	"slices"
	"time"

	"inquest/internal/hostlist"
	"inquest/internal/model"
)

const (
	// FlapDrops is how often a link must drop within an hour to be flapping.
	// A reboot or a reseated cable accounts for fewer.
	FlapDrops = 3
	// SwitchWitnesses is how many nodes must give up on one switch. A node
	// whose own link is down gives up on all of them.
	SwitchWitnesses = 2
	// WitnessWindow is the time within which they must do so.
	WitnessWindow = 5 * time.Minute
)

// FromNodeLogs returns the signals that a batch of lines amounts to, oldest
// first. A line can be one only if its rule names a kind of incident.
func FromNodeLogs(logs []model.NodeLog, rules model.RuleBook) []model.Signal {
	logs = slices.Clone(logs)
	slices.SortStableFunc(logs, func(a, b model.NodeLog) int { return a.Time.Compare(b.Time) })

	var signals []model.Signal
	accusers := witnesses{}
	for i := range logs {
		line := &logs[i]
		rule, known := rules.Rule(line.Rule)
		switch {
		case !known:
		case rule.Incident == model.IncidentNode:
			signals = append(signals, brokenNode(line, rule))
		case rule.Incident == model.IncidentLink && line.Bursts >= FlapDrops:
			signals = append(signals, flappingLink(line, rule))
		case rule.Incident == model.IncidentSwitch && accusers.agree(line):
			signals = append(signals, accusedSwitch(line, rule))
		}
	}
	slices.SortStableFunc(signals, func(a, b model.Signal) int { return a.Time.Compare(b.Time) })
	return signals
}

func lineSignal(line *model.NodeLog, rule *model.Rule) model.Signal {
	return model.Signal{
		Time: line.Time, Kind: rule.Incident, Cause: rule.Cause, Confidence: rule.Confidence,
		Evidence: model.Evidence{
			Time: line.Time, Source: model.SourceNodeLogs, Node: line.Node,
			File: line.File, Line: line.Line, Rule: line.Rule, Text: line.Text,
		},
	}
}

func brokenNode(line *model.NodeLog, rule *model.Rule) model.Signal {
	signal := lineSignal(line, rule)
	signal.Name, signal.Nodes = line.Node, line.Node
	signal.Summary = line.Node + ": " + rule.Explanation
	return signal
}

func flappingLink(line *model.NodeLog, rule *model.Rule) model.Signal {
	signal := lineSignal(line, rule)
	signal.Time = line.End() // the first drops alone did not suffice
	signal.Name, signal.Nodes = line.Node, line.Node
	if line.Device != "" {
		signal.Name += ":" + line.Device
	}
	signal.Summary = fmt.Sprintf("link %s is flapping: its node logged %d drops within an hour", signal.Name, line.Bursts)
	return signal
}

// accusedSwitch names no nodes: those that log the line are witnesses, and the
// line gives only the switch's number on the fabric.
func accusedSwitch(line *model.NodeLog, rule *model.Rule) model.Signal {
	signal := lineSignal(line, rule)
	signal.Name = "switch-" + line.Peer
	signal.Confidence = rule.Confidence.Lower() // its nodes may just be off
	signal.Summary = fmt.Sprintf("several nodes cannot reach the nodes of the switch with fabric address %s", line.Peer)
	return signal
}

// witnesses holds, for each accused switch, who has accused it lately.
type witnesses map[string]*accusation

type accusation struct {
	since time.Time
	nodes hostlist.Set
}

// agree takes lines in order of time, and reports whether this one completes an accusation.
func (w witnesses) agree(line *model.NodeLog) bool {
	if line.Peer == "" {
		return false
	}
	current := w[line.Peer]
	if current == nil || line.Time.Sub(current.since) > WitnessWindow {
		current = &accusation{since: line.Time, nodes: hostlist.NewSet()}
		w[line.Peer] = current
	}
	if current.nodes.Has(line.Node) {
		return false
	}
	current.nodes.Add(line.Node)
	return len(current.nodes) == SwitchWitnesses
}
