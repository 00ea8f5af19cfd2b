package joblog

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"inquest/internal/model"
)

func direct(t *testing.T, request model.OutputRequest) model.Output {
	return Direct{Rules: Loaded(must(testRules())), Accounts: people{}}.Read(t.Context(), request)
}

func TestOnlyARegularFileOfTheOwnerIsRead(t *testing.T) {
	dir := t.TempDir()
	out := write(t, dir+"/slurm-4117.out", os.O_TRUNC, 5, "error from stdout\n")
	check(t, syscall.Mkfifo(dir+"/fifo", 0o600))
	check(t, os.Symlink(out, dir+"/link"))

	expect(t, direct(t, failed(4117, 0, out, out, dir+"/link")), "said:stdout", "said:stdout")
	expect(t, direct(t, failed(4117, 0, dir+"/fifo", dir, "/dev/zero", os.DevNull, dir+"/absent")),
		"not a regular file", "not a regular file", "not a regular file", "discarded", "no such file")

	others := failed(4117, 0, dir+"/link")
	others.Attempt.User.UID++
	expect(t, direct(t, others), "does not belong to the job's owner")
	others.Attempt.User = model.Actor{Name: "mallory"}
	expect(t, direct(t, others), "could not be looked up")
}

func TestPathsThatAreGuessedOrUnderTheHome(t *testing.T) {
	home := t.TempDir()
	write(t, home+"/4117.out", os.O_TRUNC, 5, "error from home\n")
	reader := Direct{Rules: Loaded(must(testRules())), Accounts: people{home}}
	request := failed(4117, 0, "/absent/a", "~/4117.out")
	request.Attempt.Output.Guessed = true
	expect(t, reader.Read(t.Context(), request), "said:home")
	request.Attempt.Output.Files[1] = "/absent/b"
	expect(t, reader.Read(t.Context(), request), "no longer knows the output's path")
	request.Attempt.End = time.Now()
	expect(t, reader.Read(t.Context(), request), "does not exist", "retry")
	request.Attempt.Output = model.OutputPaths{None: "it was interactive"}
	expect(t, reader.Read(t.Context(), request), "it was interactive")
}

func attemptsOf(path string) (first, second model.OutputRequest) {
	first, second = failed(4117, 0, path), failed(4117, 13, path)
	first.Attempt.Ending, second.Number, second.PreviousEnd = model.EndingNodeLost, 2, first.Attempt.End
	return first, second
}

func TestARequeueThatTruncates(t *testing.T) {
	pool, path := inProcess(t), filepath.Join(t.TempDir(), "slurm-4117.out")
	first, second := attemptsOf(path)
	write(t, path, os.O_TRUNC, 9, "error from first\n")
	expect(t, pool.Read(t.Context(), first), "said:first")
	expect(t, pool.Read(t.Context(), second), "before this attempt began")

	write(t, path, os.O_TRUNC, 15, "error from second\nsrun: Terminating StepId=4117.0\n")
	expect(t, pool.Read(t.Context(), second), "said:second")
	expect(t, pool.Read(t.Context(), first), "written after this attempt ended") // though the next is not known yet
	first.NextStart = second.Attempt.Start
	expect(t, pool.Read(t.Context(), first), "written after this attempt ended")
}

func TestARequeueThatAppendsWithoutAMark(t *testing.T) {
	pool, path := inProcess(t), filepath.Join(t.TempDir(), "slurm-4117.out")
	first, second := attemptsOf(path)
	write(t, path, os.O_APPEND, 9, "error from first\n")
	expect(t, pool.Read(t.Context(), first), "said:first")
	write(t, path, os.O_APPEND, 15, "error from second\n")
	for range 2 {
		output := pool.Read(t.Context(), second)
		if expect(t, output, "said:second"); output.Files[0].Findings[0].First.Number != 2 {
			t.Errorf("got %+v", output)
		}
	}
}

func TestAFileDatedInAnotherCenturyIsStillRead(t *testing.T) {
	const twoCenturies = 200 * 365 * 24 * 60
	path := write(t, t.TempDir()+"/job.out", os.O_TRUNC, twoCenturies, "error from first\n")
	expect(t, direct(t, failed(4117, 0, path)), "said:first")
}

func TestARerunThatWritesTheSameAgain(t *testing.T) {
	pool, path := inProcess(t), filepath.Join(t.TempDir(), "job.out")
	for _, start := range []int{0, 20} {
		write(t, path, os.O_TRUNC, start+9, "error from either\n")
		expect(t, pool.Read(t.Context(), failed(int64(4117+start), start, path)), "said:either")
	}
}

func TestMarksInOneFileShowThatTheOtherIsSharedToo(t *testing.T) {
	dir := t.TempDir()
	first, second := attemptsOf(write(t, dir+"/4117.out", os.O_TRUNC, 15, "error from first\nerror from second\n"))
	first.NextStart = second.Attempt.Start
	stderr := write(t, dir+"/4117.err", os.O_TRUNC, 15, "error from first\n"+
		"*** JOB 4117 ON n01 CANCELLED AT 2026-09-03T12:10:00 DUE TO JOB REQUEUE ***\nerror from second\n")
	first.Attempt.Output.Files = append(first.Attempt.Output.Files, stderr)
	second.Attempt.Output = first.Attempt.Output
	expect(t, direct(t, first), "said:first", "written after this attempt ended")
	expect(t, direct(t, second), "said:second", "which text is whose")
}

func TestAFixedNameBelongsToWhoeverWroteLast(t *testing.T) {
	path := write(t, t.TempDir()+"/job.out", os.O_TRUNC, 11, "error from second\n")
	expect(t, direct(t, failed(4117, 0, path)), "written after this attempt ended")
	expect(t, direct(t, failed(4118, 10, path)), "said:second")
	expect(t, direct(t, failed(4119, 12, path)), "before this attempt began")

	// A killed job's last lines come after its end, and are signed.
	write(t, path, os.O_TRUNC, 11, "error from first\n*** JOB 4117 ON n01 CANCELLED AT 2026-09-03T12:10:00 ***\n")
	expect(t, direct(t, failed(4117, 0, path)), "said:first")
}

func TestTasksOfAnArrayNeedFilesOfTheirOwn(t *testing.T) {
	must(testRules()) // before the working directory changes
	dir := t.TempDir()
	for name, want := range map[string]string{
		"a-4117_77.out": "said:task", "a-4190.out": "said:task", "a-77.out": "said:task",
		"a-4117.out": "another attempt or job", "a.out": "another attempt or job",
	} {
		request := failed(4117, 0, write(t, filepath.Join(dir, name), os.O_TRUNC, 5, "error from task\n"))
		t.Chdir(dir) // the folder's own digits must not pass for an index
		request.Attempt.Job, request.Attempt.ID.Raw, request.Attempt.Output.Files[0] = "4117_77", 4190, name
		expect(t, direct(t, request), want)
	}
}

func TestFollowingReadsOnlyWhatIsNew(t *testing.T) {
	pool, path := inProcess(t), filepath.Join(t.TempDir(), "slurm-4117.out")
	request := failed(4117, 0, path)
	request.Attempt.Ending, request.Attempt.End = model.EndingUnfinished, time.Time{}
	var output model.Output
	follow := func(want ...string) {
		t.Helper()
		output = pool.Follow(t.Context(), request, output)
		expect(t, output, want...)
	}
	follow("no such file", "retry")
	write(t, path, os.O_APPEND, 1, "error from one\nerror from t")
	follow("said:one")
	follow("said:one")
	write(t, path, os.O_APPEND, 2, "wo\n")
	follow("said:one two")
	if file := output.Files[0]; file.Findings[0].Count != 2 || file.Findings[0].Last.Number != 2 || !file.Modified.Equal(minutes(2)) {
		t.Errorf("got %+v", file)
	}
	write(t, path, os.O_TRUNC, 3, "error from a-rewrite-that-is-longer-than-before\n")
	follow("said:a-rewrite-that-is-longer-than-before")
	check(t, os.Remove(path))
	follow("said:a-rewrite-that-is-longer-than-before", "no such file", "retry")
}
