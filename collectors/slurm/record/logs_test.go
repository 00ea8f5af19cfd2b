package record

import (
	"fmt"
	"testing"
)

func TestLogs(t *testing.T) {
	step := func(id string, state State, launch Launch) Step { return Step{ID: id, State: state, Launch: launch} }
	for want, test := range map[string]struct {
		line  string
		steps []Step
	}{
		"{/w/job.sh []}":                              {line: "sbatch -N 2 ./job.sh -o x"},
		"{ [{/w/a/run.log redirect}]}":                {line: "sbatch --wrap=cd a; ./solver > run.log 2>&1"},
		"{ [{/w/7.err redirect}]}":                    {line: "sbatch --wrap ./solver 2> $SLURM_JOB_ID.err --mem 1G"},
		"{ [{/w/s-7.2-*.out step} {/e/02.err step}]}": {steps: []Step{step("2", Failed, Launch{SubmitLine: "srun -n4 -o s-%J-%t.out --error=/e/%2s.err ./a -o b"})}},
		"{ [{/s/o step}]}":                            {steps: []Step{step("0", Failed, Launch{WorkDir: "/s", StdOut: "o", SubmitLine: "srun -o ignored a"})}},
		"{ [{/w/bad step}]}":                          {steps: []Step{step("0", Failed, Launch{StdOut: "bad"}), step("1", Completed, Launch{StdOut: "good"})}},
		"{ [{/w/last step}]}":                         {steps: []Step{step("0", Completed, Launch{StdOut: "first"}), step("1", Completed, Launch{StdOut: "last"})}},
		"{ [{/w/in.log redirect}]}":                   {steps: []Step{step("0", Failed, Launch{SubmitLine: "srun -o none bash -c ./a > in.log"})}},
		"{ []}":                                       {steps: []Step{step("0", Failed, Launch{StdOut: "slurm-%j.out"}), step(BatchStep, Failed, Launch{StdOut: "x"})}},
	} {
		job := Job{ID: JobID{Family: 7}, Raw: 7, State: Failed, Nodes: "n1", Launch: Launch{WorkDir: "/w", SubmitLine: test.line}}
		for _, step := range test.steps {
			job.AddStep(step)
		}
		if got := fmt.Sprint(job.Attempt("lab").Logs); got != want {
			t.Errorf("got %s; want %s", got, want)
		}
	}
}
