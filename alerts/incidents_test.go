package alerts

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"inquest/internal/golden"
	"inquest/internal/model"
)

const leafHeadline = "lab: Incident 1 (switch): leaf1, 4 nodes"

func TestALeafHasOneKeyWhicheverIsSeenFirst(t *testing.T) {
	t.Run("incident within the wait", func(t *testing.T) {
		s := newSite(t, "")
		s.down("n[1-4]")
		s.wait(10 * time.Second)
		s.detect(1, model.IncidentSwitch, "leaf1", "n[1-4]")
		s.wait(time.Minute)
		s.expect("all #1 [critical] " + leafHeadline)
		s.resume("n[1-4]")
		s.end(1)
		s.wait(time.Minute)
		s.expect("all #1 [resolved] " + leafHeadline)
	})
	t.Run("incident after the nodes' alert", func(t *testing.T) {
		s := newSite(t, "")
		s.down("n[1-3]")
		s.drain("n4", "link is down")
		s.wait(time.Minute)
		s.expect("all #1 [warning] lab: n[1-3] are down: Not responding", "all #2 [warning] lab: n4 is drained: link is down")
		s.detect(1, model.IncidentSwitch, "leaf1", "n[1-4]")
		s.wait(time.Minute)
		s.expect("all #1 [critical, update] "+leafHeadline, "all #2 [folded] lab: n4 is drained: link is down")
		if got := s.dispatches[2].Alert.Formerly; got != (model.Labels{Kind: model.AlertNodes, Severity: model.AlertWarning}) {
			t.Errorf("formerly %v", got)
		}
	})
}

func TestNodesOfADismissedIncidentGetTheirOwnAlert(t *testing.T) {
	s := newSite(t, "")
	s.down("n[1-2]")
	s.detect(1, model.IncidentSwitch, "leaf1", "n[1-4]")
	s.wait(time.Minute)
	s.amend(1, func(i *model.Incident) { i.Status = model.IncidentDismissed })
	s.wait(time.Minute)
	s.expect("all #1 [critical] "+leafHeadline, "all #1 [resolved] "+leafHeadline, "all #2 [warning] lab: n[1-2] are down: Not responding")
}

func TestAWideIncidentDoesNotHideALaterFault(t *testing.T) {
	s := newSite(t, "")
	s.detect(1, model.IncidentService, "scratch", "")
	s.detect(2, model.IncidentOutage, "row 3", "n[2-100]")
	s.drain("n1", "NHC: /scratch is not mounted")
	s.drain("n2", "rebooted")
	s.wait(2 * time.Hour)
	s.expect("all #1 [critical] lab: Incident 1 (service): scratch", "all #2 [critical] lab: Incident 2 (outage): row 3, 99 nodes")
	s.drain("n50", "bad DIMM")
	s.wait(time.Minute)
	s.expect("all #3 [warning] lab: n50 is drained: bad DIMM")
}

func TestAnIncidentIsSentAgainOnlyWhenMuchWorse(t *testing.T) {
	s := newSite(t, "")
	s.detect(1, model.IncidentNode, "n7", "n7")
	victims := func(count int, wait time.Duration) {
		s.amend(1, func(i *model.Incident) { i.JobCount = count })
		s.wait(wait)
	}
	victims(3, 0)
	s.expect("all #1 [warning] lab: Incident 1 (node): n7")
	if got := s.last().Advice[0].Command; got != "drain n7 'inquest incident 1'" {
		t.Errorf("the command is %q", got)
	}
	victims(9, time.Hour)
	s.drain("n7", "inquest incident 1")
	s.wait(time.Hour)
	s.expect()
	victims(criticalJobs, 0)
	s.expect("all #1 [critical, update] lab: Incident 1 (node): n7")
	for count := 100; count <= 100_000; count *= 10 {
		victims(count, 30*time.Second)
	}
	s.expect()
	s.wait(time.Hour)
	s.expect("all #1 [critical, update] lab: Incident 1 (node): n7")
	if got := s.last(); got.Cost.Jobs != 100_000 || len(got.Advice) != 1 {
		t.Errorf("cost %v; advice for a drained node: %v", got.Cost, got.Advice)
	}
}

func TestAMergedIncidentIsFoldedAndNotCalledOver(t *testing.T) {
	s := newSite(t, "")
	s.detect(1, model.IncidentNode, "n1", "n1")
	s.detect(2, model.IncidentSwitch, "leaf1", "n[1-4]")
	s.wait(0)
	s.read = len(s.dispatches)
	s.amend(1, func(i *model.Incident) { i.Status, i.MergedInto = model.IncidentWithdrawn, new(model.IncidentID(2)) })
	s.wait(time.Minute)
	s.expect("all #1 [folded] lab: Incident 1 (node): n1")
}

func TestAReopenedIncidentKeepsItsKey(t *testing.T) {
	s := newSite(t, "")
	s.detect(1, model.IncidentSwitch, "leaf1", "n[1-4]")
	s.wait(time.Minute)
	s.end(1)
	s.wait(time.Minute)
	s.amend(1, func(i *model.Incident) { i.JobCount++ }) // a late victim
	s.wait(time.Minute)
	s.amend(1, func(i *model.Incident) { i.Status, i.ResolvedAt = model.IncidentOpen, nil })
	s.wait(time.Minute)
	s.expect("all #1 [critical] "+leafHeadline, "all #1 [resolved] "+leafHeadline, "all #1 [critical] "+leafHeadline)
	if got := s.last(); got.Revision != 3 || got.ResolvedAt != nil {
		t.Errorf("revision %d, resolved at %v", got.Revision, got.ResolvedAt)
	}
}

func TestAnIncidentThatCameAndWentUnseenIsStillReported(t *testing.T) {
	s := newSite(t, "")
	s.detect(1, model.IncidentSwitch, "leaf1", "n[1-4]")
	s.end(1)
	s.wait(time.Minute)
	s.expect("all #1 [resolved] " + leafHeadline)
}

func TestHistoryPagesOnlyForWhatIsStillOpen(t *testing.T) {
	s := newSite(t, "")
	s.detect(1, model.IncidentSwitch, "leaf1", "n[1-4]")
	s.detect(2, model.IncidentNode, "n7", "n7")
	s.now = s.now.Add(5 * time.Hour)

	s.sources = []model.SourceHealth{{Name: "slurm-jobs", Backfilled: 0.3}}
	s.detect(3, model.IncidentNode, "n8", "n8")
	s.wait(time.Hour)
	s.expect("all #1 [warning] lab: Incident 3 (node): n8") // what happens now does not wait

	s.sources[0].Backfilled = 1
	s.change(model.ChangeVerdict, "an old job", 1)
	s.asBackfill()
	s.wait(5 * time.Second)
	s.restart()
	s.wait(5 * time.Second)
	s.undetected = s.now.Add(-3 * time.Hour)
	s.wait(time.Minute)
	s.expect()

	s.end(2)
	s.asBackfill()
	s.undetected = s.now
	s.wait(time.Minute)
	s.expect("all #2 [critical] " + leafHeadline)
}

func TestAPlanThatCannotBeSavedIsMadeAgain(t *testing.T) {
	s := newSite(t, "source_wait: 1h")
	s.wait(0)
	s.detect(1, model.IncidentSwitch, "leaf1", "n[1-4]")
	s.end(1)
	s.full = errDiskFull
	s.wait(time.Minute)
	s.full = nil
	s.wait(time.Minute)
	s.expect("all #1 [resolved] " + leafHeadline)
}

// leafAlert is an alert with every part filled in.
func leafAlert(t *testing.T, section string) *model.Alert {
	s := newSite(t, section)
	s.drain("n[1,3]", "NHC: check_hw_link: interface is down")
	s.detect(12, model.IncidentSwitch, "leaf17", "n[1-4]")
	s.amend(12, func(i *model.Incident) {
		i.JobCount, i.UserCount, i.NodeHoursLost, i.GPUHoursLost = 9, 7, 1234.56, 80
		i.Evidence = []model.Evidence{
			{Time: s.now, Source: model.SourceAccounting, Text: "9 jobs of 7 users failed on these nodes"},
			{Time: s.now, Source: model.SourceOutput, Node: "n3", File: "/home/u/slurm-4.out", Line: 212, Text: "UNDELIVERABLE"},
		}
	})
	s.wait(0)
	return s.last()
}

func TestWhatAnIncidentsAlertSays(t *testing.T) {
	alert := leafAlert(t, "")
	text, err := json.MarshalIndent(alert, "", "  ")
	if err != nil {
		t.Fatal(err)
	}
	golden.Check(t, "incident.json", string(text)+"\n")
	golden.Check(t, "incident.txt", Headline(alert)+"\n\n"+Body(alert, time.UTC))
	golden.Check(t, "incident.slack", slackText(alert, time.UTC)+"\n")
}

func TestJobOutputIsQuotedOnlyOnRequest(t *testing.T) {
	for section, want := range map[string]bool{"": false, "quote_output: true": true} {
		if got := strings.Contains(Body(leafAlert(t, section), time.UTC), "UNDELIVERABLE"); got != want {
			t.Errorf("with %q, quoted is %v", section, got)
		}
	}
}

func TestAnAlertKeepsTheTimeAtWhichItOpened(t *testing.T) {
	s := newSite(t, "")
	s.down("n[1-4]")
	s.wait(time.Minute)
	opened := s.last().UpdatedAt
	s.detect(1, model.IncidentSwitch, "leaf1", "n[1-4]")
	s.wait(time.Minute)
	s.restart()
	s.resume("n[1-4]")
	s.end(1)
	s.wait(time.Minute)
	for _, dispatch := range s.dispatches {
		if !dispatch.Alert.OpenedAt.Equal(opened) {
			t.Errorf("revision %d opened at %v, want %v", dispatch.Alert.Revision, dispatch.Alert.OpenedAt, opened)
		}
	}
	if !s.last().UpdatedAt.After(opened) {
		t.Error("it was never updated")
	}
}
