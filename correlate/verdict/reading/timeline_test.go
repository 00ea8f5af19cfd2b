package reading_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"inquest/correlate/verdict/reading"
	"inquest/internal/model"
	"inquest/internal/scan"
)

// The lines that the timelines are made of.
const (
	undeliverable = "MPIDI_OFI_handle_cq_error(1067): OFI poll failed (ofi_events.c:1069:Input/output error - UNDELIVERABLE)"
	retryExceeded = "[n01:4410:0:4410] ib_mlx5_log.c:171  Transport retry count exceeded on mlx5_0:1/IB"
	watchdog      = "[rank1]:[E ProcessGroupNCCL.cpp:563] Watchdog caught collective operation timeout: WorkNCCL(SeqNum=8)"
	peerClosed    = "RuntimeError: [gloo/transport/tcp/pair.cc:598] Connection closed by peer [10.1.0.4]:31877"
	traceback     = "Traceback (most recent call last):\n  File \"train.py\", line 9, in <module>\n    step()"
	valueError    = traceback + "\nValueError: math domain error"
	gpuFull       = "torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 GiB."
	staleHandle   = "cp: cannot stat '/home/ana/mesh.h5': Stale file handle"
	notFound      = "job.sh: line 3: module: command not found"
	pmixError     = "[n01:04410] PMIX ERROR: ERROR in file gds_ds12_lock_pthread.c at line 168"
	mpiAbort      = "MPI_ABORT was invoked on rank 0 in communicator MPI_COMM_WORLD"
	sigterm       = "forrtl: error (78): process killed (SIGTERM)"
	segfault      = "srun: error: n02: task 7: Segmentation fault (core dumped)"
	taskKilled    = "srun: error: n02: task 7: Killed"
	taskExited    = "srun: error: n01: task 0: Exited with exit code 1"
	oomKill       = "slurmstepd: error: Detected 1 oom_kill event in StepId=41.0. Some of the step tasks have been OOM Killed."
	timeLimit     = "slurmstepd: error: *** JOB 41 ON n01 CANCELLED AT 2026-03-02T10:45:42 DUE TO TIME LIMIT ***"
	cancelled     = "slurmstepd: error: *** JOB 41 ON n01 CANCELLED AT 2026-03-02T10:45:42 ***"
	stepCancelled = "slurmstepd: error: *** STEP 41.0 ON n01 CANCELLED AT 2026-03-02T10:45:42 ***"
	nodeFailure   = "srun: error: Node failure on n04"
	ignored       = "Exception ignored in: <function Pool.__del__ at 0x7f3a>\n" + traceback + "\nOSError: [Errno 9] Bad file descriptor"
	nfsLeftover   = traceback + "\nOSError: [Errno 16] Device or resource busy: '.nfs00000c1d'"
	noResult      = "cp: cannot stat 'out.h5': No such file or directory"
	finished      = "Simulation completed successfully"
)

var loadCatalogue = sync.OnceValues(func() (*scan.Catalogue, error) { return scan.Load("") })

func catalogue(t *testing.T) *scan.Catalogue {
	t.Helper()
	c, err := loadCatalogue()
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// scanned returns the output of one attempt that wrote these files.
func scanned(t *testing.T, files ...string) model.Output {
	t.Helper()
	var output model.Output
	for i, text := range files {
		file, err := catalogue(t).Scan(strings.NewReader(text), scan.Options{Path: fmt.Sprintf("%d.out", i)})
		if err != nil {
			t.Fatal(err)
		}
		output.Files = append(output.Files, file)
	}
	return output
}

func lines(each ...string) string { return strings.Join(each, "\n") + "\n" }

func judge(t *testing.T, timeline ...string) model.Judgement {
	t.Helper()
	return reading.Judge(scanned(t, lines(timeline...)), catalogue(t))
}

func read(t *testing.T, timeline ...string) model.Reading {
	t.Helper()
	return reading.Of(scanned(t, lines(timeline...)), catalogue(t))
}

// work is that many lines of ordinary output.
func work(steps int) string {
	return strings.TrimSuffix(strings.Repeat("step 12 energy -4.1e+02\n", steps), "\n")
}

func adviceText(j model.Judgement) string { return fmt.Sprint(j.Advice) }

func TestTimelines(t *testing.T) {
	tests := []struct {
		name     string
		timeline []string
		want     string // cause and blame
	}{
		{"healthy", []string{work(9)}, "none none"},
		{"aftermath alone", []string{sigterm, stepCancelled, taskKilled}, "unknown unknown"},
		{"an abort is the program's own", []string{mpiAbort, stepCancelled, taskKilled}, "app-error unknown"},
		{"the cause outranks its aftermath", []string{gpuFull, mpiAbort, sigterm, taskExited}, "gpu-memory user"},
		{"the first of two errors", []string{valueError, segfault}, "app-error user"},
		{"an exact error explains a general one", []string{valueError, gpuFull}, "gpu-memory user"},
		{"an errno explains its exception", []string{"RuntimeError: mesh.h5: No such file or directory"}, "environment unknown"},
		{"the next lines explain a heading", []string{"--> FOAM FATAL ERROR:", "cannot find file \"0/p\""}, "environment unknown"},
		{"but not an exception", []string{valueError, "cp: cannot stat 'out.h5': No such file or directory"}, "app-error user"},
		{"the memory kill is reported last", []string{valueError, segfault, oomKill}, "memory-limit user"},
		{"so is a node's failure", []string{watchdog, taskExited, nodeFailure}, "node-failure system"},

		{"time ran out", []string{work(9), timeLimit, sigterm}, "time-limit user"},
		{"a crash hangs it until the limit", []string{segfault, timeLimit}, "app-crash user"},
		{"a crash hangs it until it is cancelled", []string{segfault, cancelled}, "app-crash user"},
		{"a dead link hangs it until the limit", []string{retryExceeded, timeLimit}, "fabric system"},
		{"it worked on until the limit", []string{valueError, work(9), timeLimit}, "time-limit user"},
		{"a warning did not stop it", []string{notFound, timeLimit}, "time-limit user"},
		{"the limit's signals cause errors", []string{timeLimit, undeliverable, segfault}, "time-limit user"},
		{"even just before its line", []string{"2026-03-02T10:45:41 " + undeliverable, timeLimit}, "time-limit user"},

		{"nobody died first", []string{undeliverable, taskExited}, "fabric system"},
		{"a peer crashed first", []string{segfault, undeliverable}, "app-crash user"},
		{"a peer was killed first", []string{taskKilled, undeliverable}, "unknown unknown"},
		{"a peer raised first", []string{valueError, retryExceeded}, "app-error user"},
		{"a peer's crash is reported later", []string{retryExceeded, segfault}, "app-crash user"},
		{"the witness itself then crashes", []string{retryExceeded, "[n01:04410] Signal: Segmentation fault (11)"}, "fabric system"},
		{"the fabric explains a timeout", []string{retryExceeded, watchdog}, "fabric system"},
		{"nothing explains a timeout", []string{watchdog, taskExited}, "hang unknown"},
		{"a bystander's traceback is not its own error", []string{traceback, peerClosed, taskExited}, "unknown unknown"},

		{"an error that it got past", []string{gpuFull, work(60)}, "none none"},
		{"and then met again", []string{gpuFull, work(60), gpuFull}, "gpu-memory user"},
		{"an error that it retried", []string{gpuFull, "Retrying with batch size 8", work(2)}, "none none"},
		{"a retry that failed", []string{gpuFull, "Retrying with batch size 8", taskExited}, "gpu-memory user"},
		{"an old error does not explain a kill", []string{gpuFull, work(60), taskKilled}, "unknown unknown"},
		{"nor a later error", []string{staleHandle, work(60), valueError}, "app-error user"},
		{"a script says done whatever happened", []string{valueError, "", "real\t0m5.4s", "user\t0m1.7s", "sys\t0m1.2s", "done"}, "app-error user"},
		{"even after a task died of it", []string{valueError, taskExited, work(9), finished}, "app-error user"},
		{"exceptions while cleaning up", []string{work(2), ignored, nfsLeftover, ignored}, "none none"},
		{"excuse none before them", []string{valueError, nfsLeftover}, "app-error user"},
		{"nor after them", []string{ignored, ignored, traceback, "FileNotFoundError: [Errno 2] No such file or directory: 'a'"}, "app-error unknown"},
		{"a crash is not forgotten", []string{segfault, work(60), finished}, "app-crash user"},
		{"storage failed at the end", []string{work(9), staleHandle}, "filesystem system"},
		{"storage stumbled and it went on a little", []string{staleHandle, work(1)}, "filesystem unknown"},
		{"storage stumbled and it went on", []string{staleHandle, work(9)}, "none none"},

		{"a result is missing because its program failed", []string{"ERROR: the mesh is tangled", noResult}, "app-error unknown"},
		{"or was killed", []string{taskKilled, noResult}, "unknown unknown"},
		{"a missing input makes the next program fail", []string{noResult, "ERROR: the mesh is tangled"}, "environment unknown"},
		{"a complaint explains an exit code", []string{"mesher: could not refine patch 7", taskExited}, "app-error unknown"},
		{"but not a kill", []string{"mesher: could not refine patch 7", taskExited + "37"}, "unknown unknown"},
		{"the table of exit codes explains one", []string{taskExited + "24"}, "time-limit unknown"},
		{"unless the program chose it", []string{mpiAbort, taskExited + "24"}, "app-error unknown"},

		{"a warning that healthy jobs print", []string{work(9), pmixError}, "none none"},
		{"the same beside a failure", []string{pmixError, taskExited}, "comm-setup unknown"},
		{"a missing command at the end", []string{notFound}, "environment user"},
		{"a missing command that it did without", []string{notFound, work(9)}, "none none"},
		{"a missing command that brought it down", []string{notFound, work(4), valueError}, "environment user"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			got := judge(t, test.timeline...)
			if verdict := fmt.Sprint(got.Cause, " ", got.Blame); verdict != test.want {
				t.Errorf("got %s (%s), want %s", verdict, got.Summary, test.want)
			}
		})
	}
}
