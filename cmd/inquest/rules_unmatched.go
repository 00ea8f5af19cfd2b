package main

import (
	"context"
	"slices"
	"strconv"

	"inquest/daemon/api"
	"inquest/daemon/client"
	"inquest/daemon/query"
	"inquest/internal/model"
	"inquest/internal/render"
)

const (
	// unmatchedJobs is how many of the newest unknown failures are grouped.
	unmatchedJobs = 50_000
	// shownShapes is how many groups a terminal gets.
	shownShapes = 40
)

func (a *app) listUnmatched(ctx context.Context, words []string) error {
	conn, err := a.connect(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	params := a.params()
	params.Set("cause", string(model.CauseUnknown))
	shapes := query.UnmatchedShapes{}
	for verdict, err := range client.List[model.Verdict](ctx, conn.Client, api.Prefix+"/verdicts", params, unmatchedJobs) {
		if err != nil {
			return err
		}
		shapes.Add(&verdict)
	}
	ranked := slices.DeleteFunc(shapes.Ranked(), func(s *query.UnmatchedShape) bool { return !holdsAll(s.Shape, words) })
	if a.flags.json {
		return printJSON(a.stdout, ranked...)
	}
	table := clusterTable{Table: render.Table{Columns: []render.Column{
		{Title: "USERS", Right: true}, {Title: "JOBS", Right: true}, {Title: "NEWEST"}, {Title: "ENDED"}, {Title: "SHAPE", Max: 100},
	}}}
	for _, s := range ranked[:min(len(ranked), shownShapes)] {
		table.add(s.Cluster, strconv.Itoa(s.Users), strconv.Itoa(s.Jobs), s.Job, localTime(s.LastSeen), s.Shape)
	}
	return table.write(a.stdout, "No unknown failure has a line that looks like an error.")
}
