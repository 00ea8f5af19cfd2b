package web

import (
	"maps"
	"net/url"
	"strconv"

	"inquest/internal/model"
)

// links spells the pages' addresses.
type links struct{ base string }

// to takes parameters as pairs of name and value, and leaves out the empty ones.
func (l links) to(path string, pairs ...string) string { return l.vary(path, nil, pairs...) }

// vary is to, on top of some parameters.
func (l links) vary(path string, params url.Values, pairs ...string) string {
	varied := url.Values{}
	maps.Copy(varied, params)
	for i := 0; i+1 < len(pairs); i += 2 {
		varied.Set(pairs[i], pairs[i+1])
	}
	maps.DeleteFunc(varied, func(_ string, values []string) bool { return values[0] == "" })
	if len(varied) == 0 {
		return l.base + path
	}
	return l.base + path + "?" + varied.Encode()
}

func (l links) toAttempt(id model.AttemptID) string { return l.to("/jobs/" + id.String()) }

func (l links) toJob(cluster, job string) string {
	return l.to("/jobs/"+url.PathEscape(job), "cluster", cluster)
}

func (l links) toIncident(cluster string, id model.IncidentID) string {
	return l.to("/incidents/" + url.PathEscape(cluster) + "/" + strconv.FormatInt(int64(id), 10))
}

func (l links) toNode(cluster, name string) string {
	return l.to("/nodes/" + url.PathEscape(cluster) + "/" + url.PathEscape(name))
}

// pager leads on through a list, and back to its start.
type pager struct{ First, Next string }

func (l links) pagerOf(r *request, next string) (p pager) {
	if r.Get("after") != "" {
		p.First = l.vary(r.URL.EscapedPath(), r.Values, "after", "")
	}
	if next != "" {
		p.Next = l.vary(r.URL.EscapedPath(), r.Values, "after", next)
	}
	return p
}
