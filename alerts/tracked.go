package alerts

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"time"

	"inquest/internal/model"
)

// meta is what the planner remembers of an alert, beside what it says.
type meta struct {
	// NotifiedRevision is the last revision that was worth a message, and the next three
	// are how things stood then.
	NotifiedRevision int       `json:"news"`
	NotifiedAt       time.Time `json:"news_at"`
	NotifiedNodes    int       `json:"news_nodes,omitempty"`
	NotifiedJobs     int       `json:"news_jobs,omitempty"`
	// Sent is what each destination was last sent.
	Sent map[string]sent `json:"told,omitempty"`

	// Group tells alerts of one kind apart: a group's reason, or a source's problem.
	Group string `json:"topic,omitempty"`
	// Members is a hostlist of every node that has been in a group.
	Members string `json:"members,omitempty"`
	// Condition is how a group's nodes last were: "down: Not responding".
	Condition string `json:"condition,omitempty"`
	// Joined says that a group has gained nodes since its last message.
	Joined bool `json:"joined,omitempty"`
}

type sent struct {
	Revision int `json:"revision"`
	model.Labels
}

// trackedAlert is an alert while a pass works on it.
type trackedAlert struct {
	model.Alert
	meta   meta
	stored *model.AlertRecord // nil for a new one
	notify bool               // this pass has found something worth a message
}

func trackedAlertOf(record model.AlertRecord) (*trackedAlert, error) {
	d := &trackedAlert{Alert: record.Alert, stored: &record}
	if err := json.Unmarshal(record.Meta, &d.meta); err != nil {
		return nil, fmt.Errorf("read alert %s: %w", d.Key, err)
	}
	return d, nil
}

var unsafeInKey = regexp.MustCompile(`[^A-Za-z0-9_.-]`)

// maxKeyPart keeps a key within the store's column.
const maxKeyPart = 64

func keyPart(text string) string {
	text = unsafeInKey.ReplaceAllString(text, "_")
	return text[:min(len(text), maxKeyPart)]
}

// newAlert returns a firing alert. The time in its key keeps it apart from an
// earlier fault of the same subject, even one of a store since replaced.
func newAlert(cluster string, kind model.AlertKind, subject string, now time.Time) model.Alert {
	now = now.UTC().Truncate(time.Second)
	return model.Alert{
		Version:    model.MessageVersion,
		Key:        fmt.Sprintf("%s/%s/%s/%s", keyPart(cluster), kind, keyPart(subject), now.Format("20060102T150405Z")),
		Revision:   1,
		OpenedAt:   now,
		UpdatedAt:  now,
		Cluster:    cluster,
		Labels:     model.Labels{Kind: kind, Severity: model.AlertInfo},
		Status:     model.AlertFiring,
		Event:      model.EventOpened,
		Since:      now,
		Partitions: []string{},
		Evidence:   []model.Evidence{},
		Advice:     []model.Advice{},
	}
}

// raise sets the severity, unless that would lower it. A rise is notified.
func (d *trackedAlert) raise(severity model.AlertSeverity) {
	if slices.Index(model.AlertSeverities(), severity) > slices.Index(model.AlertSeverities(), d.Severity) {
		d.Severity = severity
		d.worsen()
	}
}

func (d *trackedAlert) worsen() {
	if !d.notify {
		d.Event, d.notify = model.EventWorsened, true
	}
}

func (d *trackedAlert) resolve(event model.AlertEvent, at time.Time, summary string) {
	d.Status, d.Event, d.notify = model.AlertResolved, event, true
	d.ResolvedAt, d.Summary, d.Advice = &at, summary, []model.Advice{}
}

// revise gives the alert its next revision, if what it says has changed.
func (d *trackedAlert) revise(now time.Time) error {
	if d.stored != nil {
		before, err := json.Marshal(d.stored.Alert)
		if err != nil {
			return err
		}
		after, err := json.Marshal(d.Alert)
		if err != nil {
			return err
		}
		if d.notify || !bytes.Equal(before, after) {
			d.Revision, d.UpdatedAt = d.Revision+1, now
		}
	}
	if d.notify {
		d.meta.NotifiedRevision, d.meta.NotifiedAt, d.meta.Joined = d.Revision, now, false
		d.meta.NotifiedNodes, d.meta.NotifiedJobs = countNodes(d.Nodes), 0
		if d.Cost != nil {
			d.meta.NotifiedJobs = d.Cost.Jobs
		}
	}
	return nil
}

// messageFor returns the message for a destination, and records it as sent.
func (d *trackedAlert) messageFor(destination string) model.Alert {
	message := d.Alert
	if last, known := d.meta.Sent[destination]; known && last.Labels != d.Labels {
		message.Formerly = last.Labels
	} else if !known && d.Status == model.AlertFiring {
		message.Event = model.EventOpened
	}
	d.markSent(destination)
	return message
}

func (d *trackedAlert) markSent(destination string) {
	if d.meta.Sent == nil {
		d.meta.Sent = map[string]sent{}
	}
	d.meta.Sent[destination] = sent{Revision: d.Revision, Labels: d.Labels}
}

// record returns what is to be stored, and whether that differs from what is.
func (d *trackedAlert) record() (record model.AlertRecord, changed bool, err error) {
	record.Alert = d.Alert
	record.Meta, err = json.Marshal(d.meta)
	changed = d.stored == nil || d.stored.Alert.Revision != d.Revision || !bytes.Equal(d.stored.Meta, record.Meta)
	return record, changed, err
}
