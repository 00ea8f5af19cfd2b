package nodelog

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"inquest/internal/follow"
	"inquest/internal/logline"
	"inquest/internal/model"
	"inquest/internal/scan"
)

const xid = "NVRM: Xid (PCI:0000:01:00): 79, GPU has fallen off the bus."

var loadRules = sync.OnceValues(func() (*scan.Catalogue, error) { return scan.Load("") })

func rules(t testing.TB) *scan.Catalogue {
	t.Helper()
	catalogue, err := loadRules()
	if err != nil {
		t.Fatal(err)
	}
	return catalogue
}

func utc(text string) time.Time {
	t, err := time.Parse(time.DateTime, text)
	if err != nil {
		panic(err)
	}
	return t
}

// importFile imports text as a file that was last written on 20 March 2026, unless export says otherwise.
func importFile(t testing.TB, export model.Export, text string) (facts model.Facts) {
	t.Helper()
	export.Text, export.Head = strings.NewReader(text), []byte(text)
	export.Zone, export.Modified = cmp.Or(export.Zone, time.UTC), cmp.Or(export.Modified, utc("2026-03-20 00:00:00"))
	export.Cluster = func(string) string { return "alpha" }
	export.Emit = func(_ string, batch model.Facts) error {
		facts.NodeLogs, facts.Skipped = append(facts.NodeLogs, batch.NodeLogs...), append(facts.Skipped, batch.Skipped...)
		return nil
	}
	if _, err := (Format{Rules: rules(t), Now: utc("2026-12-01 00:00:00")}).Read(context.Background(), &export); err != nil {
		t.Fatal(err)
	}
	return facts
}

func importLines(t testing.TB, lines ...string) model.Facts {
	t.Helper()
	return importFile(t, model.Export{}, strings.Join(lines, "\n"))
}

type labelled struct{ Line, Node, Cause, Job string }

func labelledLines(t testing.TB) (cases []labelled) {
	text, err := os.ReadFile("testdata/node-logs.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	for line := range bytes.Lines(text) {
		var c labelled
		if err := json.Unmarshal(line, &c); err != nil {
			t.Fatal(err)
		}
		cases = append(cases, c)
	}
	return cases
}

func TestEveryLabelledLineGetsItsNodeCauseAndJob(t *testing.T) {
	for _, want := range labelledLines(t) {
		facts := importLines(t, want.Line)
		e, _ := new(logline.Parser).Parse([]byte(want.Line))
		got := labelled{Line: want.Line, Node: string(e.Host), Cause: "none"}
		for _, line := range facts.NodeLogs {
			rule, _ := rules(t).Rule(line.Rule)
			got.Node, got.Cause = line.Node, string(rule.Cause)
			if line.RawJob != 0 {
				got.Job = strconv.FormatInt(line.RawJob, 10)
			}
			if line.Time.Before(utc("2026-03-09 00:00:00")) || line.Time.After(utc("2026-03-15 00:00:00")) {
				t.Errorf("%s: placed at %v", want.Line, line.Time)
			}
		}
		if got != want || len(facts.Skipped) > 0 {
			t.Errorf("got %+v\nwant %+v\nskipped %v", got, want, facts.Skipped)
		}
	}
}

func TestFormats(t *testing.T) {
	berlin, err := time.LoadLocation("Europe/Berlin")
	if err != nil {
		t.Fatal(err)
	}
	asBytes := strings.ReplaceAll(fmt.Sprintf("%d", []byte("\x1b[1m"+xid)), " ", ",")
	for _, line := range []string{
		"Mar  9 13:00:05 n01 kernel: " + xid,
		"<4>Mar 09 13:00:05.123456 n01.example kernel: [   12.000001] " + xid + "\r",
		"Mar  9 13:00:05 2026 n01 kernel:[12.000001][ T77] " + xid,
		"Mar  9 2026 13:00:05 n01 kern.warn kernel: <4>" + xid,
		"Mon Mar  9 13:00:05 2026 n01 [12.000001] " + xid,
		"Mar  9 13:00:05 n01 kernel: message repeated 3 times: [ [12.000001] " + xid + "]",
		"2026-03-09T07:00:05.9-05:00 n01 kernel: " + xid,
		"2026-03-09T13:00:05+0100\tn01\tkernel[0]: " + xid,
		"2026-03-09T13:00:05 n01 kernel: " + xid,
		"2026-03-09 13:00:05,250 n01 kernel: " + xid,
		"2026/03/09 12:00:05 UTC n01 kernel: " + xid,
		"2026-03-09 14:00:05 +0200 n01 kernel: " + xid,
		"Mon 2026-03-09 13:00:05 CET n01 kernel: " + xid,
		"\x1b[1;31mMar\u00a0 9\u00a013:00:05 n01\x1b[m\x1b[K kernel: " + xid,
		"Mar  9 13:00:05 n01/relay kernel: " + xid,
		"Mar  9 13:00:05 local@n01/relay kernel: " + xid,
		"1773057605.000001 n01 kernel: " + xid,
		`120 <4>1 2026-03-09T12:00:05Z n01 kernel - - [a b="\"]"][c] ` + "\ufeff" + xid,
		"<4>1 2026-03-09T12:00:05Z n01 - - - - kernel: " + xid,
		`{ "X" : "\"MESSAGE\":\"no\"", "Y":"MESSAGE", "MESSAGE" : "` + xid + `\n", "_TRANSPORT" : "kernel", "_HOSTNAME" : "n01", "__REALTIME_TIMESTAMP" : 1773057605000000 }`,
		"\x1e" + `{"__REALTIME_TIMESTAMP":"1773057605000000","_HOSTNAME":"n01","SYSLOG_IDENTIFIER":"kernel","MESSAGE":` + asBytes + `}`,
	} {
		export := model.Export{Zone: berlin, Head: []byte(line)}
		facts := importFile(t, export, line)
		if _, ok := (Format{}).Recognize(&export); !ok {
			t.Errorf("%q is not recognized", line)
		}
		if got := facts.NodeLogs; len(got) != 1 || got[0].Node != "n01" || !got[0].Time.Equal(utc("2026-03-09 12:00:05")) ||
			got[0].Text != "kernel: "+xid || got[0].Device != "0000:01:00" {
			t.Errorf("%q gave %+v", line, facts)
		}
	}
}

func TestOtherFilesAreNotRecognized(t *testing.T) {
	for _, head := range []string{
		"", "JobID|State\n1|FAILED\n", `{"jobs":[]}`, "2026-03-09T12:00:05|2026-03-09T13:00:05|FAILED\n",
		"2026-03-09T12:00:05 2026-03-09T13:00:05 n01 DOWN\n", "2026-03-09 12:00:05 INFO: step 1\n", "[2026-03-09T12:00:05.001] error: x\n",
	} {
		if _, ok := (Format{}).Recognize(&model.Export{Head: []byte(head)}); ok {
			t.Errorf("%q is taken for a node log", head)
		}
	}
}

func TestYearsAndZonesThatLinesLeaveOut(t *testing.T) {
	berlin, _ := time.LoadLocation("Europe/Berlin")
	for name, test := range map[string]struct {
		export model.Export
		stamps []string
		want   string // of the last
	}{
		"last year's December": {model.Export{Modified: utc("2026-01-02 00:00:00")}, []string{"Dec 31 23:59:00"}, "2025-12-31 23:59:00"},
		"a date in the name":   {model.Export{Path: "/logs/messages-20240107"}, []string{"Dec 31 23:59:00"}, "2023-12-31 23:59:00"},
		"a leap day":           {model.Export{Modified: utc("2025-01-02 00:00:00")}, []string{"Feb 29 10:00:00"}, "2024-02-29 10:00:00"},
		"a dated neighbour":    {model.Export{}, []string{"2022-12-31T23:00:00Z", "Jan  1 01:00:00"}, "2023-01-01 01:00:00"},
		"the first 02:30":      {model.Export{Zone: berlin}, []string{"Oct 26 01:50:00", "Oct 26 02:30:00"}, "2025-10-26 00:30:00"},
		"the second 02:10":     {model.Export{Zone: berlin}, []string{"Oct 26 01:50:00", "Oct 26 02:55:00", "Oct 26 02:10:00"}, "2025-10-26 01:10:00"},
	} {
		suffix := " n01 kernel: " + xid + "\n"
		logs := importFile(t, test.export, strings.Join(test.stamps, suffix)+suffix).NodeLogs
		if len(logs) != len(test.stamps) || !logs[len(logs)-1].Time.Equal(utc(test.want)) {
			t.Errorf("%s: got %+v, want %s", name, logs, test.want)
		}
	}
}

func TestBadLinesAreCountedAndTheRestKept(t *testing.T) {
	facts := importLines(t,
		"-- Boot 1f2e --", "", "\x00\xff garbage", `{"_HOSTNAME":"n01","MESSAGE":"cut sho`,
		"1970-01-01T00:00:09Z n01 kernel: "+xid, "2031-01-01T00:00:00Z n01 kernel: "+xid, "Feb 30 10:00:00 n01 kernel: "+xid,
		"Mon 2026-03-09 13:00:05 XYZ n01 kernel: "+xid,
		"Mar  9 12:00:00 localhost kernel: "+xid, "Mar  9 12:00:00 n[1-9] kernel: "+xid,
		`{"__REALTIME_TIMESTAMP":"1773057605000000","_HOSTNAME":"n01","_TRANSPORT":"syslog","SYSLOG_IDENTIFIER":"kernel","MESSAGE":"`+xid+`"}`,
		"Mar  9 12:00:00 n01 sshd[7]: Invalid user kernel: "+xid,
		"Mar  9 12:00:00 n02 kernel: "+xid,
	)
	var got []string
	for _, skipped := range facts.Skipped {
		got = append(got, fmt.Sprintf("%d: %s", skipped.Line, skipped.Reason))
	}
	const want = `3: not syslog or journal JSON with a time and a host; 2 lines in all
9: from a host that is none of the cluster's nodes ("localhost"); 2 lines in all
5: its time cannot be read, or comes from a wrong clock ("1970-01-01T00:00:09Z"); 4 lines in all
11: logged by an ordinary user in the name of the kernel or a daemon`
	if strings.Join(got, "\n") != want || len(facts.NodeLogs) != 1 || facts.NodeLogs[0].Node != "n02" {
		t.Errorf("kept %+v, and skipped\n%s", facts.NodeLogs, strings.Join(got, "\n"))
	}
}

func FuzzRead(f *testing.F) {
	for _, c := range labelledLines(f) {
		f.Add([]byte(c.Line))
	}
	now := utc("2026-12-01 00:00:00")
	f.Fuzz(func(t *testing.T, line []byte) {
		r := newReader(rules(t))
		r.read(&follow.Record{Text: line}, &origin{Clock: logline.Clock{Zone: time.UTC, Now: now, Written: now}})
		for _, got := range r.repeats.flush() {
			if got.Node == "" || got.Count < 1 || got.Time.After(now.Add(logline.MaxAhead)) || got.Time.Year() < 2001 {
				t.Errorf("kept %+v", got)
			}
		}
	})
}

func BenchmarkRead(b *testing.B) {
	const message = "Started session-4412.scope - Session 4412 of User root, on behalf of the nightly inventory."
	for name, line := range map[string]string{
		"unmatched-syslog":  "2026-03-09T12:00:05.123456+00:00 nid001234 systemd[1]: " + message,
		"unmatched-kernel":  "Mar  9 12:00:05 nid001234 kernel: [416657.563185] audit: type=1400 audit(1773057605.123:77): " + message,
		"unmatched-journal": strings.Replace(labelledLines(b)[7].Line, "Detected", "Ignored", 1),
		"flood":             "Mar  9 12:00:05 nid001234 kernel: " + xid,
	} {
		b.Run(name, func(b *testing.B) {
			r, record, now := newReader(rules(b)), &follow.Record{Text: []byte(line)}, utc("2026-12-01 00:00:00")
			clock := &origin{Clock: logline.Clock{Zone: time.UTC, Now: now, Written: now}}
			b.SetBytes(int64(len(line)))
			b.ReportAllocs()
			for b.Loop() {
				r.read(record, clock)
			}
		})
	}
}

func rulesOf(facts model.Facts) string {
	var got []string
	for _, line := range facts.NodeLogs {
		got = append(got, line.Node+" "+string(line.Rule))
	}
	for _, skipped := range facts.Skipped {
		got = append(got, skipped.Reason)
	}
	return strings.Join(got, ", ")
}

func TestAnUnusedPortAtBootIsNoFault(t *testing.T) {
	const unplugged = "mlx5_core 0000:01:00.1: Port module event: module 1, Cable unplugged"
	got := rulesOf(importLines(t,
		"Mar  9 12:00:00 n01 kernel: [   14.100000] "+unplugged,
		"Mar  9 12:00:00 n02 kernel: Linux version 5.14.0", "Mar  9 12:00:20 n02 kernel: "+unplugged,
		"Mar  9 12:00:00 n03 kernel: [90014.100000] "+unplugged, "Mar  9 12:30:00 n02 kernel: "+unplugged,
	))
	if got != "n02 node-starting, n03 node-cable, n02 node-cable" {
		t.Errorf("got %s", got)
	}
}

func TestEntriesOfSeveralLines(t *testing.T) {
	const fields = `"__REALTIME_TIMESTAMP" : "1773057605000000",` + "\n\t" + `"_HOSTNAME" : "n01",` + "\n\t" + `"_TRANSPORT" : "kernel",` + "\n\t"
	indent := strings.Repeat(" ", len("Mar 09 12:00:05 n01 kernel: "))
	for text, want := range map[string]string{
		"Mar 09 12:00:05 n01 kernel: NVRM: GPU at PCI:0000:01:00\n" + indent + "first\n" + indent + xid: "n01 node-gpu-lost",
		"Mar 09 12:00:05 n01 kernel: NVRM: GPU at PCI:0000:01:00#012" + xid:                             "n01 node-gpu-lost",
		"{" + strings.ReplaceAll(fields, "\n", "") + `"MESSAGE":"first\n` + xid + `"}`:                  "n01 node-gpu-lost",
		"{\n\t" + fields + `"MESSAGE" : "` + xid + "\"\n}\n":                                            "n01 node-gpu-lost",
		// A further line of a user's message is still the user's.
		"Mar 09 12:00:05 n01 ana[7]: first\n" + indent + "Mar 09 12:00:05 n02 kernel: " + xid: "",
	} {
		if _, ok := (Format{}).Recognize(&model.Export{Head: []byte(text)}); !ok {
			t.Errorf("%q is not recognized", text)
		}
		if got := rulesOf(importLines(t, text)); got != want {
			t.Errorf("%q gives %q", text, got)
		}
	}
}

func TestADaemonsOwnFileGetsItsNodeFromItsPathOrItsText(t *testing.T) {
	const prolog = "[2026-03-09T12:00:05.001] error: [job 81] prolog failed status=1:0\n"
	const cancelled = "[2026-03-09T12:00:06.001] [80.0] error: *** STEP 80.0 ON gpu-b CANCELLED AT 2026-03-09T12:00:06 ***\n"
	for _, test := range []struct{ path, text, want string }{
		{"/logs/slurmd-n01.log", prolog, "n01 node-slurm-prolog"},
		{"/logs/slurmd.n01.log-20260309.gz", prolog, "n01 node-slurm-prolog"},
		{"/logs/n01.log", prolog, "n01 node-slurm-prolog"},
		{"/logs/n01/var/log/slurm/slurmd.log.1", prolog, "n01 node-slurm-prolog"},
		{"slurmd.log", prolog + cancelled, "gpu-b node-slurm-prolog"},
		{"/home/ana/slurmd.log", prolog, noHost.problem()},
		{"n01/fabricmanager.log", "[Mar 09 2026 12:00:05] [ERROR] [tid 7] detected NVSwitch fatal error 20034 on fid 0 on NVSwitch pci bus id 0:5:0.0 physical id 1 port 3", "n01 node-nvlink-fatal"},
		{"dmesg-n01.txt", "[Mon Mar  9 12:00:05 2026] " + xid, "n01 node-gpu-lost"},
	} {
		export := model.Export{Path: test.path, Head: []byte(test.text)}
		if _, ok := (Format{}).Recognize(&export); !ok {
			t.Errorf("%s is not recognized", test.path)
		}
		if got := rulesOf(importFile(t, export, test.text)); got != test.want {
			t.Errorf("%s gives %q", test.path, got)
		}
	}
}
