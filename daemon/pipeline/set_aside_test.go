package pipeline_test

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	"inquest/daemon/pipeline"
	"inquest/internal/model"
	"inquest/internal/mysqlurl"
	"inquest/internal/store/storetest"
)

// brokenDialect stands for a bug in judging: it panics on the advice for one node.
type brokenDialect struct{ model.Dialect }

func (d brokenDialect) AskTime(limit time.Duration) string {
	if limit > 24*time.Hour {
		panic("no such duration")
	}
	return d.Dialect.AskTime(limit)
}

// brokenReader panics on job 2's output.
type brokenReader struct{ model.OutputReader }

func (r brokenReader) Read(ctx context.Context, request model.OutputRequest) model.Output {
	if request.Attempt.Job == "2" {
		panic("no such file")
	}
	return r.OutputReader.Read(ctx, request)
}

func threeJobs(s *site) []model.Attempt {
	var jobs []model.Attempt
	for id := range int64(3) {
		jobs = append(jobs, storetest.Failed("lab", id+1, noon.Add(-time.Hour)))
		s.files[jobs[id].Output.Files[0]] = missingLibrary
	}
	return jobs
}

// expectSetAside checks that only the second job was, and that a restart with the fault mended gives it a cause.
func (s *site) expectSetAside(jobs []model.Attempt, stage model.Stage, mend func(), cause model.Cause) {
	s.t.Helper()
	admits := func() bool {
		return slices.ContainsFunc(s.verdict(jobs[1]).Unchecked, func(u model.Unchecked) bool {
			return u.Source == model.SourceInquest && strings.Contains(u.Reason, string(stage))
		})
	}
	items, err := s.Cluster().SetAside(s.t.Context(), 10)
	if err != nil || len(items) != 1 || items[0].Stage != stage || items[0].Item != "job 2" || items[0].Cause == "" || !admits() {
		s.t.Fatalf("set aside: %.300v, %v; unchecked: %v", items, err, s.verdict(jobs[1]).Unchecked)
	}
	s.expect(jobs[0], model.CauseEnvironment, 1)
	s.expect(jobs[2], model.CauseEnvironment, 1)

	mend()
	s.startOn(s.Cluster())
	storetest.Must(s.t, s.RetrySetAside(s.t.Context()))
	s.wait(time.Minute)
	if items, _ = s.Cluster().SetAside(s.t.Context(), 10); len(items) > 0 || admits() || s.verdict(jobs[1]).Cause != cause {
		s.t.Errorf("after a restart: %.300v, and %+v", items, s.verdict(jobs[1]))
	}
}

func TestAJobThatCannotBeJudgedIsSetAside(t *testing.T) {
	for _, backlog := range []bool{true, false} {
		s := newSite(t)
		s.Examiner.Dialects[model.Slurm] = brokenDialect{s.Examiner.Dialects[model.Slurm]}
		jobs := threeJobs(s)
		delete(s.files, jobs[1].Output.Files[0])
		jobs[1].State, jobs[1].Ending, jobs[1].Exit = "TIMEOUT", model.EndingTimeLimit, model.Exit{}
		jobs[1].TimeLimit, jobs[1].Start = 48*time.Hour, jobs[1].End.Add(-48*time.Hour)
		_, err := s.Ingest(t.Context(), "test", ended(slices.Clone(jobs)...))
		storetest.Must(t, err)
		if backlog {
			s.wait(0)
		} else {
			storetest.Must(t, pipeline.Stage(s.ReadOutputs).Exhaust(t.Context()))
			storetest.Must(t, pipeline.Stage(s.Judge).Exhaust(t.Context()))
		}
		s.expect(jobs[1], model.CauseUnknown, 1)
		s.expectSetAside(jobs, model.StageJudge, func() {}, model.CauseTimeLimit)
	}
}

func TestAJobWhoseOutputBreaksTheReaderIsSetAside(t *testing.T) {
	s := newSite(t)
	s.Reader = brokenReader{s}
	jobs := threeJobs(s)
	s.learn(ended(slices.Clone(jobs)...))
	s.expectSetAside(jobs, model.StageRead, func() {}, model.CauseEnvironment)
}

func TestARowThatTheDatabaseRefusesIsSetAsideAndTheCursorMovesOn(t *testing.T) {
	s := newSite(t)
	db, jobs := storetest.SQL(t, s.location), threeJobs(s)
	run := func(statement string) {
		_, err := db.Exec(statement)
		storetest.Must(t, err)
	}
	if mysqlurl.Is(s.location) {
		run("CREATE TRIGGER refuse BEFORE INSERT ON records FOR EACH ROW IF LENGTH(NEW.body) > 5000 THEN SIGNAL SQLSTATE '45000'; END IF")
	} else {
		run("CREATE TRIGGER refuse BEFORE INSERT ON records WHEN LENGTH(NEW.body) > 5000 BEGIN SELECT RAISE(ABORT, 'too large'); END")
	}
	jobs[1].Remark = strings.Repeat("x", 6000)
	got := s.learn(model.Facts{Attempts: slices.Clone(jobs), Cursor: []byte("next")})
	if cursor, _ := s.Cluster().State(t.Context(), "cursor/test"); got.Added != 3 || len(got.Skipped) != 1 || string(cursor) != "next" {
		t.Errorf("got %+v, and the cursor %q", got, cursor)
	}
	s.expectSetAside(jobs, model.StageIngest, func() { run("DROP TRIGGER refuse") }, model.CauseEnvironment)
}

func TestAJobWithMoreStepsThanOnePacketHoldsStopsNothing(t *testing.T) {
	s := newSite(t)
	if !mysqlurl.Is(s.location) {
		return // SQLite has no packets; the end-to-end tests run this on MariaDB
	}
	var packet int
	storetest.Must(t, storetest.SQL(t, s.location).QueryRow("SELECT @@max_allowed_packet").Scan(&packet))
	jobs := threeJobs(s)
	jobs[1].Steps = slices.Repeat([]model.Step{{Kind: model.StepLaunched, Name: strings.Repeat("x", 1000), Ending: model.EndingCompleted}}, packet/1000)
	s.learn(ended(slices.Clone(jobs)...))
	if items, err := s.Cluster().SetAside(t.Context(), 10); err != nil || len(items) != 1 || !strings.Contains(items[0].Cause, "max_allowed_packet") {
		t.Fatalf("set aside: %.300v, %v", items, err)
	}
	for _, job := range jobs {
		s.expect(job, model.CauseEnvironment, 1)
	}
}

type timelessReader struct{ model.OutputReader }

func (r timelessReader) Read(ctx context.Context, request model.OutputRequest) model.Output {
	output := r.OutputReader.Read(ctx, request)
	output.Files[0].Modified = noon.AddDate(9000, 0, 0)
	return output
}

func TestImpossibleTimesInOutputAreIgnored(t *testing.T) {
	s := newSite(t)
	s.Reader = timelessReader{s}
	job := storetest.Failed("lab", 1, noon)
	s.files[job.Output.Files[0]] = "9999-12-31T23:30:00-08:00 Segmentation fault (core dumped)\n"
	s.learn(ended(job))
	s.expect(job, model.CauseAppCrash, 1)
}
