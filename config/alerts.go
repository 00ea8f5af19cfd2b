package config

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/robfig/cron/v3"

	"inquest/internal/model"
)

// Alerts is what is sent, and where to.
type Alerts struct {
	// GroupWait is how long a lost node waits for its neighbours, or its incident.
	GroupWait Duration `yaml:"group_wait"`
	// SourceWait is how long a source, or the store, may fail before an alert is raised.
	SourceWait Duration `yaml:"source_wait"`
	// Heartbeat is the time between heartbeats, for routes that ask for them.
	Heartbeat Duration `yaml:"heartbeat"`
	// Digest is a cron schedule. With none, no digest is sent.
	Digest string `yaml:"digest"`
	// Maintenance also raises alerts for nodes that are in maintenance.
	Maintenance bool `yaml:"maintenance"`
	// QuoteOutput lets messages carry lines of job output.
	QuoteOutput bool `yaml:"quote_output"`

	Destinations []Destination `yaml:"destinations"`
}

// Route picks alerts. An alert must match each list that is not empty.
type Route struct {
	Kinds      []model.AlertKind     `yaml:"kinds"`
	Severities []model.AlertSeverity `yaml:"severities"`
	Clusters   []string              `yaml:"clusters"`
	Partitions []string              `yaml:"partitions"`
}

func defaultAlerts() Alerts {
	return Alerts{
		GroupWait:  Duration(15 * time.Second),
		SourceWait: Duration(time.Minute),
		Heartbeat:  Duration(time.Minute),
	}
}

// UseNATS points the destination named "nats" at url, and adds it if need be.
func (a *Alerts) UseNATS(url string) {
	a.Destinations = slices.Clone(a.Destinations)
	for i := range a.Destinations {
		if d := &a.Destinations[i]; d.Label() == string(DestinationNATS) {
			d.URL, d.URLFile, d.URLEnv = url, "", ""
			return
		}
	}
	a.Destinations = append(a.Destinations, Destination{Type: DestinationNATS, URL: url})
}

// DigestSchedule parses Digest. It returns nil if there is none.
func (a *Alerts) DigestSchedule() (cron.Schedule, error) {
	if a.Digest == "" {
		return nil, nil
	}
	if bareTimeZone.MatchString(a.Digest) { // the library panics on it
		return nil, fmt.Errorf("%q has a time zone, but no schedule", a.Digest)
	}
	schedule, err := cron.ParseStandard(a.Digest)
	if err != nil {
		return nil, fmt.Errorf(`%w; write a cron schedule, such as "0 8 * * MON" or "@daily"`, err)
	}
	if schedule.Next(time.Unix(0, 0)).IsZero() {
		return nil, fmt.Errorf("%q never comes", a.Digest)
	}
	return schedule, nil
}

var bareTimeZone = regexp.MustCompile(`^(CRON_)?TZ=[^ ]*$`)

func (a *Alerts) validate(p *problems) {
	if a.Heartbeat.Std() < time.Second {
		p.add("alerts.heartbeat", "must be at least 1s")
	}
	if _, err := a.DigestSchedule(); err != nil {
		p.add("alerts.digest", "%v", err)
	}
	named := map[string]bool{}
	for i := range a.Destinations {
		destination, key := &a.Destinations[i], "alerts.destinations."+strconv.Itoa(i)
		if named[destination.Label()] {
			p.add(key+".name", "two destinations are called %q; give each its own name", destination.Label())
		}
		named[destination.Label()] = true
		destination.validate(p, key)
	}
}

func (r *Route) validate(p *problems, key string) {
	for _, kind := range r.Kinds {
		checkOneOf(p, key+".kinds", kind, model.AlertKinds())
	}
	for _, severity := range r.Severities {
		checkOneOf(p, key+".severities", severity, model.AlertSeverities())
	}
}

func checkOneOf[T ~string](p *problems, key string, value T, allowed []T) {
	if !slices.Contains(allowed, value) {
		p.add(key, "%q is not one of %v", value, allowed)
	}
}
