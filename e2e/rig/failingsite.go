//go:build e2e || bench

package rig

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"inquest/collectors/lsf/lsftest"
	"inquest/internal/model"
)

// FailingSite is an LSF installation whose jobs and hosts fail when a test says so.
type FailingSite struct {
	*lsftest.Site
	Cluster string
	Jobs    int
}

// NewFailingSite returns one in which nothing has failed yet.
func NewFailingSite(t testing.TB, cluster string) *FailingSite {
	site := &FailingSite{Site: lsftest.New(t, cluster), Cluster: cluster}
	site.Answer("bjobs", "-u", `{"COMMAND": "bjobs", "JOBS": 0, "RECORDS": []}`)
	site.LockHost("")
	return site
}

// Config returns the text of a config that follows the site and finds no Slurm, with more lines for its alerts.
func (s *FailingSite) Config(alerts ...string) string {
	return fmt.Sprintf("slurm: {enabled: false}\nlsf: {env_dir: %q}\nalerts:\n  %s\n", s.EnvDir, strings.Join(alerts, "\n  "))
}

// FailJobs ends jobs for a reason that is their own, so that they make no incident.
func (s *FailingSite) FailJobs(count int) {
	var records strings.Builder
	for now := time.Now(); count > 0; count-- {
		s.Jobs++
		records.WriteString(lsftest.Job{
			ID: int64(s.Jobs), Start: now.Add(-time.Hour), End: now, Hosts: []string{"w1"}, Exit: 140, Reason: lsftest.RunLimit,
		}.Record())
	}
	s.Append("lsb.acct", records.String())
}

// LockHost takes one host out of service, or none, and returns all the others.
func (s *FailingSite) LockHost(name string) {
	hosts := []string{"w1", "ok"}
	if name != "" {
		hosts = append(hosts, name, "closed_Lock")
	}
	s.Answer("bhosts", "-w", lsftest.Hosts(hosts...))
}

// AwaitVerdicts waits until the stream has a verdict on each of the site's jobs.
func (s *FailingSite) AwaitVerdicts(t testing.TB, stream *Stream) {
	t.Helper()
	Eventually(t, "a verdict on every job", func() error {
		published, err := stream.Read("inquest.verdicts." + s.Cluster)
		jobs := map[string]bool{}
		for _, verdict := range DecodePublished[model.VerdictMessage](t, published) {
			jobs[verdict.Job] = true
		}
		if err == nil && len(jobs) != s.Jobs {
			err = fmt.Errorf("%d of %d", len(jobs), s.Jobs)
		}
		return err
	})
}
