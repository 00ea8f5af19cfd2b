package mail

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"inquest/alerts"
	"inquest/internal/model"
	"inquest/internal/render"
	"inquest/internal/store"
)

const (
	// A mail waits up to verdictWait for accounting and the verdict, and looks every verdictPoll.
	verdictWait, verdictPoll = 5 * time.Minute, 2 * time.Second
	// endSlack is how long before its mail a job may have ended. An earlier
	// end is that of an earlier attempt, or of another job with the same id.
	endSlack = 2 * time.Minute
	// maxTasks bounds the tasks of one array that are read.
	maxTasks = 20_000
)

func wantsPostMortem(mail *model.Mail) bool { return mail.Incident == 0 && len(mail.Jobs) > 0 }

// isReady reports whether a mail's jobs have been judged, or it has waited long enough.
func (s *Service) isReady(ctx context.Context, cluster *store.Cluster, mail *model.Mail) (bool, error) {
	if !wantsPostMortem(mail) || mail.Attempts > 0 || s.Now().Sub(mail.QueuedAt) > verdictWait+s.Config.ArrayWait.Std() {
		return true, nil
	}
	entries, err := attemptsOf(ctx, cluster, mail)
	if err != nil || len(entries) < len(mail.Jobs) {
		return false, err
	}
	// An array's summary can arrive before accounting has its last tasks.
	if array := entries[0].Attempt.Job != mail.Jobs[0] && len(mail.Jobs) == 1; array && s.Now().Sub(mail.QueuedAt) < s.Config.ArrayWait.Std() {
		return false, nil
	}
	ids := make([]model.AttemptID, len(entries))
	for i := range entries {
		ids[i] = entries[i].Attempt.ID
	}
	busy, err := cluster.HasWork(ctx, ids)
	return !busy, err
}

// attemptsOf returns the last attempt of each of a mail's jobs or tasks, by job.
// All are one user's. It returns none until one has ended at about the mail's time.
func attemptsOf(ctx context.Context, cluster *store.Cluster, mail *model.Mail) ([]store.Entry, error) {
	number, _, isTask := strings.Cut(mail.Jobs[0], "_")
	family, _ := strconv.ParseInt(number, 10, 64) // Accept has checked it
	runs, err := cluster.Family(ctx, family, "")
	if err != nil {
		return nil, err
	}
	var ids []model.AttemptID
	for _, run := range runs {
		if !isTask || slices.Contains(mail.Jobs, number+run.Suffix) {
			ids = append(ids, run.ID)
		}
	}
	entries, err := cluster.Entries(ctx, ids[max(0, len(ids)-maxTasks):])
	if err != nil || len(entries) == 0 {
		return nil, err
	}
	slices.SortFunc(entries, func(a, b store.Entry) int { return a.Attempt.End.Compare(b.Attempt.End) })
	newest := entries[len(entries)-1].Attempt
	if newest.End.Before(mail.QueuedAt.Add(-endSlack)) {
		return nil, nil
	}
	last := map[string]store.Entry{}
	for _, entry := range entries {
		if entry.Attempt.User.Name == newest.User.Name {
			last[entry.Attempt.Job] = entry
		}
	}
	return slices.SortedFunc(maps.Values(last), func(a, b store.Entry) int {
		return cmp.Or(cmp.Compare(len(a.Attempt.Job), len(b.Attempt.Job)), cmp.Compare(a.Attempt.Job, b.Attempt.Job))
	}), nil
}

// postMortem returns a mail's body. It quotes the job's output only to its owner's own address.
func (s *Service) postMortem(ctx context.Context, cluster *store.Cluster, mail *model.Mail) (string, error) {
	job := mail.Jobs[0]
	if len(mail.Jobs) > 1 {
		job, _, _ = strings.Cut(job, "_")
	}
	entries, err := attemptsOf(ctx, cluster, mail)
	if err != nil {
		return "", err
	}
	verdicts, failed := verdictsOf(entries)
	if len(failed) == 0 {
		return fmt.Sprintf("inquest has no post-mortem of this job yet. To ask again later:\n\n    inquest why %s\n", job), nil
	}
	var body strings.Builder
	owner := s.ownAddress(entries[0].Attempt.User.Name)
	quoted := strings.EqualFold(mail.To, owner)
	if !quoted {
		if err := (alerts.Redactor{Store: cluster, Rules: s.Rules}).Redact(ctx, failed); err != nil {
			return "", err
		}
	}
	if err := render.Verdicts(&body, verdicts, s.Now().Location()); err != nil {
		return "", err
	}
	if !quoted {
		body.WriteString("\nThe job's output is quoted only in mail to its owner's own address.\n")
	}
	fmt.Fprintf(&body, "\nLater evidence can change this verdict. For the current one:\n\n    inquest why %s\n", job)
	if link := s.link("jobs", failed[0].ID.String()); link != "" {
		fmt.Fprintf(&body, "    %s\n", link)
	}
	return body.String(), nil
}

// verdictsOf returns the verdicts, and pointers to those that are stored. A clean
// attempt has none, and gets as much of one as an array's summary counts.
func verdictsOf(entries []store.Entry) (all []model.Verdict, stored []*model.Verdict) {
	all = make([]model.Verdict, 0, len(entries))
	for _, entry := range entries {
		if a := &entry.Attempt; entry.Verdict != nil {
			all = append(all, *entry.Verdict)
			stored = append(stored, &all[len(all)-1])
		} else if entry.Clean {
			all = append(all, model.Verdict{
				Job: a.Job, Name: a.Name, User: a.User.Name, State: a.State, Nodes: a.Nodes, End: &a.End,
				Judgement: model.Judgement{Cause: model.CauseNone, Blame: model.BlameNone, Confidence: model.ConfidenceHigh, Summary: "it completed"},
			})
		}
	}
	return all, stored
}
