package slurmdb

import (
	"errors"
	"fmt"
	"maps"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"inquest/collectors/slurm/record"
	"inquest/internal/model"
)

// fill scans values into a row as the driver would. Other columns are NULL.
func fill(t testing.TB, columns []column, values map[string]any) {
	t.Helper()
	for _, c := range columns {
		value := values[c.name]
		switch plain := value.(type) {
		case int:
			value = int64(plain)
		case string:
			value = []byte(plain)
		}
		if err := c.into.Scan(value); err != nil {
			t.Fatalf("%s: %v", c.name, err)
		}
	}
}

func jobOf(t testing.TB, changes map[string]any) (*record.Job, error) {
	t.Helper()
	values := map[string]any{
		"job_db_inx": "9223372036854775841", "id_job": 70, "id_array_job": 0, "id_array_task": noValue, "array_max_tasks": 0,
		"het_job_id": 0, "het_job_offset": noValue, "id_user": 1000, "user": "alice", "acct": "physics", "partition": "gpu",
		"job_name": "solve", "state": 5, "exit_code": 139 << 8, "derived_ec": 0, "timelimit": 90, "nodelist": "n[01-02]",
		"time_submit": 1000, "time_start": 1010, "time_end": 1100, "work_dir": "/w",
		"tres_alloc": "1=8,2=4096,4=2,1001=4,1002=4",
	}
	maps.Copy(values, changes)
	var row jobRow
	fill(t, append(row.columns(), row.associationColumns()...), values)
	return row.job(&schema{resources: map[int64]string{1: "cpu", 2: "mem", 4: "node", 1001: "gres/gpu", 1002: "gres/gpu:a100"}})
}

func TestJobRow(t *testing.T) {
	job, err := jobOf(t, nil)
	if err != nil {
		t.Fatal(err)
	}
	want := model.Attempt{
		ID: model.NewAttemptID("c", 70, time.Unix(1000, 0)), Cluster: "c", Scheduler: model.Slurm, Job: "70", Family: 70,
		Name: "solve", User: model.Actor{Name: "alice", UID: 1000, HasUID: true}, Account: "physics", Partition: "gpu",
		State: "FAILED", Ending: model.EndingFailed, Exit: model.Exit{Known: true, Code: 139},
		Submit: model.FromSeconds(1000), Start: model.FromSeconds(1010), End: model.FromSeconds(1100), TimeLimit: 90 * time.Minute,
		Nodes: "n[01-02]", NodeCount: 2, CPUs: 8, GPUs: 4, Memory: model.Memory{Request: 4 << 30},
		WorkDir: "/w", Output: model.OutputPaths{Files: []string{"/w/slurm-70.out"}, Guessed: true},
	}
	if diff := cmp.Diff(want, job.Attempt("c")); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestJobRowVariants(t *testing.T) {
	for _, c := range []struct {
		changes map[string]any
		value   func(model.Attempt) any
		want    string
	}{
		{map[string]any{"id_array_job": 68, "id_array_task": 0}, func(a model.Attempt) any { return a.Job }, "68_0"},
		{map[string]any{"id_array_job": 70, "array_task_str": "0x23E", "array_max_tasks": 2}, func(a model.Attempt) any { return a.Job }, "70_[1-5,9%2]"},
		{map[string]any{"het_job_id": 69, "het_job_offset": 1}, func(a model.Attempt) any { return a.Job }, "69+1"},
		{map[string]any{"state": 4, "kill_requid": 0}, func(a model.Attempt) any { return a.CancelledBy.Name }, "root"},
		{map[string]any{"state": 4, "kill_requid": -1}, func(a model.Attempt) any { return a.CancelledBy.HasUID }, "false"},
		{map[string]any{"state": 4}, func(a model.Attempt) any { return a.CancelledBy.HasUID }, "false"},
		{map[string]any{"timelimit": noValue + 1}, func(a model.Attempt) any { return a.TimeLimit }, "0s"},
		{map[string]any{"exit_code": 4021}, func(a model.Attempt) any { return a.Ending }, "setup-failed"},
		{map[string]any{"job_name": "caf\xe9"}, func(a model.Attempt) any { return a.Name }, "café"},
		{map[string]any{"job_name": "计算"}, func(a model.Attempt) any { return a.Name }, "计算"},
		{map[string]any{"failed_node": "n02"}, func(a model.Attempt) any { return a.FailedNode }, "n02"},
		{map[string]any{"std_out": "%S.%r", "restart_cnt": 2}, func(a model.Attempt) any { return a.Output.Files }, "[/w/s8000000000011.2]"},
	} {
		job, err := jobOf(t, c.changes)
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprint(c.value(job.Attempt("c"))); got != c.want {
			t.Errorf("%v gave %s, want %s", c.changes, got, c.want)
		}
	}
	for _, bad := range []map[string]any{{"state": 99}, {"nodelist": "n[1-99999999999]"}, {"array_task_str": "0xZ"}} {
		if _, err := jobOf(t, bad); err == nil || !strings.HasPrefix(err.Error(), "job 70: ") {
			t.Errorf("%v gave %v", bad, err)
		}
	}
}

func TestStepRow(t *testing.T) {
	job, _ := jobOf(t, map[string]any{"state": 6})
	values := map[string]any{
		"id_step": 3, "step_het_comp": 1, "step_name": "solver", "state": 4, "exit_code": 11, "time_start": 1020, "time_end": 1030,
		"nodelist": "n[01-02]", "tres_usage_in_max": "1=70,2=1048576", "tres_usage_in_max_nodeid": "1=0,2=1",
	}
	want := record.Step{
		ID: "3+1", Name: "solver", State: record.Cancelled, Exit: model.Exit{Known: true, Signal: 11},
		Start: model.FromSeconds(1020), End: model.FromSeconds(1030), Nodes: "n[01-02]", MaxRSS: 1 << 20, MaxRSSNode: "n02",
	}
	check := func() {
		t.Helper()
		var row stepRow
		fill(t, row.columns(), values)
		got, err := row.step(job)
		if diff := cmp.Diff(want, got); diff != "" || err != nil {
			t.Errorf("%v (-want +got):\n%s", err, diff)
		}
	}
	check()
	values["id_step"], values["state"], values["time_end"] = -5, 1, 0
	want.ID, want.State, want.End, want.Exit = "batch", record.Timeout, job.End, model.Exit{}
	check()
}

func TestSpellTasks(t *testing.T) {
	for stored, want := range map[string]string{"0x1": "0", "0x222222": "1-21:4", "0x2A": "1,3,5", "0xFFFE": "1-15", "3-4": "3-4"} {
		if got, err := formatTasks(stored, 0); got != want || err != nil {
			t.Errorf("%s gave %q, %v; want %q", stored, got, err, want)
		}
	}
}

func TestSelectList(t *testing.T) {
	var row jobRow
	columns := []column{{name: "state", into: &row.state}, {name: "std_out", into: &row.out, since: "24.05"}}
	for want, types := range map[string]map[string]string{
		"j.`state`, j.`std_out`":   {"state": "int", "std_out": "text", "new": "json"},
		"j.`state`, NULL":          {"state": "bigint"},
		"t has no column state":    {"std_out": "text"},
		"t.state is of type enum":  {"state": "enum"},
		"t.std_out is of type int": {"state": "int", "std_out": "int"},
	} {
		got, err := new(schema).selectList("t", "j", columns, types)
		if unknown, ok := errors.AsType[*unknownSchemaError](err); ok {
			got = unknown.reason
		}
		if got != want {
			t.Errorf("%v gave %q, want %q", types, got, want)
		}
	}
}

func FuzzJobRow(f *testing.F) {
	f.Add("0x23E", "n[01-02]", "1=8,2=4096", int64(90))
	f.Fuzz(func(t *testing.T, tasks, nodes, resources string, limit int64) {
		job, err := jobOf(t, map[string]any{"id_array_job": 7, "array_task_str": tasks, "nodelist": nodes, "tres_alloc": resources, "timelimit": limit})
		if err == nil && (job.Allocated.Memory < 0 || job.TimeLimit < 0) {
			t.Fatalf("%+v", job)
		}
	})
}
