package query

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"inquest/alerts"
	"inquest/internal/hostlist"
	"inquest/internal/model"
	"inquest/internal/safetext"
	"inquest/internal/scan"
)

// ErrorLine is what one of an incident's victims printed.
type ErrorLine struct {
	ID  model.AttemptID `json:"id"`
	Job string          `json:"job"`
	model.Evidence
}

// An incident quotes up to maxErrorLines different lines, from sampledVictims spread over its time.
const (
	maxErrorLines  = 6
	sampledVictims = 40
)

// errorLines quotes only the victims that the incident lists, which are those that the caller may see.
func (v *incidentViewer) errorLines(ctx context.Context, s *Service, incident *Incident) ([]ErrorLine, error) {
	var ids []model.AttemptID
	for chunk := range slices.Chunk(incident.VerdictIDs, len(incident.VerdictIDs)/sampledVictims+1) {
		ids = append(ids, chunk[0])
	}
	entries, entriesErr := v.cluster.Entries(ctx, ids)
	live, liveErr := v.cluster.Live(ctx, ids)
	var rows []row
	for _, entry := range entries {
		rows = append(rows, row{Entry: entry, cluster: v.cluster})
		delete(live, entry.Attempt.ID)
	}
	for _, id := range ids {
		if live[id] != nil {
			rows = append(rows, liveRow(v.cluster, live[id]))
		}
	}
	verdicts, err := s.verdictsOf(ctx, rows)
	var lines []ErrorLine
	quoted := map[string]bool{}
	for i := range verdicts {
		victim := &verdicts[i]
		line, kind := s.errorLineOf(victim, incident.Cause)
		if kind != "" && !quoted[kind] && len(lines) < maxErrorLines && v.caller.Sees(victim.User) {
			lines, quoted[kind] = append(lines, ErrorLine{ID: victim.ID, Job: victim.Job, Evidence: line}), true
		}
	}
	return lines, cmp.Or(err, entriesErr, liveErr)
}

// errorLineOf picks the line of a verdict's output that says most: one that a rule puts down to the
// incident's cause, or else to any, or else the last. Lines of one kind say the same; kind is empty if there is none.
func (s *Service) errorLineOf(v *model.Verdict, cause model.Cause) (line model.Evidence, kind string) {
	best := 0
	for _, e := range v.Evidence {
		if e.Source != model.SourceOutput || e.Line == 0 && e.Rule == "" {
			continue
		}
		score, shape := 1, scan.Shape(e.Text)
		if rule, known := s.Examiner.Rules.Rule(e.Rule); known && !rule.General && rule.Role != model.RoleAftermath && rule.Role != model.RoleEnding {
			if score, shape = 2, string(rule.ID); rule.Cause == cause {
				score = 3
			}
		}
		if score > best || best == 1 {
			best, line, kind = score, e, shape
		}
	}
	return line, kind
}

// advice tells admins what the alert does, whether or not one was sent, and users what to do about their jobs.
func (v *incidentViewer) advice(ctx context.Context, s *Service, incident *Incident) ([]model.Advice, error) {
	if incident.Void() {
		return nil, nil
	}
	nodes, err := v.cluster.NodesOutOfService(ctx)
	out, dialect := hostlist.NewSet(), s.Examiner.Dialects[v.cluster.Scheduler()]
	for _, node := range nodes {
		out.Add(node.Name)
	}
	var advice []model.Advice
	if v.caller.SeesAll() {
		advice = alerts.IncidentAdvice(&incident.Incident, out, dialect)
		if !incident.Open() {
			advice[0].Text = "It is over. If nobody has found out why it happened: " + strings.ToLower(advice[0].Text[:1]) + advice[0].Text[1:]
		}
	}
	if len(incident.Jobs) > 0 {
		advice = append(advice, followUps(incident, v.caller.SeesAll())...)
	}
	if len(advice) == 0 {
		advice = []model.Advice{{Text: "Nothing: it has ended none of your jobs."}}
	}
	return advice, err
}

// followUps are the steps that make an incident's victims whole.
func followUps(incident *Incident, staff bool) []model.Advice {
	command := func(words string) string {
		return fmt.Sprintf("inquest %s %d --cluster %s", words, incident.ID, safetext.ShellWord(incident.Cluster))
	}
	if !staff {
		return []model.Advice{{Text: "Print a script that reruns your jobs, and read it before you run it.", Command: command("incidents resubmit")}}
	}
	return []model.Advice{
		{Text: "Tell the owners of its jobs. With --send, this mails them.", Command: command("incidents notify")},
		{Text: "Print a script that reruns those jobs.", Command: command("incidents resubmit")},
		{Text: "List the time to refund.", Command: command("report --section refund --incident")},
	}
}
