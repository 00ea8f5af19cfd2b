package alerts

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"inquest/internal/model"
)

func TestADrainedNodeGivesOneAlertWithItsReason(t *testing.T) {
	s := newSite(t, "")
	s.drain("n3", "bad DIMM")
	s.wait(10 * time.Second)
	s.expect()
	s.restart() // which must not begin the wait again
	s.wait(5 * time.Second)
	s.expect("all #1 [warning] lab: n3 is drained: bad DIMM")
	if got := s.last(); got.URL != "https://inquest.example.org/nodes/lab/n3" || got.Advice[1].Command != "resume n3" {
		t.Errorf("link %q, advice %v", got.URL, got.Advice)
	}
	s.restart()
	s.wait(time.Hour)
	s.expect()
	s.resume("n3")
	s.wait(0)
	s.expect("all #1 [resolved] lab: n3 is drained: bad DIMM")
	if !strings.Contains(s.log.String(), "n3 is drained: bad DIMM") {
		t.Errorf("the log lacks the alert:\n%s", &s.log)
	}

	s.drain("n3", "bad DIMM")
	s.wait(time.Minute)
	s.expect("all #2 [warning] lab: n3 is drained: bad DIMM")
}

func TestNodesLostTogetherShareAnAlertUntilTheLastIsBack(t *testing.T) {
	s := newSite(t, "")
	s.down("n[1-2]")
	s.wait(10 * time.Second)
	s.down("n[3-4]")
	s.drain("n9", "fan")
	s.wait(time.Minute)
	s.expect("all #1 [warning] lab: n[1-4] are down: Not responding", "all #2 [warning] lab: n9 is drained: fan")
	s.resume("n[1-3]")
	s.wait(time.Minute)
	s.expect()
	s.resume("n4")
	s.wait(0)
	s.expect("all #1 [resolved] lab: n[1-4] are down: Not responding")
}

func TestANodeThatIsBackWithinTheWaitIsNotReported(t *testing.T) {
	s := newSite(t, "")
	s.down("n1")
	s.wait(10 * time.Second)
	s.resume("n1")
	s.wait(time.Minute)
	s.expect()
}

func TestEveryNodeThatJoinsAGroupIsReported(t *testing.T) {
	s := newSite(t, "")
	s.drain("n[1-4]", "Kill task failed (JobId=17)")
	s.wait(time.Minute)
	s.expect("all #1 [warning] lab: n[1-4] are drained: Kill task failed (JobId=17)")
	s.drain("n5", "Kill task failed (JobId=230)")
	s.wait(time.Minute)
	s.expect()
	s.wait(repeatAfter)
	s.expect("all #1 [warning, update] lab: n[1-5] are drained: Kill task failed (JobId=17), and other reasons")
	s.drain("n[6-20]", "Kill task failed (JobId=17)")
	s.wait(20 * time.Second)
	s.expect("all #1 [critical, update] lab: n[1-20] are drained: Kill task failed (JobId=17), and other reasons")
	s.wait(groupOpenFor)
	s.drain("n21", "Kill task failed (JobId=17)")
	s.wait(time.Minute)
	s.expect("all #2 [warning] lab: n21 is drained: Kill task failed (JobId=17)")
}

func TestAStormMakesAHandfulOfAlerts(t *testing.T) {
	s := newSite(t, "")
	for wave := range 10 {
		for i := range 200 {
			s.drain(fmt.Sprint("n", wave*200+i), fmt.Sprintf("check %c%c failed", 'a'+wave, 'a'+i%26))
		}
		s.wait(20 * time.Second)
	}
	s.wait(time.Hour)
	told := map[string]int{}
	for _, dispatch := range s.dispatches {
		told[dispatch.Alert.Key] = countNodes(dispatch.Alert.Nodes)
	}
	nodes := 0
	for _, count := range told {
		nodes += count
	}
	if len(told) != maxGroups+1 || len(s.dispatches) > 10 || nodes != 2000 {
		t.Errorf("%d messages under %d keys told of %d nodes", len(s.dispatches), len(told), nodes)
	}
}

func TestMaintenanceIsQuietUnlessAskedFor(t *testing.T) {
	s := newSite(t, "")
	s.lose("n1", model.NodeDrained, model.ReasonMaintenance, "firmware")
	s.lose("n2", model.NodeDown, model.ReasonPowerSaving, "idle")
	s.windows = []model.Maintenance{{Nodes: "n[3-4]", Start: s.now, End: s.now.Add(time.Hour)}}
	s.down("n3")
	s.wait(50 * time.Minute)
	s.expect()
	s.wait(20 * time.Minute)
	s.expect("all #1 [warning] lab: n3 is down: Not responding") // it has outstayed its window

	s.configure("maintenance: true")
	s.wait(time.Minute)
	s.expect("all #2 [info] lab: n1 is drained: firmware")
}
