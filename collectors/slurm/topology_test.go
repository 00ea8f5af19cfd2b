package slurm_test

import (
	"context"
	"fmt"
	"io"
	"strings"
	"testing"

	"inquest/collectors/slurm"
	"inquest/config"
	"inquest/internal/command"
	"inquest/internal/model"
)

// answers is a controller that prints a text for each end of a command line.
type answers map[string]string

func (a answers) Run(_ context.Context, call command.Call, read func(io.Reader) error) (string, error) {
	_, asked, _ := strings.Cut(strings.Join(call.Args, " "), "show ")
	return "", read(strings.NewReader(a[asked]))
}

// The texts are composed from the source of Slurm 25.11.
func TestEachPartitionsTopologyIsFetched(t *testing.T) {
	const tree = "SwitchName=s1 Level=0 LinkSpeed=1 Nodes=n[1-4],g[1-4]\n"
	controller := answers{
		"partition": "PartitionName=cpu Nodes=n[1-4] Topology=main State=UP\nPartitionName=gpu Nodes=g[1-4] Topology=racks State=UP\nPartitionName=all Nodes=ALL\n",
		"topology":  tree, "topology main": tree,
		"topology racks": "BlockName=b1 BlockIndex=0 Nodes=g[1-2] BlockSize=2\nBlockName=b2 BlockIndex=1 Nodes=g[3-4] BlockSize=2\nAggregatedBlock=b[1-2] BlockIndex=2 Nodes=g[1-4] BlockSize=4\n",
	}
	var got strings.Builder
	_, err := slurm.New(config.Default().Slurm, controller).Sources("lab")[0].Poll(t.Context(), model.Poll{Now: noon, Emit: func(facts model.Facts) error {
		if facts.Topology != nil {
			for _, topology := range append([]model.Topology{*facts.Topology}, facts.Topology.Others...) {
				fmt.Fprint(&got, topology.Switches)
			}
		}
		return nil
	}})
	if want := "[{s1 n[1-4],g[1-4] []}][{b1 g[1-2] []} {b2 g[3-4] []}]"; err != nil || got.String() != want {
		t.Errorf("got %s, %v", &got, err)
	}
}
