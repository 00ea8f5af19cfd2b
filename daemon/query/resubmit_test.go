package query_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"inquest/collectors/slurm"
	"inquest/internal/model"
)

func TestWhatWasRerunIsLeftOut(t *testing.T) {
	s := newSite(t)
	s.Examiner.Dialects = map[model.Scheduler]model.Dialect{model.Slurm: slurm.Dialect{}}
	var facts model.Facts
	victim := func(job int64, user string, submission uint32) model.Attempt {
		a := lost(job, "n01", 1, noon)
		a.User.Name, a.Submission, a.WorkDir, a.SubmitLine = user, submission, "/w", fmt.Sprint("sbatch job.sh ", job)
		return a
	}
	later := func(job int64, user string, submission uint32, start time.Time) model.Attempt {
		a := ran(job, "n08", 0.1, start.Add(6*time.Minute))
		a.ID, a.User.Name, a.Submission = model.NewAttemptID("east", job, start), user, submission
		return a
	}
	after := noon.Add(time.Minute)
	facts.Attempts = []model.Attempt{
		victim(11, "dave", 5), later(11, "dave", 5, after), // requeued
		victim(12, "erin", 5), victim(13, "erin", 6), later(21, "erin", 6, after), later(22, "erin", 7, after), // the same name, another line
		victim(14, "fred", 0), victim(15, "fred", 0), later(23, "fred", 0, after), // one job stands for one
		victim(16, "gail", 5), later(24, "gail", 5, noon.Add(-time.Minute)), // its twin, which was submitted before it failed
	}
	s.loseSwitch()
	s.add(facts)

	all, err := s.Resubmission(s.as("root"), "", 1)
	must(t, err)
	var got []string
	for _, job := range all.Jobs {
		got = append(got, job.Job+" "+string(job.How))
	}
	if want := []string{"1 manual", "2 manual", "3 manual", "11 done", "12 submit", "13 done", "14 done", "15 submit", "16 submit"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	own, err := s.Resubmission(s.as("erin"), "", 1)
	if must(t, err); len(own.Jobs) != 2 || strings.Contains(own.Script, "fred") || !strings.Contains(own.Script, "as_owner erin /w sbatch job.sh 12 ") || !strings.Contains(own.Script, "STILL OPEN") {
		t.Errorf("erin's script:\n%s", own.Script)
	}
}
