package slurm

import (
	"strings"
	"testing"

	"inquest/internal/model"
)

func TestResubmitRebuildsALineOrSaysWhyNot(t *testing.T) {
	for line, want := range map[string]string{
		"/usr/bin/sbatch -N 2 --dependency=afterok:3 -H --wait job.sh -d x": "as_owner ana '/w/a b' sbatch -N 2 job.sh -d x ",
		"sbatch -J my job --output=/w/a b/%j.out job.sh":                    "sbatch -J 'my job' '--output=/w/a b/%j.out' job.sh ",
		"sbatch job.sh $(reboot); `x` it's":                                 "job.sh '$(reboot);' '`x`' 'it'\\''s' ",
		"sbatch -p gpu --wrap=python  train.py --lr 3":                      "sbatch -p gpu '--wrap=python  train.py --lr 3' ",
		"sbatch --chdir=x /abs/job.sh":                                      "sbatch /abs/job.sh ",
		"sbatch --wrap hostname -N2":                                        "where the command of its --wrap ends",
		"sbatch --wrap hostname --time=5":                                   "where the command of its --wrap ends",
		"sbatch -D x job.sh":                                                "--chdir",
		"sbatch -N2":                                                        "standard input",
		"srun ./a.out":                                                      "not submitted with sbatch",
		"sbatch --export=TOKEN=[redacted] job.sh":                           "secret",
		"sbatch --wrap=a\nreboot":                                           "line breaks",
		"":                                                                  "not recorded",
	} {
		job := &model.Rerun{How: model.RerunSubmit, Attempt: &model.Attempt{Job: "7", Family: 7, Name: "my job", User: model.Actor{Name: "ana"}, WorkDir: "/w/a b", SubmitLine: line}}
		if script := (Dialect{}).Resubmit([]*model.Rerun{job}); !strings.Contains(script+job.Why, want) || (script == "") != (job.How == model.RerunManual) {
			t.Errorf("%q gives %s %q:\n%s", line, job.How, job.Why, script)
		}
	}
}

func TestResubmitFoldsTasksAndJoinsComponents(t *testing.T) {
	var jobs []*model.Rerun
	add := func(how model.RerunMethod, family int64, line string, ids ...string) {
		for _, id := range ids {
			a := &model.Attempt{Job: id, Family: family, Name: "x\nreboot", Component: strings.Contains(id, "+"), User: model.Actor{Name: "ana"}, WorkDir: "/w", SubmitLine: line}
			jobs = append(jobs, &model.Rerun{How: how, Attempt: a})
		}
	}
	add(model.RerunSubmit, 7, "sbatch -a 0-99%4 a.sh", "7_3", "7_1", "7_2", "7_10")
	add(model.RerunRequeue, 7, "sbatch -a 0-99%4 a.sh", "7_20")
	add(model.RerunSubmit, 8, "sbatch -N1 : -N2 b.sh", "8+0", "8+1")
	add(model.RerunRequeue, 9, "", "9")
	const want = `
# 7 of ana: x reboot
queued ana 7_20 || scontrol requeue 7_20 ||
	as_owner ana /w sbatch --array=20%4 a.sh || failed=1
queued ana 7_3,7_1,7_2,7_10 ||
	as_owner ana /w sbatch --array=1-3,10%4 a.sh || failed=1

# 8 of ana: x reboot
queued ana 8 ||
	as_owner ana /w sbatch -N1 : -N2 b.sh || failed=1

# 9 of ana: x reboot
queued ana 9 || scontrol requeue 9 || failed=1
`
	if got := strings.TrimPrefix(Dialect{}.Resubmit(jobs), resubmitFunctions); got != want {
		t.Errorf("got:%s", got)
	}
}
