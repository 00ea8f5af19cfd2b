package sim

import (
	"slices"
	"time"

	"inquest/internal/hostlist"
	"inquest/internal/model"
)

const (
	// slack is how far outside a fault's span an incident may be detected.
	slack = time.Hour
	// leastUsers is how many users a fault must hit before job outcomes can be expected to show it.
	leastUsers = 3
)

// Match is a fault, and the incident that found it.
type Match struct {
	Fault    Fault
	Incident model.Incident
}

// Delay is how long the fault went unnoticed.
func (m *Match) Delay() time.Duration { return m.Incident.DetectedAt.Sub(m.Fault.Start) }

// Score compares incidents with the truth.
type Score struct {
	Found  []Match
	Missed []Fault
	// False are the incidents without a fault, and second ones for the same fault.
	False []model.Incident
	// Victims are those of the found faults, Linked those that their incidents
	// claim, and Right those that are both.
	Victims, Linked, Right int
	// Uncleared counts the victims of the missed faults, and Accused the jobs that any incident claims and no fault killed.
	Uncleared, Accused int
}

// Compare scores incidents. One finds a fault if it has its kind, is detected
// while the fault lasts, and has half of the union of their nodes in common with
// it. A fault that hit fewer than three users need not be found.
func Compare(faults []Fault, incidents []model.Incident) Score {
	score := Score{False: slices.Clone(incidents)}
	killed := map[model.AttemptID]bool{}
	for _, fault := range faults {
		for _, victim := range fault.Victims {
			killed[victim.ID] = true
		}
		i := slices.IndexFunc(score.False, fault.foundBy)
		if i < 0 {
			if fault.Users() >= leastUsers || fault.Lost || fault.Hard && len(fault.Victims) >= leastUsers {
				score.Missed, score.Uncleared = append(score.Missed, fault), score.Uncleared+len(fault.Victims)
			}
			continue
		}
		incident := score.False[i]
		score.False = slices.Delete(score.False, i, i+1)
		score.Found = append(score.Found, Match{fault, incident})
		score.Victims += len(fault.Victims)
		score.Linked += len(incident.VerdictIDs)
		for _, victim := range fault.Victims {
			if slices.Contains(incident.VerdictIDs, victim.ID) {
				score.Right++
			}
		}
	}
	for _, incident := range incidents {
		score.Accused += len(slices.DeleteFunc(slices.Clone(incident.VerdictIDs), func(id model.AttemptID) bool { return killed[id] }))
	}
	return score
}

// Add adds another site's score.
func (s *Score) Add(other Score) {
	s.Found, s.Missed, s.False = append(s.Found, other.Found...), append(s.Missed, other.Missed...), append(s.False, other.False...)
	s.Victims, s.Linked, s.Right = s.Victims+other.Victims, s.Linked+other.Linked, s.Right+other.Right
	s.Uncleared, s.Accused = s.Uncleared+other.Uncleared, s.Accused+other.Accused
}

// Users counts the users that the fault hit.
func (f *Fault) Users() int {
	users := map[string]bool{}
	for _, victim := range f.Victims {
		users[victim.User] = true
	}
	return len(users)
}

func (f *Fault) foundBy(incident model.Incident) bool {
	if incident.Kind != f.Kind || incident.DetectedAt.Before(f.Start.Add(-slack)) || incident.DetectedAt.After(f.End.Add(slack)) {
		return false
	}
	planted, found := hostlist.SetOf(f.Nodes), hostlist.Names(incident.Nodes)
	common := 0
	for _, name := range found {
		if planted.Has(name) {
			common++
		}
	}
	return f.Kind == model.IncidentService || 3*common >= len(planted)+len(found)
}
