package parse

import (
	"cmp"
	"fmt"
	"io"
	"reflect"
	"slices"

	"go.yaml.in/yaml/v3"

	"inquest/internal/model"
)

// yamlMap is one of the topologies in topology.yaml.
type yamlMap struct {
	Topology string
	Default  bool `yaml:"cluster_default"`
	Tree     struct{ Switches []yaml.Node }
	Block    struct{ Blocks []yaml.Node }
	Ring     struct{ Rings []yaml.Node }
}

type yamlGroup struct{ Switch, Block, Ring, Children, Nodes string }

// yamlTopology reads every topology of the file, since partitions may use
// different ones.
func yamlTopology(content []byte, skip Skip) (model.Topology, error) {
	var maps []yamlMap
	if err := yaml.Unmarshal(content, &maps); err != nil {
		return model.Topology{}, fmt.Errorf("not a topology.yaml: %w", err)
	}
	if at := slices.IndexFunc(maps, func(m yamlMap) bool { return m.Default }); at > 0 {
		maps[0], maps[at] = maps[at], maps[0]
	}
	var all Topologies
	for _, m := range maps {
		var switches []model.Switch
		for _, entry := range slices.Concat(m.Tree.Switches, m.Block.Blocks, m.Ring.Rings) {
			if found, err := yamlSwitch(&entry); err != nil {
				skip(int64(entry.Line), err)
			} else {
				switches = append(switches, found)
			}
		}
		all.Add(m.Topology, switches)
	}
	return all.Topology, nil
}

// Topologies gathers a cluster's topologies, the default first.
type Topologies struct {
	model.Topology
	byName map[string]model.Switch
}

// Add takes one. Where it gives a name that is taken to another switch, that one is called TOPOLOGY/NAME.
func (t *Topologies) Add(topology string, switches []model.Switch) {
	if t.byName == nil {
		t.byName = map[string]model.Switch{}
	}
	renamed, repeated := map[string]string{}, 0
	for _, s := range switches {
		if old, taken := t.byName[s.Name]; taken && reflect.DeepEqual(old, s) {
			repeated++
		} else if taken {
			renamed[s.Name] = topology + "/" + s.Name
		}
	}
	if repeated == len(switches) { // it is flat, or the default under its name
		return
	}
	for i := range switches {
		s := &switches[i]
		for n, child := range s.Switches {
			s.Switches[n] = cmp.Or(renamed[child], child)
		}
		s.Name = cmp.Or(renamed[s.Name], s.Name)
		t.byName[s.Name] = *s
	}
	if t.Switches == nil {
		t.Switches = switches
	} else {
		t.Others = append(t.Others, model.Topology{Switches: switches})
	}
}

func yamlSwitch(entry *yaml.Node) (model.Switch, error) {
	var group yamlGroup
	if err := entry.Decode(&group); err != nil {
		return model.Switch{}, err
	}
	return newSwitch(cmp.Or(group.Switch, group.Block, group.Ring), group.Nodes, group.Children)
}

// PartitionTopologies reads `scontrol show partition`, and returns the topologies that partitions name.
func PartitionTopologies(text io.Reader) (names []string, err error) {
	err = eachRecord(text, []string{"PartitionName"}, func(_ int64, text string) {
		if name := readPairs(text).text("topology"); name != "" {
			names = append(names, name)
		}
	})
	slices.Sort(names)
	return slices.Compact(names), err
}
