package pipeline_test

import (
	"bytes"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"inquest/collectors/slurm"
	"inquest/collectors/slurm/parse"
	"inquest/collectors/slurm/record"
	"inquest/correlate/incident"
	"inquest/correlate/verdict"
	"inquest/internal/hostlist"
	"inquest/internal/model"
	"inquest/internal/scan"
	"inquest/internal/store/storetest"
)

// testdata/lab is what Slurm 22.05 recorded of the lab's scenarios. Requeued
// jobs have no output there: their next attempt truncated it.
const lab = "testdata/lab/"

func readTable(t *testing.T, name, separator string) (titles []string, rows [][]string) {
	t.Helper()
	text, err := os.ReadFile(lab + name)
	storetest.Must(t, err)
	for line := range strings.Lines(string(text)) {
		rows = append(rows, strings.Split(strings.TrimSuffix(line, "\n"), separator))
	}
	return rows[0], rows[1:]
}

func labAttempts(t *testing.T) (attempts []model.Attempt) {
	t.Helper()
	titles, rows := readTable(t, "sacct.psv", "|")
	table := parse.NewJobTable(titles, parse.Clock{})
	table.Folded = true
	jobs := parse.Assembler{Emit: func(job *record.Job) error {
		attempts = append(attempts, job.Attempt("lab"))
		return nil
	}}
	for _, fields := range rows {
		var row parse.JobRow
		storetest.Must(t, table.Read(&row, fields))
		storetest.Must(t, jobs.Add(&row))
	}
	storetest.Must(t, jobs.Close())
	return attempts
}

func labEvents(t *testing.T) (events []model.NodeEvent) {
	t.Helper()
	titles, rows := readTable(t, "events.psv", "|")
	table := parse.NewEventTable(titles, parse.Clock{})
	for _, fields := range rows {
		row, err := table.Read(fields)
		storetest.Must(t, err)
		if event, ok := row.NodeEvent(); ok {
			events = append(events, event)
		}
	}
	return events
}

// labCase is the case of a job's first attempt, without its output.
func labCase(job string, attempts []model.Attempt, events []model.NodeEvent) *verdict.Case {
	c := &verdict.Case{Number: 1, Attempt: attempts[slices.IndexFunc(attempts, func(a model.Attempt) bool { return a.Job == job })]}
	for _, other := range attempts {
		if other.Component && other.Family == c.Attempt.Family && other.Job != job {
			c.Components = append(c.Components, other)
		}
	}
	for _, event := range events {
		if hostlist.SetOf(c.Attempt.Nodes).Has(event.Node) {
			c.Events = append(c.Events, event)
		}
	}
	return c
}

// labOutput returns nil for a job that has none.
func labOutput(t *testing.T, rules *scan.Catalogue, job string) *model.Output {
	t.Helper()
	text, err := os.ReadFile(lab + strings.Split(job, "+")[0] + ".out")
	if err != nil {
		return nil
	}
	file, err := rules.Scan(bytes.NewReader(text), scan.Options{Path: job + ".out"})
	storetest.Must(t, err)
	return &model.Output{Files: []model.OutputFile{file}}
}

func TestLabScenarios(t *testing.T) {
	rules, err := scan.Load("")
	storetest.Must(t, err)
	j := verdict.Judge{Rules: rules, Dialect: slurm.Dialect{}}
	attempts, events := labAttempts(t), labEvents(t)
	onlyOutputTells := []string{"exit-1", "python-traceback", "segfault", "missing-executable-srun", "output-pattern"}

	blameInDoubt := []string{"exit-1", "missing-library", "output-pattern"}

	_, truths := readTable(t, "truth.tsv", "\t")
	for _, truth := range truths {
		job, scenario, causes, suspect := truth[0], truth[1], strings.Split(truth[2], ","), strings.TrimPrefix(truth[3], "-")
		c := labCase(job, attempts, events)
		check := func(how string, causes []string) {
			v, _ := j.Verdict(c)
			blame := v.Cause.Blame()
			if c.Output != nil && slices.Contains(blameInDoubt, scenario) {
				blame = model.BlameUnknown
			}
			if !slices.Contains(causes, string(v.Cause)) || v.Blame != blame || v.Suspects != suspect {
				t.Errorf("%s, %s: got %s %s %q, want %v %q\n%+v", scenario, how, v.Cause, v.Blame, v.Suspects, causes, suspect, v)
			}
		}

		if slices.Contains(onlyOutputTells, scenario) {
			check("without output", []string{"unknown"})
		} else {
			check("without output", causes)
		}
		if c.Output = labOutput(t, rules, job); c.Output != nil {
			check("with output", causes)
		}
	}
}

// The lab is a new site whose users make every mistake at once, on whichever of two nodes is free.
func TestTheLabsOwnMistakesAccuseNoNode(t *testing.T) {
	rules, err := scan.Load("")
	storetest.Must(t, err)
	j := verdict.Judge{Rules: rules, Dialect: slurm.Dialect{}}
	attempts := labAttempts(t)
	var recorded []model.Observation
	for _, a := range attempts {
		c := labCase(a.Job, attempts, nil)
		c.Output = labOutput(t, rules, a.Job)
		if _, symptom := j.Verdict(c); hostlist.SetOf("n[01-02]").Overlaps(a.Nodes) {
			recorded = append(recorded, model.Observation{
				ID: a.ID, Job: a.Job, User: a.User.Name, Name: string(rune('a' + a.Family)), Nodes: a.Nodes, Start: a.Start, At: a.End, Symptom: symptom,
			})
		}
	}
	accused := 0
	for seed := range uint64(300) {
		random, placed := rand.New(rand.NewPCG(seed, 2)), slices.Clone(recorded)
		for i := range placed {
			o, wait := &placed[i], time.Duration(random.IntN(3))*time.Second
			if o.Start, o.At = o.Start.Add(wait), o.At.Add(wait); o.Nodes != "n[01-02]" {
				o.Nodes = []string{"n01", "n02", "n02"}[random.IntN(3)]
			}
		}
		began := attempts[0].Submit
		detector := incident.New(began, nil, hostlist.Names("n[01-08]"))
		if detector.Advance(began.Add(time.Hour), incident.Facts{Observations: placed}); len(detector.Incidents()) > 0 {
			accused++
		}
	}
	if len(recorded) < 20 || accused > 0 {
		t.Errorf("%d of 300 placements of %d jobs opened an incident", accused, len(recorded))
	}
}
