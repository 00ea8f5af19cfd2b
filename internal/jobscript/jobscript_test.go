package jobscript_test

import (
	"strings"
	"testing"

	"inquest/internal/jobscript"
	"inquest/internal/model"
)

var task = model.Attempt{ID: model.AttemptID{Raw: 91}, Job: "90_4", Family: 90, Name: "cfd", User: model.Actor{Name: "ana"}}

func TestLogs(t *testing.T) {
	for script, want := range map[string]string{
		"./solver > run.log":                                      "/w/run.log",
		"./solver >result 2>&1":                                   "/w/result",
		"bwa mem > a.sam 2> ./bwa.txt":                            "/w/bwa.txt",
		"sort a > sorted.txt; echo x >&2":                         "",
		"simpleFoam > log.simpleFoam":                             "/w/log.simpleFoam",
		"a &> all; b >& /s/both":                                  "/w/all /s/both",
		"a >> run.log":                                            "append:/w/run.log",
		"a > run.log; b >> run.log":                               "/w/run.log",
		"exec > \"$HOME/l/$SLURM_JOB_ID.out\"":                    "~/l/91.out",
		"a > ${SLURM_ARRAY_JOB_ID}_${SLURM_ARRAY_TASK_ID:-0}.log": "/w/90_4.log",
		"export D=/s/$USER\ncd $D && a 2>'my err'":                "/s/ana/my err",
		"(cd sub; a > 1.log); b > 2.log":                          "/w/sub/1.log /w/2.log",
		"cd $SCRATCH; a > 1.log; b > /s/2.log":                    "/s/2.log",
		"i=1; for i in a b; do a > $i.log; done":                  "",
		"a > $(date +%F).log; b > ${SLURM_JOB_NAME%d}.log":        "",
		"# a > old.log\necho 'b > no.log' 2>/dev/null":            "",
		"cat <<EOF\na > inner.log\nEOF\n":                         "",
		"# caf\xe9\na > 1.log":                                    "/w/1.log",
		"a > 1.log\nb > 2.log && for":                             "/w/1.log",
		"a > 1.log\nfi (\n":                                       "/w/1.log",
		"a=xx\n" + strings.Repeat("a=$a$a\n", 64) + "b > $a.log":  "",
		strings.Repeat("(", 60_000) + "a > 1.log":                 "",
	} {
		var got []string
		for _, log := range jobscript.Logs(script, &task, "/w") {
			got = append(got, strings.TrimPrefix(string(log.Kind)+":"+log.Path, "redirect:"))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%.80q gives %q; want %q", script, got, want)
		}
	}
}

func FuzzLogs(f *testing.F) {
	f.Add("D=~/x; (cd $D && a \"${b:-c}\" >> $SLURM_JOB_ID.log 2>&1) | tee >(cat)")
	f.Add("a;>\xff")
	f.Add("for i in 1; do case $i in a) x=${y:-`z`} b 2>&1 >&;; esac; done <<E\n$((1+")
	f.Fuzz(func(t *testing.T, script string) {
		logs := jobscript.Logs(script, &task, "/w")
		for _, log := range logs {
			if !strings.ContainsAny(log.Path[:1], "/~") || len(logs) > model.MaxLogPaths {
				t.Errorf("got %q", logs)
			}
		}
	})
}
