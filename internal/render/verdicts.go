package render

import (
	"cmp"
	"fmt"
	"io"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"inquest/internal/human"
	"inquest/internal/model"
)

// MaxInFull is the most verdicts that one call of Verdicts prints in full.
const MaxInFull = 4

// lastInFull is how many attempts of an often requeued job are printed in full.
const lastInFull = 3

// maxNodesWidth is the widest list of nodes in a heading or a summary.
const maxNodesWidth = 40

// Verdicts prints the post-mortem of one job: its attempts, tasks or parts, oldest
// first. More than MaxInFull are summed up. Then follow the last attempts of a requeued
// job or, of an array, one task of each kind of failure.
func Verdicts(w io.Writer, verdicts []model.Verdict, zone *time.Location) error {
	p := page{zone: zone}
	shown := verdicts
	if len(verdicts) > MaxInFull || len(verdicts) > 1 && isArray(verdicts) {
		summary := model.Summarize(verdicts)
		p.summary(verdicts, summary)
		shown = examples(verdicts, summary)
		if !slices.ContainsFunc(verdicts, func(v model.Verdict) bool { return v.Job != verdicts[0].Job }) {
			shown = verdicts[len(verdicts)-lastInFull:]
			p.gap()
			p.line("Shown in full: the last %d of %d attempts. Use --json for all.", len(shown), len(verdicts))
		} else if len(shown) < summary.Failed {
			p.gap()
			p.line("Shown in full: %d of %d. Ask about one by its id, or use --json for all.", len(shown), summary.Failed)
		}
	}
	// Whatever else is summed up, the job's present wait is what its owner asks about.
	delayed := func(v model.Verdict) bool { return v.Delay != nil }
	if i := slices.IndexFunc(verdicts, delayed); i >= 0 && !slices.ContainsFunc(shown, delayed) {
		shown = append(slices.Clip(shown), verdicts[i])
	}
	for i := range shown {
		if p.text.Len() > 0 {
			p.gap()
			p.line("%s", strings.Repeat("-", 72))
		}
		p.verdict(&shown[i], hasOtherAttempts(verdicts, &shown[i]))
	}
	return p.flush(w)
}

func isArray(verdicts []model.Verdict) bool {
	first := verdicts[0].Job
	return strings.ContainsAny(first, "_[") && slices.ContainsFunc(verdicts, func(v model.Verdict) bool { return v.Job != first })
}

func hasOtherAttempts(verdicts []model.Verdict, of *model.Verdict) bool {
	return of.Attempt > 1 || slices.ContainsFunc(verdicts, func(v model.Verdict) bool { return v.Job == of.Job && v.Attempt > 1 })
}

// examples picks the newest verdict of each of the most frequent kinds of failure.
func examples(verdicts []model.Verdict, summary model.Summary) []model.Verdict {
	var picked []model.Verdict
	for _, group := range summary.Causes {
		if group.Cause == model.CauseNone || len(picked) == MaxInFull {
			break
		}
		for _, v := range slices.Backward(verdicts) {
			if v.Cause == group.Cause && v.Blame == group.Blame {
				picked = append(picked, v)
				break
			}
		}
	}
	return picked
}

func (p *page) summary(verdicts []model.Verdict, summary model.Summary) {
	newest := &verdicts[len(verdicts)-1]
	job := newest.Job
	if end := strings.IndexAny(job, "_[+"); end > 0 && job != verdicts[0].Job {
		job = job[:end]
	}
	p.line("Job %s%s: %s, of which %d failed", job, owner(newest), human.Count(summary.Attempts, "attempt"), summary.Failed)

	causes := Table{Columns: []Column{{Title: "COUNT", Right: true}, {Title: "CAUSE"}, {Title: "BLAME"}, {Title: "FOR EXAMPLE"}}}
	for _, group := range summary.Causes {
		causes.Row(strconv.Itoa(group.Count), string(group.Cause), string(group.Blame), strings.Join(group.Jobs, " "))
	}
	p.heading("By cause")
	p.table(&causes, "  ")

	if len(summary.Nodes) > 0 {
		p.heading("Recurring nodes")
	}
	for _, node := range summary.Nodes {
		suspected := ""
		if node.Suspected > 0 {
			suspected = fmt.Sprintf("; a suspect in %d", node.Suspected)
		}
		p.line("  %s: %d of %d attempts there failed%s", Cut(node.Nodes, maxNodesWidth), node.Failed, node.Attempts, suspected)
	}
}

func (p *page) verdict(v *model.Verdict, numbered bool) {
	title := "Job " + v.Job
	if numbered {
		title += fmt.Sprintf(", attempt %d", v.Attempt)
	}
	title += owner(v) + " " + v.State + extent(v)
	var day time.Time
	switch {
	case v.End != nil:
		day = *v.End
		title += ", " + Time(day, p.zone)
	case v.Start != nil:
		day = *v.Start
		title += ", since " + Time(day, p.zone)
	}
	p.line("%s", title)
	p.finding(&v.Judgement)
	p.delay(v.Delay)
	for _, file := range quotedFiles(v.Evidence) {
		p.line("Output  %s", file)
	}
	p.grounds(&v.Judgement, day)
}

func owner(v *model.Verdict) string {
	known := cmp.Or(v.Name, v.User)
	if v.Name != "" && v.User != "" {
		known = v.Name + ", " + v.User
	}
	if known == "" {
		return ""
	}
	return " (" + known + ")"
}

// extent says how long, and where, an attempt ran.
func extent(v *model.Verdict) string {
	if v.Start == nil {
		return ""
	}
	text := ""
	if v.End != nil {
		text = " after " + human.Duration(v.End.Sub(*v.Start))
	}
	switch {
	case v.Nodes != "" && v.NodeCount <= 4 && len(v.Nodes) <= maxNodesWidth:
		text += " on " + v.Nodes
	case v.Nodes != "" && v.NodeCount > 0:
		text += " on " + human.Count(v.NodeCount, "node")
	}
	return text
}

func quotedFiles(evidence []model.Evidence) []string {
	var files []string
	for _, e := range evidence {
		if e.Source == model.SourceOutput && path.IsAbs(e.File) && !slices.Contains(files, e.File) {
			files = append(files, e.File)
		}
	}
	return files
}
