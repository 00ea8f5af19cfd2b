package query_test

import (
	"slices"
	"testing"
	"time"

	"inquest/daemon/query"
	"inquest/internal/model"
	"inquest/internal/store"
	"inquest/internal/store/storetest"
)

func minute(n int) time.Time { return noon.Add(time.Duration(n) * time.Minute) }

func (s *site) victimsOf(id model.IncidentID) []string {
	s.t.Helper()
	incident, err := s.Incident(s.as("root"), "", id)
	must(s.t, err)
	if listed := s.list(s.as("root"), store.Filter{Incident: id, Blame: model.BlameSystem}); len(listed) != incident.JobCount || len(incident.Jobs) != incident.JobCount {
		s.t.Errorf("incident %d counts %d jobs, lists %v, and %d verdicts name it", id, incident.JobCount, incident.Jobs, len(listed))
	}
	return slices.Sorted(slices.Values(incident.Jobs))
}

func TestADeclaredFaultClaimsOnlyWhatItCouldHaveKilled(t *testing.T) {
	s := newSite(t)
	ended := func(job int64, ending model.Ending) model.Attempt {
		a := failed(job, "alice", "n01", minute(-20))
		a.Ending = ending
		return a
	}
	startedAfter, neverRan := failed(15, "alice", "n01", minute(-8)), ended(16, model.EndingCancelled)
	startedAfter.Start, neverRan.Start = minute(-9), time.Time{}
	s.add(model.Facts{Attempts: []model.Attempt{
		failed(10, "alice", "n01", minute(-25)), failed(11, "bob", "n02", minute(-7)),
		failed(12, "alice", "n01", minute(-31)), failed(13, "alice", "n01", minute(0)), failed(14, "alice", "n09", minute(-20)), startedAfter, neverRan,
		ended(17, model.EndingMemoryLimit), ended(18, model.EndingTimeLimit), ended(19, model.EndingCancelled), ended(20, model.EndingPreempted),
		storetest.Completed("east", 21, minute(-20)),
	}})
	root, d := s.as("root"), query.Declaration{Nodes: "n[01-02]", Since: minute(-30), Until: minute(-10), Cause: model.CauseFilesystem}
	preview, err := s.Declare(root, "", d, true)
	if must(t, err); preview.ID != 0 || len(preview.Claims) != 2 || preview.Spared != 4 || len(s.list(root, store.Filter{Blame: model.BlameSystem})) > 0 {
		t.Fatalf("the dry run gave %+v", preview)
	}
	declared, err := s.Declare(root, "", d, false)
	if must(t, err); !slices.Equal(s.victimsOf(declared.ID), []string{"10", "11"}) || declared.NodeHoursLost != preview.NodeHoursLost {
		t.Errorf("it declared %+v", declared)
	}
	if again, err := s.Declare(root, "", d, false); err != nil || again.Applied || again.ID != declared.ID {
		t.Errorf("declaring it again gave %+v, %v", again, err)
	}

	// A record that comes late is claimed too, and the detector's replay leaves the incident alone.
	s.add(model.Facts{Attempts: []model.Attempt{failed(22, "carol", "n02", minute(-15))}})
	if got := s.victimsOf(declared.ID); !slices.Equal(got, []string{"10", "11", "22"}) {
		t.Errorf("after a late record it has %v", got)
	}
	must(t, errOf(s.Act(root, "", declared.ID, model.ActionDismiss, "")))
	if blamed := s.list(root, store.Filter{Blame: model.BlameSystem}); len(blamed) > 0 {
		t.Errorf("after its dismissal the system is blamed for %+v", blamed)
	}
}

func TestAnOpenDeclaredFaultClaimsNewFailuresButNotThoseOfADetectedOne(t *testing.T) {
	s := newSite(t)
	root := s.as("root")
	declared, err := s.Declare(root, "", query.Declaration{AllNodes: true, Since: minute(-60), Cause: model.CauseHardware}, false)
	must(t, err)
	s.add(model.Facts{Attempts: []model.Attempt{failed(10, "alice", "n09", minute(-30))}})
	s.loseSwitch()
	if own, detected := s.victimsOf(declared.ID), s.victimsOf(declared.ID+1); !slices.Equal(own, []string{"10"}) || len(detected) != 3 {
		t.Errorf("it has %v, and the detected one %v", own, detected)
	}
	must(t, errOf(s.Act(root, "", declared.ID+1, model.ActionDismiss, "")))
	must(t, errOf(s.Act(root, "", declared.ID, model.ActionResolve, "")))
	s.add(model.Facts{Attempts: []model.Attempt{failed(11, "alice", "n09", minute(100))}})
	if own := s.victimsOf(declared.ID); !slices.Equal(own, []string{"1", "10", "2", "3"}) {
		t.Errorf("in the end it has %v", own)
	}
}

func TestAMistakenDeclarationIsRefused(t *testing.T) {
	s := newSite(t)
	for name, spoil := range map[string]func(*query.Declaration){
		"no nodes":      func(d *query.Declaration) { d.Nodes = "" },
		"some and all":  func(d *query.Declaration) { d.AllNodes = true },
		"bad nodes":     func(d *query.Declaration) { d.Nodes = "n[1-" },
		"no start":      func(d *query.Declaration) { d.Since = time.Time{} },
		"backwards":     func(d *query.Declaration) { d.Until = minute(-5) },
		"in the future": func(d *query.Declaration) { d.Until = minute(99) },
		"no cause":      func(d *query.Declaration) { d.Cause = "" },
		"not a fault":   func(d *query.Declaration) { d.Cause = model.CauseCancelled },
	} {
		d := query.Declaration{Nodes: "n01", Since: noon, Cause: model.CauseFabric}
		if spoil(&d); refusedFor(errOf(s.Declare(s.as("root"), "", d, false))) != query.Invalid {
			t.Errorf("%s was not refused", name)
		}
	}
	if err := errOf(s.Declare(s.as("hank"), "", query.Declaration{}, true)); refusedFor(err) != query.Forbidden {
		t.Errorf("the helpdesk got %v", err)
	}
}
