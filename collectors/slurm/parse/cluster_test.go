package parse_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"inquest/collectors/slurm/parse"
	"inquest/internal/model"
)

// skips gathers the numbers of the lines that were skipped.
type skips []int64

func (s *skips) add(line int64, _ error) { *s = append(*s, line) }

func TestNodesOnOneLineOrMany(t *testing.T) {
	const text = `NodeName=n01 Arch=x86_64
   CPUTot=64 Gres=gpu:a100:4(S:0-1) NodeAddr=10.0.0.1 RealMemory=1024
   State=MIXED+DRAIN Partitions=gpu,all
   Reason=NHC: State=IDLE [not a stamp] [root@2026-03-09T12:00:00]
   Comment=x

NodeName=n02 CPUTot=8 State=DOWN* Reason=Not responding [slurm@2026-03-09T12:00:00] InstanceId=(null)
NodeName=n03 State=FUTURE
NodeName=n[4-5] State=IDLE
`
	var skipped skips
	nodes, err := parse.Nodes(strings.NewReader(text), parse.Clock{}, skipped.add)
	if err != nil || len(nodes) != 2 || fmt.Sprint(skipped) != "[9]" {
		t.Fatalf("got %+v, skipped %v, %v", nodes, skipped, err)
	}
	for i, want := range []string{
		"n01|draining|health-check|NHC: State=IDLE [not a stamp]|root|[gpu all]|10.0.0.1|64|4",
		"n02|down|not-responding|Not responding|slurm|[]||8|0",
	} {
		n := nodes[i]
		got := fmt.Sprintf("%s|%s|%s|%s|%s|%v|%s|%d|%d", n.Name, n.Availability, n.Class, n.Reason, n.By, n.Partitions, n.Address, n.CPUs, n.GPUs)
		if got != want || !n.Since.Equal(noon) {
			t.Errorf("got  %s since %v\nwant %s", got, n.Since, want)
		}
	}
}

func TestAnEventsNumericStateOutranksItsWord(t *testing.T) {
	table := parse.NewEventTable([]string{"NodeName", "TimeStart", "Duration", "State", "StateRaw", "User"}, parse.Clock{})
	row, err := table.Read([]string{"n01", "2026-03-09T12:00:00", "00:10:00", "MAINT", "33282", "root(0)"})
	event, ok := row.NodeEvent()
	if err != nil || !ok || event.Availability != model.NodeDrained || event.Class != model.ReasonMaintenance || event.By != "root" || event.End.Sub(noon) != 10*time.Minute {
		t.Errorf("got %+v, %v", event, err)
	}
	if _, err := table.Read([]string{"n01", "Unknown", "", "DOWN", "", ""}); err == nil {
		t.Error("an event without a start was read")
	}
}

func TestOnlyReservationsForMaintenanceAreKept(t *testing.T) {
	const text = `ReservationName=class StartTime=2026-03-09T12:00:00 EndTime=2026-03-09T13:00:00 Nodes=n01 Flags=SPEC_NODES
ReservationName=spring StartTime=2026-03-09T12:00:00 EndTime=2026-03-09T13:00:00
   Nodes=n[01-04] Flags=MAINT,IGNORE_JOBS
ReservationName=bad StartTime=soon Nodes=n01 Flags=MAINT`
	var skipped skips
	windows, err := parse.Maintenance(strings.NewReader(text), parse.Clock{}, skipped.add)
	want := model.Maintenance{Name: "spring", Nodes: "n[01-04]", Start: noon, End: noon.Add(time.Hour)}
	if err != nil || len(windows) != 1 || windows[0] != want || fmt.Sprint(skipped) != "[4]" {
		t.Errorf("got %+v, skipped %v, %v", windows, skipped, err)
	}
}

func TestEachFormOfATopologyGivesTheSameSwitches(t *testing.T) {
	for form, text := range map[string]string{
		"topology.conf": "# leaves\nswitchname = leaf1 \\\n Nodes=n[01-04]\nSwitchName=top Switches=leaf[1]\n",
		"scontrol":      "SwitchName=leaf1 Level=0 LinkSpeed=1 Nodes=n[01-04]\nSwitchName=top Level=1 LinkSpeed=1 Nodes=n[01-04] Switches=leaf1\n",
		"topology.yaml": "---\n- topology: main\n  tree:\n    switches:\n      - {switch: leaf1, nodes: 'n[01-04]'}\n      - {switch: top, children: leaf1}\n",
	} {
		var skipped skips
		topology, err := parse.Topology(strings.NewReader(text), skipped.add)
		if got := fmt.Sprint(topology.Switches); err != nil || skipped != nil || !parse.IsTopology([]byte(text)) || got != "[{leaf1 n[01-04] []} {top  [leaf1]}]" {
			t.Errorf("%s gives %s, skipped %v, %v", form, got, skipped, err)
		}
	}
	var skipped skips
	topology, _ := parse.Topology(strings.NewReader("SwitchName=a Nodes=n[4-\nInclude more.conf\nBlockName=b Nodes=n1\n"), skipped.add)
	if len(topology.Switches) != 1 || fmt.Sprint(skipped) != "[1 2]" {
		t.Errorf("got %+v, skipped %v", topology, skipped)
	}
}

func TestALineOverTheLimitIsRefusedByItsNumber(t *testing.T) {
	_, err := parse.Nodes(strings.NewReader("\nNodeName="+strings.Repeat("n", parse.MaxLine)), parse.Clock{}, nil)
	if err == nil || !strings.Contains(err.Error(), "line 2") {
		t.Errorf("got %v", err)
	}
}

func TestEachTopologyOfAFileStaysApart(t *testing.T) {
	const text = `- topology: gpus
  block: {blocks: [{block: s1, nodes: 'g[1-4]'}, {block: b2, nodes: 'g[5-8]'}]}
- topology: none
  flat: true
- topology: main
  cluster_default: true
  tree: {switches: [{switch: s1, nodes: 'n[1-4],g[1-8]'}]}
`
	topology, err := parse.Topology(strings.NewReader(text), nil)
	if err != nil || len(topology.Others) != 1 ||
		fmt.Sprint(topology.Switches, topology.Others[0].Switches) != "[{s1 n[1-4],g[1-8] []}] [{gpus/s1 g[1-4] []} {b2 g[5-8] []}]" {
		t.Errorf("got %+v, %v", topology, err)
	}
}
