package alerts

import (
	"fmt"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"inquest/internal/human"
	"inquest/internal/model"
	"inquest/internal/render"
	"inquest/internal/safetext"
)

const timeLayout = "2006-01-02 15:04:05 MST"

// Headline returns an alert as one line, fit for a mail's subject.
func Headline(alert *model.Alert) string {
	tag := string(alert.Severity)
	switch {
	case alert.Status == model.AlertResolved:
		tag = string(alert.Event)
	case alert.Event == model.EventWorsened, alert.Event == model.EventDrained:
		tag += ", update"
	}
	return safetext.Printable(fmt.Sprintf("[%s] %s: %s", tag, alert.Cluster, alert.Title))
}

// Body returns the rest of an alert as plain text, with times in a zone.
func Body(alert *model.Alert, zone *time.Location) string {
	sections := [][]string{{alert.Summary}, facts(alert, zone)}
	if len(alert.Evidence) > 0 {
		sections = append(sections, append([]string{"Evidence"}, indent(evidenceLines(alert, zone))...))
	}
	if len(alert.Advice) > 0 {
		lines := []string{"What to do"}
		for _, advice := range alert.Advice {
			lines = append(lines, "  "+advice.Text)
			if advice.Command != "" {
				lines = append(lines, "    "+advice.Command)
			}
		}
		sections = append(sections, lines)
	}
	if alert.URL != "" {
		sections = append(sections, []string{alert.URL})
	}
	paragraphs := make([]string, len(sections))
	for i, lines := range sections {
		paragraphs[i] = joinLines(lines)
	}
	return strings.Join(paragraphs, "\n\n") + "\n"
}

func facts(alert *model.Alert, zone *time.Location) []string {
	lines := []string{"Since  " + alert.Since.In(zone).Format(timeLayout)}
	if alert.ResolvedAt != nil {
		lines = append(lines, "Until  "+alert.ResolvedAt.In(zone).Format(timeLayout))
	}
	if alert.Nodes != "" {
		lines = append(lines, "Nodes  "+clip(alert.Nodes, maxLine))
	}
	if alert.Cost != nil {
		lines = append(lines, "Cost   "+describeCost(alert.Cost))
	}
	for i := range alert.Drains {
		lines = append(lines, "Action "+render.DrainLine(&alert.Drains[i]))
	}
	return append(lines, "Key    "+alert.Key)
}

func evidenceLines(alert *model.Alert, zone *time.Location) []string {
	lines := make([]string, len(alert.Evidence))
	for i, evidence := range alert.Evidence {
		var parts []string
		if !evidence.Time.IsZero() {
			parts = append(parts, evidence.Time.In(zone).Format("Jan 02 15:04:05"))
		}
		if evidence.Node != "" {
			parts = append(parts, clip(evidence.Node, maxName))
		}
		if evidence.File != "" {
			parts = append(parts, fmt.Sprintf("%s:%d", clip(evidence.File, maxLine), evidence.Line))
		}
		lines[i] = strings.Join(append(parts, evidence.Text), "  ")
	}
	return lines
}

func describeCost(cost *model.Cost) string {
	if cost.Jobs == 0 {
		return "no job lost"
	}
	text := human.Count(cost.Jobs, "job")
	if cost.Users > 0 {
		text += " of " + human.Count(cost.Users, "user")
	}
	text += ", up to " + hours(cost.NodeHoursLost) + " node-hours"
	if cost.GPUHoursLost > 0 {
		text += " and " + hours(cost.GPUHoursLost) + " GPU-hours"
	}
	return text
}

func hours(amount float64) string { return humanize.FormatFloat("#,###.#", max(amount, 0.1)) }

func indent(lines []string) []string {
	for i := range lines {
		lines[i] = "  " + lines[i]
	}
	return lines
}

// joinLines keeps each line one line, whatever it quotes.
func joinLines(lines []string) string {
	for i := range lines {
		lines[i] = safetext.Printable(lines[i])
	}
	return strings.Join(lines, "\n")
}
