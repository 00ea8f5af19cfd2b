package nodelog

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus/testutil"

	"inquest/config"
	"inquest/internal/model"
)

// daemon polls a Source on a folder, from noon, and stores its cursor.
type daemon struct {
	t       testing.TB
	dir     string
	source  *Source
	seconds int
	cursor  []byte
	emitErr error
	facts   model.Facts // of the last poll
}

func newDaemon(t testing.TB, pattern string) *daemon {
	d := &daemon{t: t, dir: t.TempDir()}
	d.start(config.NodeLogs{Files: []string{filepath.Join(d.dir, pattern)}, Timezone: "UTC"})
	return d
}

func (d *daemon) start(settings config.NodeLogs) {
	d.source = &Source{Cluster: "alpha", Config: settings, Rules: rules(d.t),
		CheckNodes: []model.Node{{Name: "n01"}, {Name: "n02", Address: "10.0.0.2"}, {Name: "n03"}}}
}

func (d *daemon) must(err error) {
	d.t.Helper()
	if err != nil {
		d.t.Fatal(err)
	}
}

func (d *daemon) write(name string, lines ...string) {
	path := filepath.Join(d.dir, name)
	file, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	d.must(err)
	_, err = file.WriteString(strings.Join(lines, "\n") + "\n")
	d.must(errors.Join(err, file.Close(), os.Chtimes(path, noon(d.seconds), noon(d.seconds))))
}

func (d *daemon) poll() (model.Progress, error) {
	d.seconds, d.facts = d.seconds+10, model.Facts{}
	return d.source.Poll(d.t.Context(), model.Poll{Nodes: d.source.CheckNodes, Now: noon(d.seconds), Cursor: d.cursor, Since: noon(-86400), Emit: func(facts model.Facts) error {
		if d.emitErr == nil {
			d.cursor, d.facts = facts.Cursor, facts
		}
		return d.emitErr
	}})
}

// want polls, and wants those records: "NODE SECONDS xCOUNT".
func (d *daemon) want(records ...string) {
	d.t.Helper()
	_, err := d.poll()
	d.must(err)
	var got []string
	for _, line := range d.facts.NodeLogs {
		got = append(got, fmt.Sprintf("%s %.0f x%d", line.Node, line.Time.Sub(noon(0)).Seconds(), line.Count))
	}
	if !slices.Equal(got, records) {
		d.t.Fatalf("got %q, want %q; skipped %v", got, records, d.facts.Skipped)
	}
}

func TestFollowsThroughRotationAndRestarts(t *testing.T) {
	d := newDaemon(t, "messages*")
	d.write("messages", logged("n01", -90000, xid), logged("n01", 0, xid))
	if d.want("n01 0 x1"); !d.facts.Backfill || len(d.facts.Skipped) > 0 {
		t.Errorf("the first batch is %+v", d.facts)
	}
	d.write("messages", logged("n01", 11, xid))
	if d.want("n01 0 x2"); d.facts.Backfill {
		t.Error("a new line is taken for history")
	}
	for range 4 {
		d.want()
	}
	d.write("messages", logged("10.0.0.2", 60, xid))
	d.must(os.Rename(filepath.Join(d.dir, "messages"), filepath.Join(d.dir, "messages.1")))
	d.write("messages", logged("N03.example", 61, xid))
	d.start(d.source.Config)
	d.want("n02 60 x1", "n03 61 x1")
	d.want()
}

func TestFollowsAFileForEachNode(t *testing.T) {
	d := newDaemon(t, "*.log")
	if progress, err := d.poll(); err != nil || !strings.Contains(progress.Blind, "no file matches") {
		t.Errorf("without files: %+v, %v", progress, err)
	}
	d.write("n01.log", logged("n01", 1, xid))
	d.write("n01.1.log", logged("n01", -900, xid))
	d.want("n01 -900 x1", "n01 1 x1")
	for range 4 {
		d.want()
	}
	d.must(syscall.Mkfifo(filepath.Join(d.dir, "n00.log"), 0o600))
	d.write("n01.log", logged("n01", 50, xid))
	d.write("n02.log", logged("n02", 50, xid))
	d.want("n01 1 x2", "n02 50 x1")
	if progress, _ := d.poll(); !strings.Contains(progress.Blind, "n00.log is not a regular file") {
		t.Errorf("with a pipe among the files: %+v", progress)
	}
}

func TestWitnessesOfOneSwitchMeetInOneBatch(t *testing.T) {
	d := newDaemon(t, "messages")
	d.write("messages", "Mar  9 12:00:00 n01 cxi_rh[7]: Adding switch=64 to parked switches")
	d.want("n01 0 x1")
	d.write("messages", "Mar  9 12:00:15 n02 cxi_rh[7]: Adding switch=64 to parked switches")
	d.want("n02 15 x1", "n01 0 x1")
}

func TestNothingIsLostOrDoubledByAFailedWrite(t *testing.T) {
	d := newDaemon(t, "messages")
	d.write("messages", logged("n01", 0, xid))
	d.emitErr = errors.New("the disk is full")
	if _, err := d.poll(); !errors.Is(err, d.emitErr) {
		t.Fatalf("error = %v", err)
	}
	d.emitErr = nil
	d.want("n01 0 x1")
}

func TestADamagedCursorIsReportedAndReplaced(t *testing.T) {
	d := newDaemon(t, "messages")
	d.write("messages", logged("n01", 0, xid))
	d.cursor = []byte("damaged")
	if d.want("n01 0 x1"); len(d.facts.Skipped) != 1 {
		t.Errorf("skipped = %v", d.facts.Skipped)
	}
	d.want()
}

func TestWrongClocks(t *testing.T) {
	for name, test := range map[string]struct {
		stamp string
		want  []string
	}{
		"ahead":           {"2026-03-09T15:07:00Z", []string{"n01 20 x1"}},
		"unset":           {"1970-01-01T00:02:00Z", []string{"n01 20 x1"}},
		"in another zone": {"Mar  9 07:00:15", []string{"n01 20 x1"}},
		"merely late":     {"Mar  9 11:20:00", []string{"n01 -2400 x1"}},
		"months behind":   {"2025-11-01T00:00:00Z", nil},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDaemon(t, "messages")
			d.want()
			d.write("messages", test.stamp+" n01 kernel: "+xid)
			if d.want(test.want...); len(d.facts.Skipped) != 1-len(test.want) {
				t.Errorf("skipped = %v", d.facts.Skipped)
			}
		})
	}
	t.Run("while nobody watched", func(t *testing.T) {
		d := newDaemon(t, "messages")
		d.want()
		d.seconds += int(time.Hour.Seconds())
		d.write("messages", "2026-03-09T15:07:00Z n01 kernel: "+xid, logged("login1", 0, xid), logged("n01", 0, "usb 1-1: new device"))
		d.want()
		const want = `# HELP inquest_node_log_lines_total Lines read from the nodes' logs, by what became of them.
# TYPE inquest_node_log_lines_total counter
inquest_node_log_lines_total{cluster="alpha",outcome="bad_time"} 1
inquest_node_log_lines_total{cluster="alpha",outcome="capped"} 0
inquest_node_log_lines_total{cluster="alpha",outcome="forged"} 0
inquest_node_log_lines_total{cluster="alpha",outcome="kept"} 0
inquest_node_log_lines_total{cluster="alpha",outcome="no_host"} 0
inquest_node_log_lines_total{cluster="alpha",outcome="old"} 0
inquest_node_log_lines_total{cluster="alpha",outcome="unknown_host"} 1
inquest_node_log_lines_total{cluster="alpha",outcome="unmatched"} 1
inquest_node_log_lines_total{cluster="alpha",outcome="unreadable"} 0
`
		d.must(testutil.CollectAndCompare(d.source, strings.NewReader(want)))
	})
}

func TestCheck(t *testing.T) {
	for line, want := range map[string]string{
		"":                                     "failed: correct node_logs.files",
		"plain text":                           "failed: write RFC 3164",
		"Mar  9 12:00:00 login1 cron[1]: done": "warning: have syslog record each node",
		"Mar  9 14:00:00 n01 cron[1]: done":    "warning: set node_logs.timezone",
		"Mar  9 12:00:00 n01 cron[1]: done":    "ok: ",
	} {
		d := newDaemon(t, "messages")
		if line != "" {
			d.write("messages", line)
		}
		if got := d.source.Check(t.Context())[0]; !strings.HasPrefix(fmt.Sprintf("%s: %s", got.Status, got.Fix), want) {
			t.Errorf("%q: got %+v, want %q", line, got, want)
		}
	}
}

func BenchmarkPollOf2000Files(b *testing.B) {
	d := newDaemon(b, "*.log")
	for i := range 2000 {
		d.write(fmt.Sprintf("nid%04d.log", i), logged("n01", 0, "usb 1-1: new device"))
	}
	began := time.Now()
	for range 4 {
		d.want()
	}
	first := time.Since(began)
	for b.Loop() {
		d.write("nid0000.log", logged("n01", d.seconds, "usb 1-1: new device"))
		d.want()
	}
	b.ReportMetric(first.Seconds(), "s/start")
	b.ReportMetric(float64(len(d.cursor)), "cursor-bytes")
}
