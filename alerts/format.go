package alerts

import (
	"net/url"
	"slices"
	"strings"

	"inquest/internal/hostlist"
	"inquest/internal/model"
	"inquest/internal/render"
	"inquest/internal/safetext"
)

// The limits on what an alert says, in characters and lines. Its page has the rest.
const (
	maxName     = 80
	maxLine     = 300
	maxSummary  = 600
	maxEvidence = 10
)

// clip returns text as one printable line of at most limit characters.
func clip(text string, limit int) string {
	return render.Cut(strings.TrimSpace(safetext.Printable(text)), limit)
}

func sentence(text string) string { return strings.TrimSuffix(text, ".") + "." }

func countNodes(nodes string) int {
	count, _ := hostlist.Count(nodes) // stored lists are valid
	return count
}

// union returns the sorted set of two lists, which is never nil.
func union(a, b []string) []string {
	both := append(append([]string{}, a...), b...)
	slices.Sort(both)
	return slices.Compact(both)
}

// quotable returns an incident as messages may show it.
func (p *pass) quotable(incident model.Incident) *model.Incident {
	if !p.Config.QuoteOutput {
		incident = RedactIncident(incident)
	}
	return &incident
}

// link returns the address of a web page, or nothing if the site has given none.
func (p *pass) link(path ...string) string {
	if p.ExternalURL == "" {
		return ""
	}
	for i := range path {
		path[i] = url.PathEscape(path[i])
	}
	return strings.TrimSuffix(p.ExternalURL, "/") + "/" + strings.Join(path, "/")
}
