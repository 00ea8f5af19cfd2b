package web

import (
	"net/http"
	"slices"

	"inquest/daemon/query"
	"inquest/internal/model"
)

// maxArray is the most attempts that the page of an array sums up.
const maxArray = 20_000

type arrayPage struct {
	Job string
	// Groups has several only if the id is in use in several clusters, or was used again by another user.
	Groups []attemptGroup
	Cut      bool
	Text     string
}

type attemptGroup struct {
	First model.Verdict
	model.Summary
	Causes []groupCause
	// List has the failures first.
	List verdictList
	More int
}

type groupCause struct {
	model.CauseCount
	Share   percent
	Example model.Verdict
	URL     string
}

// array sums up the attempts that share a job id, or leads to the only one.
func (s *site) array(r *request) error {
	job, err := query.ParseJobID(r.PathValue("id"))
	if err != nil {
		return query.Refuse(query.NotFound, "%v", err)
	}
	verdicts, cut, err := s.membersOf(r, job)
	if err != nil {
		return err
	}
	if len(verdicts) == 1 {
		return r.redirect(s.toAttempt(verdicts[0].ID))
	}
	page := arrayPage{Job: job.String(), Cut: cut}
	for len(verdicts) > 0 {
		first := verdicts[0]
		related := func(v model.Verdict) bool { return v.Cluster == first.Cluster && v.User == first.User }
		members := slices.DeleteFunc(slices.Clone(verdicts), func(v model.Verdict) bool { return !related(v) })
		text, err := s.asText(r, members)
		if err != nil {
			return err
		}
		page.Groups, page.Text = append(page.Groups, s.groupOf(r, members)), page.Text+text
		verdicts = slices.DeleteFunc(verdicts, related)
	}
	return show(s, r, http.StatusOK, "array", "Job "+page.Job, page)
}

func (s *site) membersOf(r *request, job query.JobID) (verdicts []model.Verdict, cut bool, err error) {
	for paging := (query.Paging{Limit: query.MaxLimit}); len(verdicts) < maxArray; {
		page, err := s.Service.Job(r.Context(), r.cluster, job, paging)
		if verdicts = append(verdicts, page.Items...); err != nil || page.Next == "" {
			return verdicts, false, err
		}
		paging.After = page.Next
	}
	return verdicts, true, nil
}

func (s *site) groupOf(r *request, members []model.Verdict) attemptGroup {
	f := attemptGroup{First: members[0], Summary: model.Summarize(members)}
	for _, count := range f.Summary.Causes {
		example := slices.IndexFunc(members, func(v model.Verdict) bool { return v.Cause == count.Cause && v.Blame == count.Blame })
		f.Causes = append(f.Causes, groupCause{
			CauseCount: count, Share: share(float64(count.Count), float64(len(members))), Example: members[example],
			URL: s.vary(r.URL.Path, r.Values, "cause", string(count.Cause)) + "#attempts",
		})
	}
	if cause := model.Cause(r.Get("cause")); cause != "" {
		members = slices.DeleteFunc(members, func(v model.Verdict) bool { return v.Cause != cause })
	}
	succeeded := func(v model.Verdict) int {
		if v.Cause == model.CauseNone {
			return 1
		}
		return 0
	}
	slices.SortStableFunc(members, func(a, b model.Verdict) int { return succeeded(a) - succeeded(b) })
	f.List.Verdicts = firstOf(members, query.DefaultLimit)
	f.More = len(members) - len(f.List.Verdicts)
	return f
}
