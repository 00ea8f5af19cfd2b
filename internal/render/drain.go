package render

import (
	"inquest/internal/human"
	"inquest/internal/model"
)

// DrainLine says in one sentence what inquest did to a drain's nodes, or would have done.
func DrainLine(drain *model.Drain) string {
	nodes := Cut(drain.Nodes, 2*maxNodesWidth)
	line := map[model.DrainStatus]string{
		model.DrainDryRun:     "Would have drained " + nodes + ", but draining is not enabled",
		model.DrainSkipped:    "Did not drain " + nodes,
		model.DrainCapped:     "Did not drain " + nodes,
		model.DrainAborted:    "Did not drain " + nodes,
		model.DrainPending:    "Is trying to drain " + nodes,
		model.DrainFailed:     "Could not drain " + nodes,
		model.DrainDone:       "Drained " + nodes,
		model.DrainResumed:    "Drained " + nodes + ", which somebody has since resumed",
		model.DrainOverridden: "Drained " + nodes + ", and no longer controls that drain",
		model.DrainReturning:  "Is returning " + nodes + " to service",
		model.DrainReturned:   "Drained " + nodes + ", and undid that when the incident was dismissed",
	}[drain.Status]
	if drain.Detail != "" {
		line += ": " + drain.Detail
	}
	if drain.JobsLostSince > 0 {
		line += ". " + human.Count(drain.JobsLostSince, "job") + " started there afterwards and died"
	}
	return line + "."
}
