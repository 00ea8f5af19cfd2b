package importer

import (
	"fmt"
	"slices"
	"time"

	"inquest/daemon/pipeline"
	"inquest/internal/human"
	"inquest/internal/model"
)

// MaxListedSkips is how many of a file's skipped rows are listed. All are counted.
const MaxListedSkips = 20

// Result is what an import did.
type Result struct {
	Files []*FileReport
	Notes []string
}

// FileReport is what became of one file.
type FileReport struct {
	File     string   `json:"file"`
	Format   string   `json:"format"` // empty if it is of none
	Clusters []string `json:"clusters,omitempty"`
	// Error is why the file, or the rest of it, was not read.
	Error string `json:"error,omitempty"`
	// Ignored marks a file in a folder that is no export. That is not a failure.
	Ignored bool `json:"ignored,omitempty"`

	// Jobs counts the rows of attempts. The finished ones are judged.
	Jobs       int            `json:"jobs"`
	Finished   int            `json:"finished"`
	Unfinished int            `json:"unfinished"`
	States     map[string]int `json:"states,omitempty"` // of the finished ones
	FirstEnd   time.Time      `json:"first_end,omitzero"`
	LastEnd    time.Time      `json:"last_end,omitzero"`
	// Added, Changed and Unchanged say what the finished ones did to the store.
	Added     int `json:"added"`
	Changed   int `json:"changed"`
	Unchanged int `json:"unchanged"`
	// PastRetention counts those of the unchanged that retention has removed, and that are not stored again.
	PastRetention int `json:"past_retention,omitempty"`

	Steps       int `json:"steps"`
	OrphanSteps int `json:"orphan_steps"`
	NodeEvents  int `json:"node_events"`
	Nodes       int `json:"nodes"`
	Switches    int `json:"switches"`
	Maintenance int `json:"maintenance"`
	NodeLogs    int `json:"node_logs"`

	Skipped        int                   `json:"skipped"`
	Skips          []model.Skipped       `json:"skips,omitempty"`
	MissingColumns []model.MissingColumn `json:"missing_columns,omitempty"`
	Notes          []string              `json:"notes,omitempty"`
}

// Failed reports whether the user wanted more of this file than was read.
func (r *FileReport) Failed() bool { return r.Error != "" && !r.Ignored }

func (r *FileReport) count(facts *model.Facts) {
	for i := range facts.Attempts {
		attempt := &facts.Attempts[i]
		if r.States == nil {
			r.States = map[string]int{}
		}
		r.States[attempt.State]++
		if attempt.End.After(r.LastEnd) {
			r.LastEnd = attempt.End
		}
		if !attempt.End.IsZero() && (r.FirstEnd.IsZero() || attempt.End.Before(r.FirstEnd)) {
			r.FirstEnd = attempt.End
		}
	}
	r.Finished += len(facts.Attempts)
	r.NodeEvents += len(facts.NodeEvents)
	r.Maintenance += len(facts.Maintenance)
	r.NodeLogs += len(facts.NodeLogs) + len(facts.JobEvents)
	if facts.Nodes != nil {
		r.Nodes += len(facts.Nodes.Nodes)
	}
	if facts.Topology != nil {
		r.Switches += facts.Topology.SwitchCount()
	}
}

func (r *FileReport) addIngested(cluster string, ingested pipeline.Ingested) {
	if !slices.Contains(r.Clusters, cluster) {
		r.Clusters = append(r.Clusters, cluster)
	}
	r.Added += ingested.Added
	r.Changed += ingested.Changed
	r.Unchanged += ingested.Unchanged + ingested.PastRetention
	r.PastRetention += ingested.PastRetention
	r.addSkipped(ingested.Skipped)
}

func (r *FileReport) addSkipped(skipped []model.Skipped) {
	r.Skipped += len(skipped)
	r.Skips = append(r.Skips, skipped[:min(len(skipped), MaxListedSkips-len(r.Skips))]...)
}

func (r *FileReport) addExport(held model.ExportReport) {
	r.Unfinished, r.Steps, r.OrphanSteps = held.Unfinished, held.Steps, held.OrphanSteps
	r.MissingColumns, r.Notes = held.Missing, held.Notes
}

func (r *FileReport) finish(problem error) {
	r.Jobs = r.Finished + r.Unfinished
	slices.Sort(r.Clusters)
	if r.PastRetention > 0 {
		r.Notes = append(r.Notes, human.Count(r.PastRetention, "job")+" ended in hours that retention has removed from this store, and whose totals are final; to look at those jobs, import into a new store")
	}
	if problem == nil && r.Skipped > 0 && r.Jobs+r.Steps+r.NodeEvents+r.Nodes+r.Switches+r.Maintenance+r.NodeLogs == 0 {
		problem = fmt.Errorf("none of its rows could be read; the first, for one: %s", r.Skips[0].Reason)
	}
	if problem != nil {
		r.Error = problem.Error()
	}
}
