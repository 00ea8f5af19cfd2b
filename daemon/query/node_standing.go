package query

import (
	"cmp"
	"fmt"
	"slices"

	"inquest/internal/human"
	"inquest/internal/model"
)

// Standing is the short answer to whether a node is bad.
type Standing string

// The standings.
const (
	StandingBad       Standing = "bad"       // an open incident of its own, or BadAfter faults
	StandingSuspect   Standing = "suspect"   // two faults, one without a repair, or too many killed jobs
	StandingRecovered Standing = "recovered" // one fault, and clean since its repair
	StandingGood      Standing = "good"
	StandingUnknown   Standing = "unknown" // nothing against it, but it ran no job
)

// BadAfter is how many faults in the period of a record make a node bad.
const BadAfter = 3

func (s Standing) rank() int {
	return slices.Index([]Standing{StandingUnknown, StandingGood, StandingRecovered, StandingSuspect, StandingBad}, s)
}

// Headline answers the question for a node of that name.
func (s Standing) Headline(node string) string {
	return node + map[Standing]string{
		StandingBad: " is a bad node", StandingSuspect: " is suspect", StandingRecovered: " has been clean since its repair",
		StandingGood: " shows no fault of its own", StandingUnknown: " cannot be judged: it has run no job lately",
	}[s]
}

// judge gives a record its standing and the reasons.
func (h *faultHistory) judge(r *NodeRecord, state *model.Node) {
	node := h.of(state.Name)
	r.Standing, r.Reasons = StandingUnknown, []string{}
	note := func(least Standing, format string, args ...any) {
		if r.Reasons = append(r.Reasons, fmt.Sprintf(format, args...)); least.rank() > r.Standing.rank() {
			r.Standing = least
		}
	}
	open := slices.DeleteFunc(slices.Clone(node.incidents), func(i *model.Incident) bool { return !i.Open() })
	slices.SortFunc(open, func(a, b *model.Incident) int { return cmp.Compare(a.ID, b.ID) })
	for _, incident := range open {
		if ownIncident(incident) && incident.Kind == model.IncidentLink {
			note(StandingBad, "Incident %d is open on its network link, which is blamed for %s.", incident.ID, human.Count(incident.JobCount, "job"))
		} else if ownIncident(incident) {
			note(StandingBad, "Incident %d is open on it, with %s lost.", incident.ID, human.Count(incident.JobCount, "job"))
		}
	}
	clean := r.Repair != nil && r.Repair.Clean && r.Repair.Recorded
	out := state.Availability != model.NodeInService && len(node.outages) > 0 && node.outages[len(node.outages)-1].Until >= h.now.Unix()
	switch {
	case r.Faults >= BadAfter:
		note(StandingBad, "It has had %d separate faults in 30 days, and such nodes usually fail again.", r.Faults)
	case r.Faults > 1:
		note(StandingSuspect, "It has had %d separate faults in 30 days.", r.Faults)
	case r.Faults == 1 && clean:
		note(StandingRecovered, "It has had one fault in 30 days, and came back from it.")
	case r.Faults == 1 && r.Standing != StandingBad && !out:
		note(StandingSuspect, "It has had one fault in 30 days, with no repair on record after it.")
	}
	if out {
		note(StandingSuspect, "It is %s: %s.", state.Availability, cmp.Or(state.Reason, "no reason was given"))
	}
	if r.Killed.Failures > 0 {
		least := StandingUnknown
		if r.killsTooMany() && !clean {
			least = StandingSuspect
		}
		note(least, "It is blamed for %s, where its share of the work predicts %.1f.", human.Count(r.Killed.Failures, "failed job"), r.ExpectedKilled)
	}
	if r.Repair != nil {
		note(StandingUnknown, "%s", r.Repair.sentence())
	}
	if r.Standing == StandingUnknown && r.Jobs > 0 {
		note(StandingGood, "It ran %s in 30 days, with no outage or incident of its own.", human.Count(r.Jobs, "job"))
	}
	for _, incident := range open {
		if !ownIncident(incident) {
			note(StandingUnknown, "Incident %d (%s) is open and includes it, which is not the node's own fault.", incident.ID, incident.Kind)
		}
	}
}

func (r *Repair) sentence() string {
	since, over := "its last repair", ""
	if !r.Recorded {
		since = "its incident ended"
	}
	if r.Jobs != nil {
		over = ", over " + human.Count(*r.Jobs, "job")
	}
	switch {
	case !r.Clean:
		return fmt.Sprintf("Since %s it has had %s and is blamed for %s%s.", since, human.Count(r.Faults, "fault"), human.Count(r.Killed, "failed job"), over)
	case r.Jobs != nil && *r.Jobs == 0:
		return "It has finished no job since " + since + ", so it is untested."
	default:
		return "It has been clean since " + since + over + "."
	}
}
