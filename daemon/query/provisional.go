package query

import (
	"context"
	"errors"
	"time"

	"inquest/correlate/verdict"
	"inquest/daemon/pipeline"
	"inquest/internal/isolate"
	"inquest/internal/model"
	"inquest/internal/store"
)

// judgeNow gives a verdict that is not stored. That of a clean attempt is final,
// and has revision 1; any other is provisional, and has revision 0 unless a
// stored one lends it its own.
func (s *Service) judgeNow(ctx context.Context, r *row, c *verdict.Case) (model.Verdict, error) {
	if r.live && r.Attempt.Finished() {
		c.Unchecked = append(c.Unchecked, model.Unchecked{Source: model.SourceAccounting, Reason: "its record has not arrived yet; ask again in a moment"})
	}
	var verdict model.Verdict
	err := isolate.Catch(func() (err error) {
		verdict, _, err = s.Examiner.Verdict(ctx, &r.cluster.View, c)
		return err
	})
	if errors.Is(err, isolate.ErrItem) { // it must not take the list that it is in with it
		verdict = pipeline.Unjudged(&r.Attempt)
		verdict.Unchecked, err = []model.Unchecked{{Source: model.SourceInquest, Reason: store.DescribeFault(err)}}, nil
	}
	switch {
	case r.Clean:
		verdict.Revision, verdict.UpdatedAt = 1, r.StoredAt
	case r.Verdict != nil:
		verdict.Revision, verdict.UpdatedAt = r.Verdict.Revision, r.Verdict.UpdatedAt
	default:
		verdict.UpdatedAt = s.Now().UTC().Truncate(time.Second)
	}
	return verdict, err
}

// OutputRequest tells a caller where an attempt's output is, so that they can
// read it with their own rights.
func (s *Service) OutputRequest(ctx context.Context, id model.AttemptID) (model.OutputRequest, error) {
	found, err := s.find(ctx, id)
	if err != nil {
		return model.OutputRequest{}, err
	}
	entries := []store.Entry{found.Entry}
	if err := found.cluster.AddCleanPaths(ctx, entries); err != nil {
		return model.OutputRequest{}, err
	}
	return pipeline.OutputRequest(ctx, &found.cluster.View, &entries[0].Attempt)
}

// VerdictWith judges an attempt with what the caller found in its output, and stores
// nothing. It calls read only if the caller may see the attempt.
func (s *Service) VerdictWith(ctx context.Context, id model.AttemptID, read func() (model.Output, error)) (model.Verdict, error) {
	found, err := s.find(ctx, id)
	if err != nil {
		return model.Verdict{}, err
	}
	output, err := read()
	if err != nil {
		return model.Verdict{}, err
	}
	cases, err := s.Examiner.Cases(ctx, &found.cluster.View, []*model.Attempt{&found.Attempt})
	if err != nil {
		return model.Verdict{}, err
	}
	output.DropImplausibleTimes()
	pipeline.SupplyOutput(&cases[0], &output)
	return s.judgeNow(ctx, &found, &cases[0])
}
