package pending

import (
	"cmp"
	"strings"

	"inquest/internal/hostlist"
	"inquest/internal/model"
)

// Nodes is a cluster's nodes, by name and by partition.
type Nodes struct {
	byName      map[string]*model.Node
	byPartition map[string][]*model.Node
}

// IndexNodes keeps the list.
func IndexNodes(list []model.Node) *Nodes {
	nodes := &Nodes{byName: make(map[string]*model.Node, len(list)), byPartition: map[string][]*model.Node{}}
	for i := range list {
		node := &list[i]
		nodes.byName[node.Name] = node
		for _, partition := range node.Partitions {
			nodes.byPartition[partition] = append(nodes.byPartition[partition], node)
		}
	}
	return nodes
}

// pool is the nodes of one or more partitions.
type pool struct {
	count, inService     int64
	mostCPUs, mostMemory int64 // of one node; memory in MiB
	usable               hostlist.Set
	// down says what it is to wait for those that are out of service.
	down model.Wait
}

// poolOf returns an empty pool if the nodes are not known.
func (e *Explainer) poolOf(partitions string) *pool {
	if p := e.pools[partitions]; p != nil {
		return p
	}
	p, seen := &pool{usable: hostlist.NewSet()}, hostlist.NewSet()
	e.pools[strings.Clone(partitions)] = p
	nodes, err := e.nodes()
	if err != nil {
		return p
	}
	var down []*model.Node
	for partition := range strings.SplitSeq(partitions, ",") {
		for _, node := range nodes.byPartition[partition] {
			if seen.Has(node.Name) {
				continue
			}
			seen.Add(node.Name)
			p.mostCPUs, p.mostMemory = max(p.mostCPUs, int64(node.CPUs)), max(p.mostMemory, node.Memory>>20)
			if outOfService(node) {
				down = append(down, node)
			} else {
				p.usable.Add(node.Name)
			}
		}
	}
	p.count, p.inService, p.down = int64(len(seen)), int64(len(p.usable)), waitForNodes(down)
	return p
}

// outOfService is false for a node that Slurm has powered down, and will start for a job.
func outOfService(node *model.Node) bool {
	return node.Availability != model.NodeInService && node.Class != model.ReasonPowerSaving
}

// maxExamples is how many nodes' reasons are quoted.
const maxExamples = 3

func waitForNodes(down []*model.Node) (wait model.Wait) {
	names := make([]string, len(down))
	for i, node := range down {
		names[i] = node.Name
		if wait.Reason = cmp.Or(wait.Reason, model.DelayMaintenance); !node.Class.Planned() {
			wait.Reason = model.DelayNodesDown
		}
		if i < maxExamples {
			wait.Examples = append(wait.Examples, model.Node{
				Name: node.Name, Availability: node.Availability, State: node.State, Reason: node.Reason, Class: node.Class, By: node.By, Since: node.Since,
			})
		}
	}
	wait.Down = hostlist.Compress(names)
	return wait
}

// nodesDown finds the nodes without which the job cannot start: those that it names, or too many of its partition's.
func (e *Explainer) nodesDown(r *Row) model.Wait {
	if nodes, err := e.nodes(); err == nil && given(r.RequiredNodes) {
		var down []*model.Node
		names := hostlist.Names(r.RequiredNodes)
		for _, name := range names {
			if node := nodes.byName[name]; node != nil && outOfService(node) {
				down = append(down, node)
			}
		}
		// Since 23.02 a job may name more nodes than it needs.
		if wanted := r.amount(model.ResourceNodes); len(down) > 0 && (wanted == 0 || int64(len(names)-len(down)) < wanted) {
			wait := waitForNodes(down)
			wait.Named = true
			return wait
		}
	}
	p := e.poolOf(r.Partition)
	if p.inService == p.count {
		return model.Wait{}
	}
	if wanted := max(r.amount(model.ResourceNodes), 1); p.inService < wanted && wanted <= p.count {
		return p.down
	}
	return model.Wait{}
}

// someNodesDown is for a job that may yet get other nodes than those that Slurm calls unavailable.
func (e *Explainer) someNodesDown(r *Row) model.Wait {
	wait := model.Wait{}
	if _, err := e.nodes(); err != nil {
		wait.Unchecked = "the nodes could not be listed: " + err.Error()
	} else if strings.Contains(r.Reason, "reserved for other job") {
		return model.Wait{Reason: model.DelayTurn}
	} else if !given(r.RequiredNodes) {
		wait = e.poolOf(r.Partition).down
	}
	if wait.Reason = model.DelayOther; wait.Down == "" && wait.Unchecked == "" && !strings.Contains(r.Reason, "UnavailableNodes") {
		wait.Reason = model.DelayTurn // the nodes are kept for a partition of higher priority
	}
	return wait
}

// tooLarge finds a request that no node of the job's partitions can meet.
func (e *Explainer) tooLarge(r *Row) model.Wait {
	p := e.poolOf(r.Partition)
	over := func(resource string, request, most int64) model.Wait {
		return model.Wait{Reason: model.DelayTooLarge, Limit: &model.Limit{
			Owner: "partition " + text(r.Partition), Resource: resource, PerNode: true, Value: most, Request: request,
		}}
	}
	// The least memory is for a node or for a CPU. Either must fit on one node.
	if memory := scaled(r.MinMemory, true); p.mostMemory > 0 && memory > p.mostMemory {
		return over(model.ResourceMemory, memory, p.mostMemory)
	}
	if cpus := leadingNumber(r.MinCPUs); p.mostCPUs > 0 && cpus > p.mostCPUs {
		return over(model.ResourceCPUs, cpus, p.mostCPUs)
	}
	return model.Wait{}
}
