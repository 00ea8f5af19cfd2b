package pipeline_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus/testutil"

	"inquest/collectors/fabric"
	"inquest/config"
	"inquest/correlate/incident/direct"
	"inquest/daemon/pipeline"
	"inquest/internal/command"
	"inquest/internal/model"
)

const discoverTool, countersTool = "ibnetdiscover", "ibqueryerrors"

func capture(t testing.TB, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("../../collectors/fabric/testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

type answer struct {
	stdout, stderr string
	err            error
}

// fabricRig polls a fabric source whose tools give recorded answers, and stores what it emits.
type fabricRig struct {
	source   *fabric.Source
	judged   *pipeline.Fabric
	nodes    []model.Node
	answers  map[string]answer
	calls    []string
	now      time.Time
	toolTime time.Duration

	cursor   []byte
	emitErr  error
	writes   int
	signals  []model.Signal
	topology *model.Topology
}

func newFabricRig(t testing.TB) *fabricRig {
	d := &fabricRig{now: time.Date(2026, 3, 9, 0, 0, 0, 0, time.UTC), answers: map[string]answer{
		discoverTool: {stdout: capture(t, "healthy.ibnetdiscover")},
		countersTool: {stdout: capture(t, "healthy.ibqueryerrors")},
	}}
	d.restart()
	return d
}

func (d *fabricRig) restart() {
	d.source = &fabric.Source{Config: config.Default().Fabric, Runner: d, Clock: func() time.Time { return d.now }}
	d.judged = &pipeline.Fabric{FabricSource: d.source, Judge: &direct.Fabric{Quiet: time.Hour}}
	d.source.Config.HostsFile = ""
}

func (d *fabricRig) Run(_ context.Context, call command.Call, read func(io.Reader) error) (string, error) {
	d.calls, d.now = append(d.calls, call.Program+" "+strings.Join(call.Args, " ")), d.now.Add(d.toolTime)
	given := d.answers[call.Program]
	if err := read(strings.NewReader(given.stdout)); given.err == nil {
		return given.stderr, err
	}
	return given.stderr, given.err
}

func (d *fabricRig) poll() (model.Progress, error) {
	d.now = d.now.Add(time.Minute)
	return d.judged.Poll(context.Background(), model.Poll{Now: d.now, Cursor: d.cursor, Nodes: d.nodes, Emit: func(facts model.Facts) error {
		if d.emitErr != nil {
			return d.emitErr
		}
		d.writes, d.cursor, d.signals = d.writes+1, facts.Cursor, append(d.signals, facts.Signals...)
		if facts.Topology != nil {
			d.topology = facts.Topology
		}
		return nil
	}})
}

func (d *fabricRig) mustPoll(t *testing.T, times int) {
	t.Helper()
	for range times {
		if progress, err := d.poll(); err != nil || progress.Blind != "" {
			t.Fatalf("poll: %+v, %v", progress, err)
		}
	}
}

func (d *fabricRig) wantSignal(t *testing.T, want string) {
	t.Helper()
	if len(d.signals) != 1 || d.signals[0].Name != want {
		t.Fatalf("signals = %+v, want one for %q", d.signals, want)
	}
}

func TestALeafLostWhileTheDaemonWasDownIsNamed(t *testing.T) {
	d := newFabricRig(t)
	d.mustPoll(t, 1)
	d.restart()
	d.answers[discoverTool] = answer{stdout: capture(t, "leaf-down.ibnetdiscover")}
	d.mustPoll(t, 3)
	d.wantSignal(t, "leaf2")
	if got := d.topology.Addresses["lid:9"]; got != "n05" {
		t.Errorf("lid:9 = %q, want the lost n05", got)
	}
}

func TestASignalOutlivesAFailedWrite(t *testing.T) {
	d := newFabricRig(t)
	d.mustPoll(t, 1)
	d.answers[countersTool] = answer{stdout: capture(t, "bad-link.ibqueryerrors"), err: &command.ExitError{Status: 1}}
	d.emitErr = errors.New("the disk is full")
	if _, err := d.poll(); !errors.Is(err, d.emitErr) {
		t.Fatalf("error = %v", err)
	}
	d.emitErr = nil
	d.mustPoll(t, 1)
	d.wantSignal(t, "leaf1:7 - spine1:1")

	const want = `# HELP inquest_fabric_port_unhealthy 1 for each unhealthy link, named by its end nearer to the hosts.
# TYPE inquest_fabric_port_unhealthy gauge
inquest_fabric_port_unhealthy{cluster="alpha",device="leaf1",peer="spine1",peer_port="1",port="7",trouble="flapping"} 1
`
	if err := testutil.CollectAndCompare(fabric.Metrics{Cluster: "alpha", Health: d.judged.Health}, strings.NewReader(want), "inquest_fabric_port_unhealthy"); err != nil {
		t.Error(err)
	}
	if problems, err := testutil.CollectAndLint(fabric.Metrics{Cluster: "alpha", Health: d.judged.Health}); len(problems) > 0 || err != nil {
		t.Error(problems, err)
	}
}

func TestCongestionCostsNoSignalWriteOrSeries(t *testing.T) {
	d := newFabricRig(t)
	d.mustPoll(t, 1)
	writes := d.writes
	d.answers[countersTool] = answer{stdout: capture(t, "congestion.ibqueryerrors"), err: &command.ExitError{Status: 1}}
	d.mustPoll(t, 3)
	if series := testutil.CollectAndCount(fabric.Metrics{Cluster: "alpha", Health: d.judged.Health}); len(d.signals) > 0 || d.writes != writes || series != 4 {
		t.Errorf("%d signals, %d writes and %d series, want only the 4 totals", len(d.signals), d.writes-writes, series)
	}
}

func TestFailingTools(t *testing.T) {
	for name, test := range map[string]struct {
		tool               string
		answer             answer
		blind, err, advice string
	}{
		"cut off":    {discoverTool, answer{stdout: capture(t, "cut-off.ibnetdiscover")}, "sees no switch", "", "ibstat"},
		"no manager": {countersTool, answer{stderr: "Query SA failed\n"}, "Query SA failed", "", "sminfo"},
		"no routes":  {countersTool, answer{stdout: "## Summary: 12 nodes checked\n##  17 PMA query failures\n"}, "17 failed", "", "sminfo"},
		"missing":    {discoverTool, answer{err: fmt.Errorf("run: %w", exec.ErrNotFound)}, "", "not found", "infiniband-diags"},
		"hanging":    {countersTool, answer{err: context.DeadlineExceeded}, "", "deadline", "fabric.timeout"},
		"no rights":  {countersTool, answer{err: &command.ExitError{Status: 255, Stderr: "can't open UMAD port"}}, "", "UMAD", "umad"},
	} {
		t.Run(name, func(t *testing.T) {
			d := newFabricRig(t)
			d.mustPoll(t, 1)
			d.answers[test.tool] = test.answer
			for range 3 {
				progress, err := d.poll()
				if !says(progress.Blind, test.blind) || (err != nil) != (test.err != "") || !strings.Contains(fmt.Sprint(err), test.err) {
					t.Fatalf("poll: %+v, %v", progress, err)
				}
			}
			if len(d.signals) > 0 {
				t.Errorf("signals = %+v", d.signals)
			}
			results := d.source.Check(t.Context(), nil)
			if last := results[len(results)-1]; last.Status != model.CheckFailed || !strings.Contains(last.Fix, test.advice) {
				t.Errorf("check: %+v", last)
			}
		})
	}
}

func says(text, want string) bool {
	return strings.Contains(text, want) && (text == "") == (want == "")
}

func TestLinksAreJudgedWhileTheCountersHang(t *testing.T) {
	d := newFabricRig(t)
	d.mustPoll(t, 1)
	d.answers = map[string]answer{discoverTool: {stdout: capture(t, "leaf-down.ibnetdiscover")}, countersTool: {err: context.DeadlineExceeded}}
	for range 2 {
		if _, err := d.poll(); err == nil {
			t.Error("the source is healthy")
		}
	}
	d.wantSignal(t, "leaf2")
}

func TestASlowFabricIsGivenRest(t *testing.T) {
	d := newFabricRig(t)
	d.toolTime = time.Minute
	d.mustPoll(t, 4)
	if len(d.calls) != 2 {
		t.Errorf("calls in the 3 minutes after a sweep of 2: %q", d.calls[2:])
	}
	if d.mustPoll(t, 1); len(d.calls) != 4 {
		t.Errorf("no sweep after 4 minutes of rest")
	}
	if got := d.source.Patience(); got != 4*time.Minute {
		t.Errorf("patience = %v", got)
	}
}

func TestADamagedCursorIsReplaced(t *testing.T) {
	d := newFabricRig(t)
	d.cursor = []byte("damaged")
	if d.mustPoll(t, 1); len(d.topology.Switches) != 4 {
		t.Errorf("topology = %+v", d.topology)
	}
}

func TestSettingsReachTheTools(t *testing.T) {
	d := newFabricRig(t)
	d.source.Config = config.Fabric{CommandPrefix: []string{"sudo", "-n"}, Device: "mlx5_1", Port: 2, NodeNameMap: "/etc/names"}
	d.source.Check(t.Context(), nil)
	if want := "sudo -n ibnetdiscover --Ca mlx5_1 --Port 2 --node-name-map /etc/names"; d.calls[0] != want {
		t.Errorf("ran %q, want %q", d.calls[0], want)
	}
}

func TestAddressesComeFromTheHostsFile(t *testing.T) {
	d := newFabricRig(t)
	d.source.Config.HostsFile = filepath.Join(t.TempDir(), "hosts")
	d.nodes = []model.Node{{Name: "n01"}}
	const hosts = "127.0.1.1 n01\n10.2.0.1 other n01-ib0.example # IPoIB\n#10.2.0.2 n01\n10.2.0.3 login1\n"
	if err := os.WriteFile(d.source.Config.HostsFile, []byte(hosts), 0o600); err != nil {
		t.Fatal(err)
	}
	d.mustPoll(t, 1)
	if got := d.topology.Addresses; got["10.2.0.1"] != "n01" || len(got) != 8+1 {
		t.Errorf("addresses = %v, want 8 LIDs and 10.2.0.1", got)
	}
}

// Whatever the parsers accept must be safe to judge, also after another fabric.
func FuzzFabricTools(f *testing.F) {
	f.Add(capture(f, "cut-off.ibnetdiscover"), capture(f, "bad-link.ibqueryerrors"))
	f.Add(capture(f, "leaf-down.ibnetdiscover"), capture(f, "congestion.ibqueryerrors"))
	healthy := capture(f, "healthy.ibnetdiscover")
	f.Fuzz(func(t *testing.T, discovered, counters string) {
		d := newFabricRig(t)
		for _, text := range []string{healthy, discovered, discovered, healthy} {
			d.answers = map[string]answer{discoverTool: {stdout: text}, countersTool: {stdout: counters, stderr: counters}}
			if _, err := d.poll(); err != nil {
				continue
			}
			if health := d.judged.Health(); len(d.judged.Judge.Topology().Switches) != health.Switches {
				t.Fatalf("the topology and the health disagree: %+v", health)
			}
		}
	})
}
