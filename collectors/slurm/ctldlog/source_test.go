package ctldlog

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"inquest/internal/model"
)

// follower polls a Source, and stores its cursor and facts as the daemon would.
type follower struct {
	t      *testing.T
	source *Source
	cursor []byte
	facts  model.Facts
}

func (f *follower) write(text string) {
	file, err := os.OpenFile(f.source.Path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err == nil {
		_, err = file.WriteString(text)
	}
	if err := errors.Join(err, file.Close()); err != nil {
		f.t.Fatal(err)
	}
}

func (f *follower) poll(refusal error) {
	_, err := f.source.Poll(f.t.Context(), model.Poll{Now: now, Cursor: f.cursor, Emit: func(batch model.Facts) error {
		if refusal == nil {
			f.cursor = batch.Cursor
			add(&f.facts, batch)
		}
		return refusal
	}})
	if err != nil && !errors.Is(err, refusal) {
		f.t.Fatal(err)
	}
}

func TestFollowingThroughRotationsRestartsAndRefusalsEqualsAnImport(t *testing.T) {
	log, path := recorded(t, "22.05.log"), filepath.Join(t.TempDir(), "slurmctld.log")
	source := Source{Cluster: "alpha", Path: path, Zone: time.UTC, Attempts: true, OpenEvents: true}
	f := &follower{t: t, source: new(source)}
	step := 0
	for part := range slices.Chunk(slices.Collect(strings.Lines(log)), 9) {
		f.write(strings.Join(part, ""))
		switch step++; step % 4 {
		case 0:
			if err := os.Rename(path, path+"-202612"+string(rune('0'+step/10))+string(rune('0'+step%10))); err != nil {
				t.Fatal(err)
			}
			f.write("")
		case 1:
			f.source = new(source)
		case 2:
			f.poll(errors.New("the store is away"))
		}
		f.poll(nil)
	}
	if got, want := sorted(f.facts), sorted(imported(t, log)); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestBesideAccountingItGivesNoAttemptsAndNoOpenEvents(t *testing.T) {
	f := &follower{t: t, source: &Source{Path: filepath.Join(t.TempDir(), "slurmctld.log"), Zone: time.UTC}}
	f.write(logOf("09:00:00 Killing JobId=7 on failed node n1\n09:00:00 error: Nodes n[1-2] not responding, setting DOWN\n09:05:00 node n1 returned to service\n"))
	f.poll(nil)
	const want = "event 7 lost-node 09:00:00 n1\nnode n1 down not-responding 09:00:00 09:05:00 Not responding\n"
	if got := describe(f.facts); got != want {
		t.Errorf("got\n%s", got)
	}
}
