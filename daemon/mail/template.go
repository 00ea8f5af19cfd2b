package mail

import (
	_ "embed"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"text/template"
	"time"

	"inquest/internal/human"
	"inquest/internal/model"
	"inquest/internal/textfile"
)

//go:embed notice.tmpl
var builtInTemplate string

// noticeData is what a template can use. docs/mail.md describes it.
type noticeData struct {
	Cluster, User string
	Incident      noticeIncident
	// Jobs are the first of the user's JobCount, and MoreJobs is how many are left.
	Jobs               []noticeJob
	JobCount, MoreJobs int
	NodeHours          float64
	Exclude, URL       string
}

// noticeIncident is the part of an incident that names no other user's job.
type noticeIncident struct {
	ID                   model.IncidentID
	Kind                 model.IncidentKind
	Confidence           model.Confidence
	Name, Nodes, Summary string
	FirstSeen            time.Time
	ResolvedAt           *time.Time
	Open                 bool
}

type noticeJob struct {
	Job, Name, Nodes string
	End              time.Time
}

// LoadTemplate reads a site's template for notices or, without a path, the
// built-in one. It tries the template, so that a mistake shows before an outage.
func LoadTemplate(path string, zone *time.Location) (*template.Template, error) {
	text := builtInTemplate
	if path != "" {
		content, err := readText(path)
		if err != nil {
			return nil, fmt.Errorf("mail.notices.template: %w", err)
		}
		text = strings.ReplaceAll(content, "\r\n", "\n")
	}
	parsed, err := template.New(path).Funcs(template.FuncMap{
		"count": human.Count,
		"time":  func(t time.Time) string { return t.In(zone).Format("2006-01-02 15:04 MST") },
	}).Parse(text)
	if err == nil {
		_, _, err = fill(parsed, &noticeData{Incident: noticeIncident{ResolvedAt: &time.Time{}}, Jobs: []noticeJob{{}}, JobCount: 1})
	}
	if err != nil {
		return nil, fmt.Errorf("mail.notices.template: %w", err)
	}
	return parsed, nil
}

func fill(t *template.Template, data *noticeData) (subject, body string, err error) {
	var text strings.Builder
	if err := t.Execute(&text, data); err != nil {
		return "", "", err
	}
	head, body, _ := strings.Cut(strings.TrimSpace(text.String()), "\n")
	name, subject, _ := strings.Cut(head, ":")
	if !strings.EqualFold(name, "subject") {
		return "", "", errors.New(t.Name() + `:1: the first line must begin with "Subject:"`)
	}
	return strings.TrimSpace(subject), strings.TrimLeft(body, "\n") + "\n", nil
}

func readText(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	text, err := textfile.Open(file)
	if err != nil {
		return "", err
	}
	content, err := io.ReadAll(text)
	return string(content), err
}
