package web

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"inquest/daemon/query"
	"inquest/internal/hostlist"
	"inquest/internal/model"
	"inquest/internal/render"
)

const maxNodeChips = 96

type jobPage struct {
	query.PostMortem
	Timeline *timeline
	Memory   *memoryGauge
	// Nodes are the attempt's, or the suspects and the first few of the rest.
	Nodes     []nodeChip
	MoreNodes int
	// Attempts are all of the job's, if it has several.
	Attempts []model.Verdict
	// Family is the array or heterogeneous job that it is part of, if any.
	Family string
	Text   string
}

type nodeChip struct {
	Name         string
	Suspect, Out bool
}

// job shows an attempt by its id or, by a job's id, all that have it.
func (s *site) job(r *request) error {
	id, notAttempt := model.ParseAttemptID(r.PathValue("id"))
	if notAttempt != nil {
		return s.array(r)
	}
	found, err := s.Service.PostMortem(r.Context(), id)
	if err != nil {
		return err
	}
	v := &found.Verdict
	r.cluster = v.Cluster
	page := jobPage{PostMortem: found, Timeline: s.timelineOf(&found, r.Now), Memory: gaugeOf(&found.Attempt)}
	page.Nodes, page.MoreNodes = chipsOf(&found)
	if family := strconv.FormatInt(found.Attempt.Family, 10); family != v.Job {
		page.Family = family
	}
	if page.Attempts, err = s.attemptsOf(r, v); err != nil {
		return err
	}
	if page.Text, err = s.asText(r, []model.Verdict{*v}); err != nil {
		return err
	}
	return show(s, r, http.StatusOK, "job", fmt.Sprintf("Job %s: %s", v.Job, causeName(v.Cause)), page)
}

func (s *site) attemptsOf(r *request, v *model.Verdict) ([]model.Verdict, error) {
	job, unusual := query.ParseJobID(v.Job)
	if unusual != nil {
		return nil, nil
	}
	page, err := s.Service.Job(r.Context(), v.Cluster, job, query.Paging{})
	attempts := slices.DeleteFunc(page.Items, func(other model.Verdict) bool { return other.Job != v.Job || other.User != v.User })
	if refusedFor(err, query.NotFound, query.Forbidden) || err == nil && len(attempts) < 2 {
		return nil, nil
	}
	return attempts, err
}

// asText is what `inquest why` prints, for a ticket.
func (s *site) asText(r *request, verdicts []model.Verdict) (string, error) {
	var text strings.Builder
	err := render.Verdicts(&text, verdicts, s.Zone)
	return text.String() + s.permalink(r), err
}

// permalink ends a text with the page's address, if that is known.
func (s *site) permalink(r *request) string {
	if s.external.Host == "" {
		return ""
	}
	return "\n" + strings.TrimRight(s.ExternalURL, "/") + r.URL.RequestURI() + "\n"
}

func chipsOf(p *query.PostMortem) (chips []nodeChip, more int) {
	names, suspects := hostlist.Names(p.Verdict.Nodes), hostlist.SetOf(p.Verdict.Suspects)
	room := maxNodeChips - len(suspects) // for the nodes that are not suspects
	for _, name := range names {
		suspect := suspects.Has(name)
		if !suspect {
			room--
		}
		if len(chips) < maxNodeChips && (suspect || room >= 0 || len(names) <= maxNodeChips) {
			chips = append(chips, nodeChip{Name: name, Suspect: suspect, Out: p.OutOfService.Has(name)})
		}
	}
	return chips, len(names) - len(chips)
}

// memoryGauge sets what an attempt used against what it asked for.
type memoryGauge struct {
	Request, Peak int64
	// PerNode says that Peak is of the largest task, and Request of one node.
	PerNode     bool
	Share       float64
	Used, Limit percent
}

func gaugeOf(a *model.Attempt) *memoryGauge {
	g := &memoryGauge{Request: a.Memory.Request, Peak: a.Memory.Peak, PerNode: !a.Memory.PeakIsTotal}
	if g.Request == 0 && g.Peak == 0 {
		return nil
	}
	if g.PerNode {
		g.Request /= int64(max(a.NodeCount, 1))
	}
	if g.Request > 0 {
		g.Share = float64(g.Peak) / float64(g.Request)
	}
	const headroom = 1.02
	scale := headroom * float64(max(g.Request, g.Peak))
	g.Used, g.Limit = share(float64(g.Peak), scale), share(float64(g.Request), scale)
	return g
}

func (s *site) overrule(r *request) error {
	id, err := model.ParseAttemptID(r.PathValue("id"))
	if err != nil {
		return query.Refuse(query.NotFound, "%v", err)
	}
	ruling := &query.Ruling{Cause: model.Cause(r.PostFormValue("cause")), Blame: model.Blame(r.PostFormValue("blame")), Note: r.PostFormValue("note")}
	if r.PostFormValue("action") == "withdraw" {
		ruling = nil
	}
	if _, err := s.Service.Overrule(r.Context(), id, ruling); err != nil {
		return err
	}
	return r.redirect(s.toAttempt(id))
}
