package web

import (
	"cmp"
	"net/http"

	"inquest/daemon/export"
	"inquest/daemon/query"
)

const shownSuspects = 20

type nodesPage struct {
	Maps []clusterMap
	// Group is the one tile that the page has been narrowed to, if any.
	Group    string
	Out      []query.NodeReport
	Pager    pager
	Suspects export.Table
}

func (s *site) nodes(r *request) error {
	maps, err := s.Service.Maps(r.Context(), r.cluster)
	if err != nil {
		return err
	}
	page := nodesPage{Group: r.Get("group")}
	for i := range maps {
		if drawn := s.mapOf(&maps[i], page.Group); page.Group == "" || len(drawn.Tiles) > 0 {
			page.Maps = append(page.Maps, drawn)
		}
	}
	switch {
	case page.Group == "":
		out, err := s.Service.Nodes(r.Context(), r.cluster, false, query.Paging{After: r.Get("after"), Limit: pageLength})
		if err != nil {
			return err
		}
		suspects, err := s.Service.SuspectNodes(r.Context(), r.cluster, query.Paging{Limit: shownSuspects})
		if err != nil {
			return err
		}
		if page.Suspects = export.SuspectNodes(suspects.Items); suspects.Next != "" {
			page.Suspects.Notes = []string{"These are the worst. The command inquest nodes --suspect lists them all."}
		}
		page.Out, page.Pager = out.Items, s.pagerOf(r, out.Next)
	case len(page.Maps) == 0:
		return query.Refuse(query.NotFound, "the map has no switch or group %q", page.Group)
	}
	return show(s, r, http.StatusOK, "nodes", cmp.Or(page.Group, "Nodes"), page)
}
