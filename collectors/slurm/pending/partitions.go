package pending

import (
	"bufio"
	"io"
	"strings"

	"inquest/collectors/slurm/parse"
	"inquest/internal/model"
)

// Partition is the settings that can keep a job from starting. A limit of 0 is none.
type Partition struct {
	closed                                   bool
	qos                                      string
	maxTime, maxNodes, minNodes              int64
	nodes, cpus, memory, gpus, maxNodeMemory int64
}

// Partitions are by name.
type Partitions map[string]Partition

// eachRecord reads `scontrol --oneliner show`, and gives the first value of each key.
func eachRecord(text io.Reader, visit func(line string, values map[string]string)) error {
	lines := bufio.NewScanner(text)
	lines.Buffer(nil, parse.MaxLine)
	values := map[string]string{}
	for lines.Scan() {
		clear(values)
		line := lines.Text()
		for field := range strings.FieldsSeq(line) {
			key, value, isPair := strings.Cut(field, "=")
			if _, seen := values[key]; isPair && !seen {
				values[key] = value
			}
		}
		visit(line, values)
	}
	return lines.Err()
}

// ReadPartitions reads `scontrol --oneliner show partition`.
func ReadPartitions(output io.Reader) (Partitions, error) {
	partitions := Partitions{}
	return partitions, eachRecord(output, func(_ string, v map[string]string) {
		total := Row{TRES: v["TRES"]}
		partitions[text(v["PartitionName"])] = Partition{
			closed: v["State"] == "DOWN" || v["State"] == "INACTIVE", qos: text(v["QoS"]),
			maxTime: minutes(v["MaxTime"]), maxNodes: leadingNumber(v["MaxNodes"]), minNodes: leadingNumber(v["MinNodes"]),
			nodes: leadingNumber(v["TotalNodes"]), cpus: leadingNumber(v["TotalCPUs"]), maxNodeMemory: leadingNumber(v["MaxMemPerNode"]),
			memory: total.amount(model.ResourceMemory), gpus: total.amount(model.ResourceGPUs),
		}
	})
}

// refusal says why a partition cannot run a job, if its settings show that.
func (p *Partition) refusal(name string, r *Row) model.Wait {
	nodes := r.amount(model.ResourceNodes)
	for _, limit := range [...]model.Limit{
		{Name: "MaxTime", Resource: model.ResourceTime, Value: p.maxTime, Request: minutes(r.TimeLimit)},
		{Resource: model.ResourceNodes, Value: p.nodes, Request: nodes},
		{Name: "MaxNodes", Resource: model.ResourceNodes, Value: p.maxNodes, Request: nodes},
		{Name: "MinNodes", Resource: model.ResourceNodes, Value: p.minNodes, Request: max(nodes, 1), Minimum: true},
		{Resource: model.ResourceCPUs, Value: p.cpus, Request: r.amount(model.ResourceCPUs)},
		{Resource: model.ResourceMemory, Value: p.memory, Request: r.amount(model.ResourceMemory)},
		{Resource: model.ResourceGPUs, Value: p.gpus, Request: r.amount(model.ResourceGPUs)},
		{Name: "MaxMemPerNode", Resource: model.ResourceMemory, Value: p.maxNodeMemory, Request: scaled(r.MinMemory, true), PerNode: true},
	} {
		if limit.Value > 0 && limit.Violated() {
			wait := model.Wait{Reason: model.DelayOverLimit, Limit: new(limit)}
			if wait.Limit.Owner = "partition " + name; limit.Name == "" {
				wait.Reason = model.DelayTooLarge
			}
			return wait
		}
	}
	if p.closed {
		return model.Wait{Reason: model.DelayPartitionClosed}
	}
	return model.Wait{}
}

// refusedByPartition blocks a job with several partitions only if each of them refuses it.
func (e *Explainer) refusedByPartition(r *Row) model.Wait {
	stated := model.Wait{Reason: model.DelayOverLimit}
	switch r.Reason {
	case "PartitionDown", "PartitionInactive":
		if stated.Reason = model.DelayPartitionClosed; !strings.Contains(r.Partition, ",") {
			return stated
		}
	case "PartitionConfig", "BadConstraints":
		stated.Reason = model.DelayTooLarge
	}
	partitions, err := e.partitions()
	if err != nil {
		stated.Unchecked = "the partition's limits could not be read: " + err.Error()
	}
	var found model.Wait
	for name := range strings.SplitSeq(r.Partition, ",") {
		partition := partitions[name]
		refusal := partition.refusal(name, r)
		if refusal.Reason == "" {
			if r.Reason != "BadConstraints" { // which holds the job, wherever it could run
				stated = e.unlessElsewhere(r, stated)
			}
			return firstFound(e.tooLarge(r), stated)
		}
		if found.Reason != stated.Reason {
			found = refusal
		}
	}
	return found
}
