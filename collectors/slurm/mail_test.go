package slurm

import "testing"

func TestParseMail(t *testing.T) {
	for _, test := range []struct {
		subject, job string
		failed       bool
	}{
		{"Slurm Job_id=7 Name=x Failed, Run time 00:00:01, FAILED, ExitCode 1", "7", true},
		{"SLURM Job_id=7 Name=x Failed, Run time 01:00:09, TIMEOUT, ExitCode 0", "7", true},
		{"Slurm Job_id=7 Name=x Ended, Run time 00:00:01, OUT_OF_MEMORY", "7", true},
		{"Slurm Job_id=7 Name=x Ended, Run time 00:00:01, CANCELLED, ExitCode 0", "7", false},
		{"Slurm Job_id=7 Name=a Failed, FAILED Ended, Run time 00:00:01, COMPLETED, ExitCode 0", "7", false},
		{"Slurm Job_id=7 Name=a\nFailed Began, Queued time 00:00:00", "7", false},
		{"Slurm Job_id=7 Name=a Failed Reached 90% of time limit, Run time 00:54:00", "7", false},
		{"Slurm Array Task Job_id=7_2 (9) Name=x Failed, Run time 00:00:01, FAILED, ExitCode 1", "7_2", true},
		{"Slurm Array Summary Job_id=7_* (7) Name=x Failed, Mixed, ExitCode [0-1]", "7", true},
		{"Slurm Array Summary Job_id=7_* (7) Name=x Ended, COMPLETED, ExitCode [0-0]", "7", false},
		{"something Failed", "", false},
	} {
		if got := ParseMail(test.subject, "ana"); got.Job != test.job || got.Failed != test.failed {
			t.Errorf("%q: got %+v", test.subject, got)
		}
	}
}
