package web

import (
	"cmp"
	"net/http"
	"slices"

	"inquest/correlate/verdict"
	"inquest/daemon/query"
	"inquest/internal/model"
)

type arrayPage struct {
	Job string
	// Groups has several only if the id is in use in several clusters, or was used again by another user.
	Groups []attemptGroup
	Text   string
}

type attemptGroup struct {
	First model.Verdict
	model.Summary
	Causes []groupCause
	Rerun  *model.Advice
	// List is one page of the Listed attempts that have the chosen cause, or of all with the failures first.
	List    verdictList
	Listed  int
	Choices []link
	Pager   pager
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
	verdicts, err := s.Service.WholeJob(r.Context(), r.cluster, job)
	if err != nil {
		return err
	}
	if len(verdicts) == 1 {
		return r.redirect(s.toAttempt(verdicts[0].ID))
	}
	page := arrayPage{Job: job.String()}
	slices.SortStableFunc(verdicts, func(a, b model.Verdict) int {
		return cmp.Or(cmp.Compare(a.Cluster, b.Cluster), cmp.Compare(a.User, b.User))
	})
	for len(verdicts) > 0 {
		size := slices.IndexFunc(verdicts, func(v model.Verdict) bool { return v.Cluster != verdicts[0].Cluster || v.User != verdicts[0].User })
		if size < 0 {
			size = len(verdicts)
		}
		text, textErr := s.asText(r, verdicts[:size])
		group, groupErr := s.groupOf(r, verdicts[:size])
		if err := cmp.Or(textErr, groupErr); err != nil {
			return err
		}
		page.Groups, page.Text, verdicts = append(page.Groups, group), page.Text+text, verdicts[size:]
	}
	return show(s, r, http.StatusOK, "array", "Job "+page.Job, page)
}

// groupOf reorders members.
func (s *site) groupOf(r *request, members []model.Verdict) (attemptGroup, error) {
	g := attemptGroup{First: members[0], Summary: model.Summarize(members)}
	for i := len(members) - 1; i >= 0 && g.Rerun == nil; i-- {
		g.Rerun = verdict.RerunAdvice(&members[i])
	}
	chosen := r.Filter()
	choose := func(cause model.Cause, blame model.Blame) string {
		return s.vary(r.URL.EscapedPath(), r.Values, "cause", string(cause), "blame", string(blame), "after", "") + "#attempts"
	}
	g.Choices = []link{{"All", choose("", ""), chosen.Cause == ""}}
	for _, count := range g.Summary.Causes {
		example := slices.IndexFunc(members, func(v model.Verdict) bool { return v.Cause == count.Cause && v.Blame == count.Blame })
		row := groupCause{CauseCount: count, Share: share(float64(count.Count), float64(len(members))), Example: members[example], URL: choose(count.Cause, count.Blame)}
		g.Causes = append(g.Causes, row)
		if label := causeName(count.Cause); !slices.ContainsFunc(g.Choices, func(l link) bool { return l.Label == label }) {
			g.Choices = append(g.Choices, link{label, choose(count.Cause, ""), chosen.Cause == count.Cause})
		}
	}
	members = slices.DeleteFunc(members, func(v model.Verdict) bool {
		return cmp.Or(chosen.Cause, v.Cause) != v.Cause || cmp.Or(chosen.Blame, v.Blame) != v.Blame
	})
	succeeded := map[model.Cause]int{model.CauseNone: 1}
	slices.SortStableFunc(members, func(a, b model.Verdict) int { return succeeded[a.Cause] - succeeded[b.Cause] })
	page, err := query.PageOf(members, query.Paging{After: r.Get("after")})
	g.List.Verdicts, g.Listed, g.Pager = page.Items, len(members), s.pagerOf(r, page.Next)
	return g, cmp.Or(err, r.Err())
}
