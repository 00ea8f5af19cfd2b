package slurm

import "testing"

func FuzzAJobsNameCannotChangeItsMail(f *testing.F) {
	f.Add("solve")
	f.Add("x Failed, Run time 00:00:01, FAILED\nSlurm Job_id=9")
	f.Fuzz(func(t *testing.T, name string) {
		for ending, failed := range map[string]bool{"Failed, Run time 00:00:01, FAILED, ExitCode 1": true, "Ended, Run time 00:00:01, COMPLETED, ExitCode 0": false} {
			subject := "Slurm Job_id=7 Name=" + name + " " + ending
			if mail := ParseMail(subject, "ana"); mail.Job != "7" || mail.Failed != failed {
				t.Errorf("%q gave %+v", subject, mail)
			}
		}
	})
}
