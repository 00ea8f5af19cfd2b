package fabric

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"inquest/internal/hostnames"
	"inquest/internal/model"
)

func capture(t testing.TB, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// unusual has what the simulator never prints, in the forms of ibnetdiscover.c.
const unusual = `Switch	41 "S-b8599f0300aa0000"		# "MF0;ib-core:MCS8500/L05/U1" enhanced port 0 lid 300 lmc 0
[1][ext 7]	"H-0c42a10300bb0000"[2](c42a10300bb0002) 		# "gpu7 HCA-1" lid 20 2xFDR10 s=4 w=2 v=4
[2]	"H-0c42a10300cc0000"[1](c42a10300cc0000) 		# "x" lid 1 "y" lid 0 1x??? (scp)

Ca	2 "H-0c42a10300bb0000"		# "MT4123 ConnectX6 Mellanox Technologies"
[2](c42a10300bb0002) 	"S-b8599f0300aa0000"[1][ext 7]		# lid 20 lmc 1 "MF0;ib-core:MCS8500/L05/U1" lid 300 2xFDR10

Rt	1 "R-0c42a10300cc0000"		# "x" lid 1 "y"
[1](c42a10300cc0000) 	"S-b8599f0300aa0000"[2]		# lid 0 lmc 0 "MF0;ib-core:MCS8500/L05/U1" lid 300 1x???
`

func TestDiscovery(t *testing.T) {
	fabric, err := parseDiscovery(strings.NewReader(strings.ReplaceAll(unusual, "\n", "\r\n")))
	if err != nil {
		t.Fatal(err)
	}
	const core, gpu, router = 0xb8599f0300aa0000, 0x0c42a10300bb0000, 0x0c42a10300cc0000
	want := &model.FabricSurvey{
		Devices: []model.FabricDevice{
			{GUID: core, Switch: true, Name: "ib-core-L05", LIDs: []uint16{300}},
			{GUID: gpu, Host: "gpu7", Name: "HCA-1", LIDs: []uint16{20, 21}},
			{GUID: router},
		},
		Links: []model.FabricLink{
			{Ends: [2]model.FabricPort{{Device: core, Number: 1}, {Device: gpu, Number: 2}}, Rate: "2xFDR10", Gbps: 20},
			{Ends: [2]model.FabricPort{{Device: core, Number: 2}, {Device: router, Number: 1}}, Rate: "1x"},
		},
	}
	if diff := cmp.Diff(want, fabric.survey(nil)); diff != "" {
		t.Error(diff)
	}
}

func TestDiscoveryRefusesWhatWouldLookLikeDeadLinks(t *testing.T) {
	healthy := capture(t, "healthy.ibnetdiscover")
	for want, text := range map[string]string{
		"listed no device": "",
		"is incomplete":    healthy[:strings.LastIndex(healthy, "vendid")],
		"line 11":          strings.Replace(healthy, `"H-0000000000100008"[1]`, "???", 1),
	} {
		if _, err := parseDiscovery(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error = %v, want %q", err, want)
		}
	}
}

func TestNames(t *testing.T) {
	hosts := hostnames.NewIndex([]model.Node{{Name: "n03"}})
	for description, want := range map[string]string{
		"n03 mlx5_0": "n03/mlx5_0", "N03.example": "n03/", "n03 <b>port</b>": "n03/b-port-b", "oss1.example mlx5_2": "oss1/mlx5_2",
		"localhost mlx5_0": "/", "MT4123 ConnectX6 Mellanox Technologies": "/", "Mellanox Technologies Aggregation Node": "/",
	} {
		if host, name := adapterName(description, hosts); host+"/"+name != want {
			t.Errorf("adapterName(%q) = %q, %q, want %q", description, host, name, want)
		}
	}
	for description, want := range map[string]string{
		"leaf1": "leaf1", "MF0;ibsw-01:MQM8700/U1": "ibsw-01", "Quantum Mellanox Technologies": "", "rack 3 top": "rack-3-top",
	} {
		if got := switchName(description); got != want {
			t.Errorf("switchName(%q) = %q, want %q", description, got, want)
		}
	}
}

func TestErrorReport(t *testing.T) {
	fabric, err := parseDiscovery(strings.NewReader(capture(t, "healthy.ibnetdiscover")))
	if err != nil {
		t.Fatal(err)
	}
	const wide = "   GUID 0x100009 port 1: [SymbolErrorCounter == 65535 (63.999K)]\n##          1 PMA query failures\n"
	report, err := parseErrorReport(strings.NewReader(capture(t, "bad-link.ibqueryerrors") + wide))
	if err != nil {
		t.Fatal(err)
	}
	want := &model.CounterReading{
		Ports: map[model.FabricPort]model.PortCounts{
			{Device: 0x200002, Number: 7}: {Values: [...]uint64{65535, 812, 31, 0, 4}, Full: [model.CounterCount]bool{true}},
			{Device: 0x100008, Number: 1}: {Values: [model.CounterCount]uint64{65535}},
			{Device: 0x10000a, Number: 1}: {},
		},
		Unread: map[model.FabricPort]bool{{Device: 0x10000e, Number: 1}: true},
	}
	const warning = "ibwarn: [7] print_errors: IB_GSI_PORT_COUNTERS query failed on n08 mlx5_0, Lid 12 port 1\n"
	if diff := cmp.Diff(want, report.reading(fabric, warning)); diff != "" {
		t.Error(diff)
	}
}

func BenchmarkDiscoveryOf20000Nodes(b *testing.B) {
	var switches, hosts strings.Builder
	for leaf := 1; leaf <= 1000; leaf++ {
		fmt.Fprintf(&switches, "Switch\t40 \"S-%016x\"\t\t# \"leaf%[1]d\" base port 0 lid %[1]d lmc 0\n", leaf)
		for port := 1; port <= 20; port++ {
			host := 1000 + 20*leaf + port
			fmt.Fprintf(&switches, "[%d]\t\"H-%016x\"[1](%[2]x) \t\t# \"n%[2]d mlx5_0\" lid %[2]d 4xHDR\n", port, host)
			fmt.Fprintf(&hosts, "Ca\t1 \"H-%016x\"\t\t# \"n%[1]d mlx5_0\"\n", host)
			fmt.Fprintf(&hosts, "[1](%x) \t\"S-%016x\"[%d]\t\t# lid %[1]d lmc 0 \"leaf%[2]d\" lid %[2]d 4xHDR\n", host, leaf, port)
		}
	}
	text := switches.String() + hosts.String()
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		fabric, err := parseDiscovery(strings.NewReader(text))
		if err != nil || len(fabric.survey(nil).Links) != 20000 {
			b.Fatal(err)
		}
	}
}
