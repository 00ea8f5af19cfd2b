package reading_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"inquest/internal/model"
)

func repeat(count int, format string) string {
	var text strings.Builder
	for i := range count {
		text.WriteString(strings.ReplaceAll(format, "#", fmt.Sprintf("%03d", i)) + "\n")
	}
	return text.String()
}

// endings are what scripts and sites print after a program, whether or not it failed.
var endings = map[string]string{
	"done":       "Done\n",
	"echoes":     "Simulation finished\nCopying results back\nCleaning up\nJob completed successfully\nexit code: 0\nTue Sep  1 12:00:00 UTC 2026\n",
	"cp -v":      repeat(300, "'out/frame_#.dat' -> '/proj/run7/frame_#.dat'") + "All done!\n",
	"tar -v":     repeat(60, "results/step_#/energy.txt"),
	"rm -v":      repeat(60, "removed 'tmp/chunk #.bin'"),
	"ls -l":      "total 4120\n" + repeat(60, "-rw-r--r-- 1 ana lab 120# Sep  1 12:00 step#.h5"),
	"du":         repeat(60, "#M\t./run#"),
	"rsync":      "sending incremental file list\n" + repeat(30, "frame#.dat\n      1,204,# 100%   41.20MB/s    0:00:00 (xfr#1, to-chk=3/30)") + "\nsent 41,120,001 bytes  received 612 bytes  8,224,122.60 bytes/sec\ntotal size is 41,000,000  speedup is 1.00\n",
	"env":        repeat(200, "SLURM_STEP_#=some value 12"),
	"scontrol":   "JobId=41 JobName=run\n" + repeat(30, "   NumNodes=# NumCPUs=128 NumTasks=128 CPUs/Task=1"),
	"sacct":      "JobID    JobName  Elapsed  MaxRSS  State\n-------- -------- -------- ------- ------\n41       run      00:10:02         RUNNING\n41.batch batch    00:10:02 4120K   RUNNING\n41.0     solver   00:09:58 90120K  COMPLETED\n",
	"timer":      "\nreal\t0m5.4s\nuser\t0m1.7s\nsys\t0m1.2s\nElapsed time: 412 seconds\n",
	"site":       "=============================\nResource usage on 2026-09-01 12:00:00\nJob Id: 41\nProject: ab12\nService Units: 41.20\nNCPUs Requested: 48\nMemory Used: 12.1GB\nWalltime Used: 00:10:02\nEnergy consumed: 0.41 kWh\nScratch: 12 of 100\n" + repeat(4, "node#: 41.2%") + "=============================\n",
	"exit 0":     "Sender: LSF System <lsfadmin@n01>\nSubject: Job 41: <run> in cluster <c> Done\n\nSuccessfully completed.\n\nThe output (if any) is above this job summary.\n",
	"wandb":      repeat(12, "wandb:   loss# 0.412"),
	"nvidia-smi": "+------------------+\n" + repeat(4, "| GPU  Name  Persistence-M |\n|   #  NVIDIA A100   On  | 00000000:07:00.0 Off |\n| N/A   31C    P0    61W / 400W |  0MiB / 40960MiB |  0%  Default |"),
}

func TestNoEndingChangesAFailure(t *testing.T) {
	cases := labelledCases(t, "job-output.jsonl")
	for name, ending := range endings {
		for i, c := range cases {
			if i%4 != len(name)%4 || name == "exit 0" && strings.Contains(c.Log, "LSF System") {
				continue
			}
			log := strings.TrimRight(c.Log, "\n")
			if plain, ended := judge(t, log), judge(t, log, ending); plain.Cause != model.CauseNone && ended.Cause != plain.Cause {
				t.Errorf("%s after %s: %s became %s", name, c.ID, plain.Cause, ended.Cause)
			}
		}
		for _, failure := range []string{notFound, staleHandle, "ERROR: the mesh is tangled", "mesher: could not refine patch 7"} {
			if got := judge(t, failure, ending); got.Cause == model.CauseNone {
				t.Errorf("%s erased %q", name, failure)
			}
		}
	}
}

func TestWorkOfManyKindsShowsARecovery(t *testing.T) {
	for _, format := range []string{
		"2026-03-02 10:00:01,120 - train - INFO - epoch # loss 0.41", "  #   -4120.7731   0.0012", "Processing /data/field_#.fits",
		"Time = 0.#", "DAV:  #  -0.48286E+02  0.14E-08", "Saving the state\nMoving the particles\nSorting the cells\nSwapping halos",
	} {
		if got := judge(t, "ERROR: no cache", "", repeat(12, format)); got.Cause != model.CauseNone {
			t.Errorf("%q: got %s", format, got.Cause)
		}
	}
}

func TestTheReasonIsQuotedWithItsMessage(t *testing.T) {
	ruler := strings.Repeat("-", 74)
	for name, test := range map[string]struct {
		timeline []string // a line that is quoted begins with >
		key      int
	}{
		"above a banner":  {key: 2, timeline: []string{"step 1 energy 3", ">step 2 energy 4", ">the grid is not periodic", "", ruler, ">" + mpiAbort, "with errorcode 1.", ruler}},
		"under a heading": {key: 2, timeline: []string{">--> FOAM FATAL ERROR:", "", ">patch inlet has no faces", "", "    From function read()"}},
		"a traceback's last frame": {key: 6, timeline: []string{
			">Traceback (most recent call last):", `  File "a.py", line 1`, "    main()", `>  File "b.py", line 9`, ">    rate = options[name]", "           ~~~^^^", ">KeyError: 'lr'",
		}},
		"a box as a whole": {key: 2, timeline: []string{
			"starting", ruler, ">mpirun was unable to launch the specified application as it could not access", ">or execute an executable:", "", ">Executable: ./solver", ">Node: n01", ruler, "bye",
		}},
		"from the same rank": {key: 0, timeline: []string{">3: the grid is not periodic", "4: waiting for the others", ">3: ERROR STOP 1"}},
	} {
		var log, want, got []string
		for i, line := range test.timeline {
			text, quoted := strings.CutPrefix(line, ">")
			if log = append(log, text); quoted {
				want = append(want, fmt.Sprint(i+1, " ", strings.TrimSpace(text)))
			}
		}
		reading := read(t, log...)
		for i := range log {
			for _, e := range reading.Evidence {
				if e.Line == int64(i+1) {
					got = append(got, fmt.Sprint(e.Line, " ", e.Text))
				}
			}
		}
		if diff := cmp.Diff(want, got); diff != "" || reading.KeyLine != log[test.key] {
			t.Errorf("%s: the key line is %q\n%s", name, reading.KeyLine, diff)
		}
	}
}

func TestAnUnknownProgramYieldsItsKeyLine(t *testing.T) {
	for _, line := range []string{
		"ERROR: mesh 7 is tangled", "error: mesh 7 is tangled", "[mesher] FATAL mesh 7 is tangled", "*** Error *** mesh 7 is tangled",
		"mesher: error: mesh 7 is tangled", "Fatal: mesh 7 is tangled", "mesher: could not refine patch 7", "Mesh 7 is tangled at mesh.pl line 4.",
	} {
		for _, after := range []string{"", taskExited} {
			if got := read(t, work(3), line, after); got.KeyLine != line || got.Blame != model.BlameUnknown {
				t.Errorf("%q: got %q, blame %s", line, got.KeyLine, got.Blame)
			}
		}
	}
	if got := read(t, work(3), taskExited); got.KeyLine != "" {
		t.Errorf("an exit code is no key line: %q", got.KeyLine)
	}
}

func TestErrnoTextsAreKnownInAnyCase(t *testing.T) {
	for text, want := range map[string]model.Cause{
		"No such file or directory": model.CauseEnvironment, "Permission denied": model.CauseEnvironment, "Read-only file system": model.CauseEnvironment,
		"Cannot allocate memory": model.CauseMemoryExhausted, "No space left on device": model.CauseDiskQuota, "Disk quota exceeded": model.CauseDiskQuota,
		"Stale file handle": model.CauseFilesystem, "Input/output error": model.CauseFilesystem, "Too many open files": model.CauseResourceLimit,
	} {
		for _, spelt := range []string{text, strings.ToLower(text), strings.ToUpper(text)} {
			if got := judge(t, "mesher: open /data/grid: "+spelt); got.Cause != want {
				t.Errorf("%s: got %s, want %s", spelt, got.Cause, want)
			}
		}
	}
}

func TestAdviceNamesTheJobsOwnValues(t *testing.T) {
	for line, want := range map[string]string{
		"cp: error writing '/scratch/ana/run7/restart.bin': No space left on device":                "df -h /scratch/ana/run7;",
		"write: No space left on device":                                                            "df -h .;",
		"./solver: error while loading shared libraries: libhdf5.so.200: cannot open shared object": "ldd ./solver",
		"ModuleNotFoundError: No module named 'h5py'":                                               "that has h5py in",
		`Lmod has detected the following error: The following module(s) are unknown: "fftw/3.3"`:    "module spider fftw/3.3",
		"FileNotFoundError: [Errno 2] No such file or directory: '/data/$(reboot);.csv'":            "ls -ld '/data/$(reboot);.csv'",
		"job.sh: line 3: /apps/bin/solver: No such file or directory":                               "ls -ld /apps/bin/solver",
	} {
		if advice := adviceText(judge(t, line)); !strings.Contains(advice, want) {
			t.Errorf("%s: the advice lacks %q: %s", line, want, advice)
		}
	}
}

func TestItIsNoSurerThanTheOutput(t *testing.T) {
	for line, want := range map[string]string{
		"cp: error writing '/scratch/a.bin': No space left on device":        "unknown medium",
		"./solver: error while loading shared libraries: libhdf5.so.200: no": "unknown medium",
		"job.sh: line 3: gmx: command not found\n" + taskExited:              "user medium",
		"RuntimeError: CUDA error: an illegal memory access was encountered": "user medium",
		"RuntimeError: CUDA error: uncorrectable ECC error encountered":      "system medium",
	} {
		got := judge(t, line)
		if fmt.Sprint(got.Blame, " ", got.Confidence) != want || !strings.Contains(adviceText(got), "the administrators") {
			t.Errorf("%s: got %s, %s, %s; want %s", line, got.Blame, got.Confidence, adviceText(got), want)
		}
	}
	for _, rule := range catalogue(t).Rules() {
		if rule.Medium == model.MediumOutput && rule.General && rule.Blame == "" && rule.Cause.Blame() == model.BlameUser {
			t.Errorf("the catch-all %s must say whom it blames", rule.ID)
		}
	}
}
