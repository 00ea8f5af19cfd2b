package mail

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"inquest/collectors/slurm"
	"inquest/config"
	"inquest/internal/mailtest"
	"inquest/internal/model"
	"inquest/internal/store"
	"inquest/internal/store/storetest"
)

// site is a store and a mail server that knows every address but gone@.
type site struct {
	*Worker
	t       *testing.T
	now     time.Time
	cluster *store.Cluster
	server  *mailtest.Server
	down    atomic.Bool
	read    int
}

type noRules struct{}

func (noRules) Rule(model.RuleID) (*model.Rule, bool) { return nil, false }

func newSite(t *testing.T, section string) *site {
	s := &site{t: t, now: storetest.Noon}
	now := func() time.Time { return s.now }
	s.cluster = storetest.Cluster(t, storetest.Open(t, storetest.Location(t), now), "lab")
	s.server = mailtest.Start(t, mailtest.Options{Reply: func(command string) string {
		if s.down.Load() {
			return "421 come back later"
		}
		return map[bool]string{true: "550 no such user"}[strings.Contains(command, "<gone@")]
	}})
	parsed, err := config.Parse("test.yaml", fmt.Appendf(nil, "mail: {url: 'smtp://%s', from: hpc@example.org, domain: example.org, %s}", s.server.Address, section))
	storetest.Must(t, err)
	s.Worker = &Worker{Service: &Service{
		Config: parsed.Mail, ExternalURL: "https://inquest.example.org", Rules: noRules{},
		Dialects: map[model.Scheduler]model.Dialect{model.Slurm: slurm.Dialect{}}, Log: slog.New(slog.DiscardHandler), Now: now,
	}}
	s.wait(0)
	return s
}

func (s *site) wait(length time.Duration) {
	s.t.Helper()
	s.now = s.now.Add(length)
	storetest.Must(s.t, s.Step(s.t.Context(), s.cluster))
}

func (s *site) update(change func(context.Context, *store.Tx) error) {
	s.t.Helper()
	storetest.Must(s.t, s.cluster.Update(s.t.Context(), func(tx *store.Tx) error { return change(s.t.Context(), tx) }))
}

const privateLine = "KeyError: 'merger-plan'"

// fail stores a job, or a task of array 7, that has just failed, with its verdict.
func (s *site) fail(raw int64, job, user string) model.Attempt {
	a := storetest.Failed("lab", raw, s.now)
	if a.Job, a.User.Name = job, user; strings.HasPrefix(job, "7_") {
		a.Family = 7
	}
	verdict := model.Verdict{ID: a.ID, Cluster: "lab", Job: job, User: user, State: a.State, End: &a.End, Judgement: model.Judgement{
		Cause: model.CauseAppError, Blame: model.BlameUser, Confidence: model.ConfidenceHigh, Summary: "Python raised " + privateLine,
		Evidence: []model.Evidence{{Source: model.SourceOutput, File: a.Output.Files[0], Line: 3, Text: privateLine}},
	}}
	s.update(func(ctx context.Context, tx *store.Tx) error {
		_, err := tx.PutAttempts(ctx, []model.Attempt{a})
		return errors.Join(err, tx.PutVerdicts(ctx, []store.Judged{{Entry: &store.Entry{Attempt: a}, Verdict: verdict}}))
	})
	return a
}

// incident stores an open one on n01, with a new victim for each user.
func (s *site) incident(id model.IncidentID, edit func(*model.Incident), users ...string) *model.Incident {
	stored := store.StoredIncident{Incident: model.Incident{
		ID: id, Kind: model.IncidentNode, Name: "n01", Nodes: "n01", Status: model.IncidentOpen, Confidence: model.ConfidenceHigh,
		Summary: "node n01 fails most of its jobs", FirstSeen: s.now.Add(-time.Hour), DetectedAt: s.now, AccountCount: 2,
	}}
	if edit != nil {
		edit(&stored.Incident)
	}
	var victims []model.Victim
	for i, user := range users {
		a := s.fail(int64(id)*100+int64(i), fmt.Sprint(int(id)*100+i), user)
		victims = append(victims, model.Victim{ID: a.ID, Job: a.Job, User: a.User, End: a.End})
	}
	s.update(func(ctx context.Context, tx *store.Tx) error {
		return errors.Join(tx.PutVictims(ctx, id, victims), tx.PutIncident(ctx, &stored, false))
	})
	return &stored.Incident
}

// expect checks who has been mailed since its last call, and returns those mails.
func (s *site) expect(want ...string) []mailtest.Mail {
	s.t.Helper()
	mails := s.server.Mails()[s.read:]
	s.read += len(mails)
	var got []string
	for _, mail := range mails {
		got = append(got, strings.TrimSuffix(strings.Join(mail.To, ","), "@example.org"))
	}
	if diff := cmp.Diff(want, got, cmpopts.SortSlices(strings.Compare)); diff != "" {
		s.t.Fatalf("mails by %s (-want +got):\n%s", s.now.Format(time.TimeOnly), diff)
	}
	return mails
}
