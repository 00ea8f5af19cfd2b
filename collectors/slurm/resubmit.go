package slurm

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"inquest/collectors/slurm/record"
	"inquest/internal/hostlist"
	"inquest/internal/model"
	"inquest/internal/safetext"
)

var _ model.Resubmitter = Dialect{}

// resubmitFunctions begin the script. The controller may have requeued or forgotten a job since it was printed.
const resubmitFunctions = `# queued USER JOBS: succeeds if the controller has put one of the jobs back in the queue.
queued() {
	test -n "$(squeue --noheader --user="$1" --jobs="$2" 2>/dev/null)" && echo "$2: in the queue already"
}

# as_owner USER DIRECTORY COMMAND...: runs the command there, as the user. Root gets their login environment.
as_owner() {
	user=$1 directory=$2 program=$(command -v "$3")
	shift 3
	if [ "$(id -un)" = "$user" ]; then
		(cd "$directory" && "$program" "$@" </dev/null)
	else
		runuser --login --shell /bin/bash --whitelist-environment SLURM_CONF --command 'cd "$1" && shift && exec "$@"' \
			-- "$user" bash "$directory" "$program" "$@" </dev/null
	fi
}
`

// submitted is the jobs that one sbatch line runs again: a job, the components of one, or tasks of an array.
type submitted struct {
	line  record.Resubmission
	why   error // that the line cannot be used
	first *model.Attempt
	// requeue and submit are the jobs as their user types them.
	requeue, submit []string
}

// Resubmit implements model.Resubmitter.
func (Dialect) Resubmit(jobs []*model.Rerun) string {
	type key struct {
		family          int64
		user, dir, line string
	}
	var groups []*submitted
	byKey := map[key]*submitted{}
	for _, job := range jobs {
		a := job.Attempt
		k := key{a.Family, a.User.Name, a.WorkDir, a.SubmitLine}
		group := byKey[k]
		if group == nil {
			group = &submitted{first: a}
			group.line, group.why = record.ResubmissionOf(a)
			groups, byKey[k] = append(groups, group), group
		}
		id, _, _ := strings.Cut(a.Job, "+") // components run only together
		switch {
		case job.How == model.RerunSubmit && group.why != nil:
			job.How, job.Why = model.RerunManual, group.why.Error()
		case a.Component && len(group.requeue)+len(group.submit) > 0:
		case job.How == model.RerunRequeue:
			group.requeue = append(group.requeue, id)
		default:
			group.submit = append(group.submit, id)
		}
	}
	var script strings.Builder
	for _, group := range groups {
		group.write(&script)
	}
	if script.Len() == 0 {
		return ""
	}
	return resubmitFunctions + script.String()
}

func (g *submitted) write(script *strings.Builder) {
	if len(g.requeue)+len(g.submit) == 0 {
		return
	}
	user := safetext.ShellWord(g.first.User.Name)
	fmt.Fprintf(script, "\n# %d of %s: %s\n", g.first.Family, user, safetext.Printable(g.first.Name))
	for _, job := range g.requeue {
		fmt.Fprintf(script, "queued %s %[2]s || scontrol requeue %[2]s ||", user, safetext.ShellWord(job))
		if g.why == nil {
			fmt.Fprintf(script, "\n\t%s ||", g.command(job))
		}
		script.WriteString(" failed=1\n")
	}
	// Linux limits an argument to 128 KiB.
	for jobs := range slices.Chunk(g.submit, 2000) {
		fmt.Fprintf(script, "queued %s %s ||\n\t%s || failed=1\n", user, safetext.ShellWord(strings.Join(jobs, ",")), g.command(jobs...))
	}
}

func (g *submitted) command(jobs ...string) string {
	words := []string{"as_owner", g.first.User.Name, g.first.WorkDir, "sbatch"}
	if tasks := foldTasks(jobs); tasks != "" {
		words = append(words, "--array="+tasks+g.line.Throttle)
	}
	words = append(words, g.line.Args...)
	for i := range words {
		words[i] = safetext.ShellWord(words[i])
	}
	return strings.Join(words, " ")
}

// foldTasks spells the indexes of array tasks as --array takes them: "1-3,7".
func foldTasks(jobs []string) string {
	var indexes []int
	for _, job := range jobs {
		_, text, _ := strings.Cut(job, "_")
		if index, err := strconv.Atoi(text); err == nil {
			indexes = append(indexes, index)
		}
	}
	slices.Sort(indexes)
	return hostlist.Ranges(slices.Compact(indexes))
}
