package export

import (
	"bytes"
	"cmp"
	"context"

	"inquest/collectors/slurm/parse"
	"inquest/internal/capacity"
	"inquest/internal/model"
)

func clockOf(export *model.Export) parse.Clock {
	return parse.Clock{Zone: export.Zone, Order: cmp.Or(export.DateOrder, parse.GuessDateOrder(export.Head))}
}

// hasRecord reports whether a line begins with key, and the text has another key that only scontrol prints.
func hasRecord(head []byte, key, marker string) bool {
	for line := range bytes.Lines(head) {
		if parse.BeginsWithKey(string(line), key) {
			return bytes.Contains(bytes.ToLower(head), []byte(marker))
		}
	}
	return false
}

type nodesFormat struct{ cpus capacity.CPUs }

func (nodesFormat) Name() string { return "scontrol show node" }

func (nodesFormat) Recognize(export *model.Export) (string, bool) {
	// slurm.conf has NodeName lines too.
	return "", hasRecord(export.Head, "NodeName", "cputot=") || hasRecord(export.Head, "NodeName", "reason=")
}

func (f nodesFormat) Read(_ context.Context, export *model.Export) (model.ExportReport, error) {
	out := newOutput(export)
	nodes, err := parse.Nodes(export.Text, clockOf(export), out.skip)
	f.cpus.Learn(nodes)
	// The file does not say when it was made, or whether it lists every node.
	snapshot := &model.NodeSnapshot{At: export.Modified, Nodes: nodes, Partial: true}
	for i := range nodes {
		if nodes[i].Since.After(snapshot.At) {
			snapshot.At = nodes[i].Since
		}
	}
	out.batch(export.Cluster("")).Nodes = snapshot
	return model.ExportReport{}, cmp.Or(out.flush(), err)
}

type reservationsFormat struct{}

func (reservationsFormat) Name() string { return "scontrol show reservation" }

func (reservationsFormat) Recognize(export *model.Export) (string, bool) {
	return "", hasRecord(export.Head, "ReservationName", "nodecnt=")
}

func (reservationsFormat) Read(_ context.Context, export *model.Export) (model.ExportReport, error) {
	out := newOutput(export)
	windows, err := parse.Maintenance(export.Text, clockOf(export), out.skip)
	out.batch(export.Cluster("")).Maintenance = windows
	return model.ExportReport{}, cmp.Or(out.flush(), err)
}

type topologyFormat struct{}

func (topologyFormat) Name() string { return "topology" }

func (topologyFormat) Recognize(export *model.Export) (string, bool) {
	return "", parse.IsTopology(export.Head)
}

func (topologyFormat) Read(_ context.Context, export *model.Export) (model.ExportReport, error) {
	out := newOutput(export)
	topology, err := parse.Topology(export.Text, out.skip)
	if err != nil {
		return model.ExportReport{}, err
	}
	var report model.ExportReport
	if len(topology.Switches) > 0 {
		out.batch(export.Cluster("")).Topology = &topology
	} else {
		report.Notes = []string{"it names no switch, block or ring"}
	}
	return report, out.flush()
}
