package slurm_test

import (
	"context"
	"io"
	"strings"
	"testing"
	"time"

	"inquest/collectors/slurm"
	"inquest/config"
	"inquest/internal/command"
	"inquest/internal/model"
)

// sameAnswer prints one text for every command, with "|" standing for the delimiter that was asked for.
type sameAnswer string

func (text sameAnswer) Run(_ context.Context, call command.Call, read func(io.Reader) error) (string, error) {
	answer := string(text)
	for _, arg := range call.Args {
		switch flag, value, _ := strings.Cut(arg, "="); flag {
		case "--delimiter":
			answer = strings.ReplaceAll(answer, "|", value)
		case "--Format":
			answer = strings.ReplaceAll(answer, "|", value[strings.LastIndexByte(value, ':')+1:])
		case "--helpformat":
			answer = fieldsOf2511
		case "--version":
			answer = "slurm 25.11.0"
		}
	}
	return "", read(strings.NewReader(answer))
}

// FuzzCommandOutput gives arbitrary output of sacct, sacctmgr, squeue and scontrol, and an
// arbitrary cursor, to every source. None may panic, or emit a running job as a finished one.
func FuzzCommandOutput(f *testing.F) {
	for _, seed := range []string{
		"NodeName=n01 CPUTot=4 State=DOWN+DRAIN Partitions=a,b Reason=Not responding [slurm@2026-09-03T12:00:00]\n",
		"ReservationName=work StartTime=2026-09-03T10:00:00 EndTime=2026-09-03T14:00:00 Nodes=n[01-02] Flags=MAINT\n",
		"SwitchName=s1 Level=0 Nodes=n[01-02]\nPartitionName=a Topology=t1\nPrivateData = jobs\nMinJobAge = 300 sec\n",
		"n01|1788436000|1788436700|DOWN*|slurm(64030)|Not responding|\n",
		"7|7|FAILED|1:0|0:0|1788436000|1788436000|1788436700|" + strings.Repeat("|", 20) + "\n",
	} {
		f.Add(seed, []byte(nil))
	}
	f.Add("", []byte(`{"from":-1}`))
	now := time.Date(2026, 9, 3, 12, 0, 0, 0, time.UTC)
	f.Fuzz(func(t *testing.T, text string, cursor []byte) {
		collector := slurm.New(config.Default().Slurm, sameAnswer(text))
		emit := func(facts model.Facts) error {
			for i := range facts.Attempts {
				if !facts.Attempts[i].Finished() {
					t.Errorf("job %s has not finished", facts.Attempts[i].Job)
				}
			}
			return nil
		}
		for _, source := range collector.Sources("lab") {
			_, _ = source.Poll(t.Context(), model.Poll{Now: now, Since: now.Add(-time.Hour), Cursor: cursor, Emit: emit}) // nonsense may be refused
		}
	})
}
