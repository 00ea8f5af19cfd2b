package parse_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
	_ "time/tzdata"

	"inquest/collectors/slurm/parse"
	"inquest/collectors/slurm/record"
	"inquest/internal/model"
)

var noon = time.Date(2026, 3, 9, 12, 0, 0, 0, time.UTC)

func berlin(t *testing.T) *time.Location {
	zone, err := time.LoadLocation("Europe/Berlin")
	if err != nil {
		t.Fatal(err)
	}
	return zone
}

// readRow reads one row of sacct, and lists the columns whose values it left out.
func readRow(clock parse.Clock, header, text string) (row parse.JobRow, dropped []string, err error) {
	table := parse.NewJobTable(strings.Split(header, "|"), clock)
	table.Dropped = func(column string, _ error) { dropped = append(dropped, column) }
	err = table.Read(&row, strings.Split(text, "|"))
	return row, dropped, err
}

func TestEachSpellingOfATimeGivesTheSameInstant(t *testing.T) {
	clock := parse.Clock{Zone: berlin(t), Order: model.DayFirst}
	for _, text := range []string{
		"2026-03-09T13:00:00", "1773057600", "2026-03-09 13:00", "2026/03/09 13:00:00", "09.03.2026 13:00", "9/3/26 1:00 PM",
		"9 Mar 2026 13:00:00", "Mar 9, 2026 1:00:00 pm", "2026-03-09T12:00:00Z", "2026-03-09 07:00:00.25 -0500",
	} {
		if got, err := clock.Time(text); err != nil || !got.Equal(noon) {
			t.Errorf("%q gives %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "Unknown", "None", "0"} {
		if got, err := clock.Time(text); err != nil || !got.IsZero() {
			t.Errorf("%q gives %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"2026-03-09", "13:00:00", "2026-02-30T10:00:00", "2026-03-09 25:00", "2026-03-09T1+"} {
		if got, err := clock.Time(text); err == nil {
			t.Errorf("%q gives %v", text, got)
		}
	}
}

func TestADateThatCanBeReadBothWaysIsRefusedUnlessOthersSettleIt(t *testing.T) {
	if _, err := (parse.Clock{}).Time("03/09/2026 12:00"); !errors.Is(err, parse.ErrDateOrder) {
		t.Errorf("got %v", err)
	}
	for text, want := range map[string]model.DateOrder{
		"03/09/2026 12:00": "", "03/09/2026 12:00|13/09/2026 12:00": model.DayFirst, "9/13/26 1:00": model.MonthFirst, "13/9/26 1:00|9/13/26 1:00": "",
	} {
		if got := parse.GuessDateOrder([]byte(text)); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestElapsedSettlesTheHourThatSummerTimeRepeats(t *testing.T) {
	clock := parse.Clock{Zone: berlin(t)}
	const times = "7|FAILED|2025-10-26T01:30:00|2025-10-26T02:30:00"
	row, dropped, err := readRow(clock, "JobID|State|Start|End|Elapsed", times+"|02:00:00")
	if err != nil || dropped != nil || row.Job.End.Sub(row.Job.Start) != 2*time.Hour {
		t.Errorf("got %+v, %v, %v", row.Job, dropped, err)
	}
	if _, dropped, _ = readRow(clock, "JobID|State|Start|End", times); len(dropped) != 1 {
		t.Error("without Elapsed, the doubt is not reported")
	}
}

func TestARowBecomesARecord(t *testing.T) {
	row, dropped, err := readRow(parse.Clock{},
		"jobid|JobIDRaw|STATE|ExitCode|Start|Elapsed|Timelimit|User|UID|NodeList|AllocTRES|ReqMem|Unheard Of|JobName%30",
		"7_2|9|CANCELLED by 1001|0:15|2026-03-09T12:00:00|1-00:00:05|2-00:00:00|ana|1001|n[01-02]|cpu=1.50K,mem=2G,gres/gpu:a100=2,gres/gpu=2|4Gn|x|my job")
	job := row.Job
	got := fmt.Sprint(job.ID, job.Raw, job.State, job.CancelledBy.UID, job.Exit.Signal, job.End.Sub(noon), job.TimeLimit, job.User,
		job.Allocated.CPUs, job.Allocated.GPUs, job.Allocated.Memory>>30, job.ReqMem, []string{job.Nodes, job.Name})
	if want := "7_2 9CANCELLED1001 15 24h0m5s 48h0m0s {ana 1001 true false} 1536 2 2 {4294967296 false true} [n[01-02] my job]"; got != want || err != nil || dropped != nil {
		t.Errorf("got  %s (%v, %v)\nwant %s", got, dropped, err, want)
	}
}

func TestABadValueLosesItsRowOnlyIfTheRowNeedsIt(t *testing.T) {
	const header = "JobID|State|End|NodeList|ExitCode|ReqMem"
	for text, want := range map[string]string{
		"x|FAILED|||1:0|":           `JobID: "x" is not a job id`,
		"|FAILED|||1:0|":            `JobID: "" is not a job id`,
		"7.what|FAILED|||1:0|":      `JobID: "7.what" is not a step's id`,
		"7|PUZZLED|||1:0|":          `State: "PUZZLED" is not a job state`,
		"7|FAILED|noon||1:0|":       `End: "noon" is not a date with a time of day`,
		"7|FAILED||n01 n02|1:0|":    `NodeList: "n01 n02" is not a node list`,
		"7|FAILED||n[01-02,0+|1:0|": "left out [NodeList]",
		"7|FAILED|||1:9|lots":       "left out [ExitCode ReqMem]",
		"7|OUT_OF_ME+|||01:00:00|":  "left out []",
	} {
		_, dropped, err := readRow(parse.Clock{}, header, text)
		got := fmt.Sprint("left out ", dropped)
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestAStateThatWasCutIsReadOnlyIfOneFits(t *testing.T) {
	for text, want := range map[string]record.State{"failed": record.Failed, "CANCELLED+": record.Cancelled, "CANCELLED by 10+": record.Cancelled, "NODE+": record.NodeFail, "RE+": ""} {
		if got, by, err := parse.State(text); got != want || by.HasUID || (err == nil) != (want != "") {
			t.Errorf("%q gives %q, %+v, %v", text, got, by, err)
		}
	}
}

func TestStepsFindTheirAttemptInAnyOrder(t *testing.T) {
	rows := []string{
		"7|REQUEUED|2026-03-09T10:00:00|2026-03-09T10:30:00", "7.batch|CANCELLED|2026-03-09T10:00:00|2026-03-09T10:30:00",
		"7|FAILED|2026-03-09T11:00:00|2026-03-09T11:30:00", "7.ba+|FAILED|2026-03-09T11:00:00|2026-03-09T11:30:00",
		"7.0|FAILED|2026-03-09T11:01:00|2026-03-09T11:29:00", "8.0|FAILED|2026-03-09T11:01:00|2026-03-09T11:29:00",
	}
	for range 2 {
		steps := map[record.State]int{}
		assembler := parse.Assembler{Emit: func(job *record.Job) error {
			steps[job.State] = len(job.Attempt("c").Steps)
			return nil
		}}
		for _, text := range rows {
			row, _, err := readRow(parse.Clock{}, "JobID|State|Start|End", text)
			if err := errors.Join(err, assembler.Add(&row)); err != nil {
				t.Fatal(err)
			}
		}
		if err := assembler.Close(); err != nil || steps[record.Requeued] != 1 || steps[record.Failed] != 2 || assembler.Orphans != 1 {
			t.Errorf("%q gives %v and %d orphans, %v", rows, steps, assembler.Orphans, err)
		}
		slices.Reverse(rows)
	}
}

func TestEachReleasesJSONGivesTheSameJob(t *testing.T) {
	for release, text := range map[string]string{
		"22.05": `{"job_id":9,"array":{"job_id":7,"task_id":2},"state":{"current":"TIMEOUT"},"nodes":"n01","time":{"end":1773057600,"limit":60}}`,
		"24.11": `{"job_id":9,"array":{"job_id":7,"task_id":{"set":true,"infinite":false,"number":2}},"state":{"current":["TIMEOUT"]},"nodes":"n01",` +
			`"time":{"end":1773057600,"limit":{"set":true,"infinite":false,"number":60}}}`,
	} {
		read, err := parse.JSONJob([]byte(text))
		if job := read.Job; err != nil || job.ID.String() != "7_2" || job.Raw != 9 || job.State != record.Timeout || !job.End.Equal(noon) || job.TimeLimit != time.Hour {
			t.Errorf("%s gives %+v, %v", release, job, err)
		}
	}
	for text, want := range map[string]string{`{"job_id":9,"job_state":["FAILED"]}`: "squeue", `{"state":{"current":"FAILED"}}`: "job_id", `[]`: "JSON array"} {
		if _, err := parse.JSONJob([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v", text, err)
		}
	}
}
