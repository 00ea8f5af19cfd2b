package direct

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"inquest/internal/hostlist"
	"inquest/internal/model"
)

const (
	minute = time.Minute
	uplink = "leaf2:101 - spine1:2"
	n03    = "n03:mlx5_0 - leaf1:3"
)

// timeline runs a story on a healthy fabric of two spines, three leaves and twelve hosts.
func timeline(t *testing.T, name string, story func(s *site)) {
	t.Run(name, func(t *testing.T) {
		s := newSite(t, 2, 3, 4)
		s.within(minute)
		story(s)
	})
}

func TestDeadLinks(t *testing.T) {
	timeline(t, "an uplink", func(s *site) {
		s.restarts = true
		s.plug("leaf2", 101, false)
		s.within(minute, "+link "+uplink+" on n[05-08]")
		s.within(2 * minute)
		s.plug("leaf2", 101, true)
		s.within(minute, "-link "+uplink)
	})
	timeline(t, "one survey misses a switch", func(s *site) {
		s.power(false, "leaf2")
		s.within(s.period)
		s.power(true, "leaf2")
		s.within(10 * minute)
	})
	timeline(t, "a host's cable, once the scheduler has had time to miss the host", func(s *site) {
		s.plug("n03", 1, false)
		s.within(3 * minute)
		s.node("n03", model.NodeDrained, model.ReasonHealthCheck)
		s.within(minute, "+link "+n03+" on n03")
		s.wantSummary("link " + n03 + " is down, while the scheduler still hears from the host")
		s.plug("n03", 1, true)
		s.within(minute, "-link "+n03)
	})
	timeline(t, "a host's cable, without a scheduler", func(s *site) {
		s.scheduler.Nodes = nil
		s.plug("n03", 1, false)
		s.within(minute, "+link "+n03+" on n03")
	})
	timeline(t, "one of a host's two cables", func(s *site) {
		s.add("second", model.FabricDevice{Host: "n03", Name: "mlx5_1"})
		s.connect("second", 1, "leaf2", 9)
		s.within(minute)
		s.plug("n03", 1, false)
		s.within(minute, "+link "+n03+" on n03")
	})
	timeline(t, "a link that comes back narrow", func(s *site) {
		s.links[6].Rate, s.links[6].Gbps = "1xHDR", 50
		s.within(minute, "+link "+uplink+" on n[05-08]")
		s.wantSummary("link " + uplink + " runs at 1xHDR, down from 4xHDR")
		s.links[6].Rate, s.links[6].Gbps = "4xHDR", 200
		s.within(minute, "-link "+uplink)
	})
	timeline(t, "a cable that is moved to another port", func(s *site) {
		s.plug("leaf1", 3, false)
		s.within(4*minute, "+link "+n03+" on n03")
		s.connect("n03", 1, "leaf1", 9)
		s.within(minute, "-link "+n03)
	})
	timeline(t, "a cable that is gone for good", func(s *site) {
		s.plug("leaf2", 101, false)
		s.period = 24 * time.Hour
		s.within(ForgetAfter, "+link "+uplink+" on n[05-08]")
		s.within(2*s.period, "-link "+uplink)
	})
	timeline(t, "an ignored host", func(s *site) {
		s.watch.Ignore = hostlist.SetOf("n03")
		s.plug("n03", 1, false)
		s.within(10 * minute)
	})
}

func TestHostsThatAreOffAreNoCableFault(t *testing.T) {
	for _, class := range []model.ReasonClass{model.ReasonNotResponding, model.ReasonPowerSaving, model.ReasonMaintenance, model.ReasonOther} {
		timeline(t, string(class), func(s *site) {
			s.power(false, "n03")
			s.within(2 * minute)
			s.node("n03", model.NodeDown, class)
			s.within(20 * minute)
		})
	}
	timeline(t, "asleep, and so still in service", func(s *site) {
		s.node("n03", model.NodeInService, model.ReasonPowerSaving)
		s.power(false, "n03")
		s.within(20 * minute)
	})
	timeline(t, "drained by a health check long before", func(s *site) {
		s.node("n03", model.NodeDrained, model.ReasonHealthCheck)
		s.within(10 * minute)
		s.power(false, "n03")
		s.within(10 * minute)
	})
	timeline(t, "quick reboots, with the drops and errors that they cause", func(s *site) {
		for boot := range uint64(4) {
			s.power(false, "n03")
			s.set("leaf1", 3, model.LinkDrops, 3*boot+1)
			s.set("leaf1", 3, model.SymbolErrors, 1000*boot+500)
			s.within(2 * minute)
			s.power(true, "n03")
			s.within(s.period)
			s.set("leaf1", 3, model.LinkDrops, 3*boot+3)
			s.set("leaf1", 3, model.SymbolErrors, 1000*boot+1000)
			s.within(6 * minute)
		}
	})
	timeline(t, "a reboot between two slow surveys", func(s *site) {
		s.period = 10 * minute
		s.set("leaf1", 3, model.LinkDrops, 3)
		s.set("leaf1", 3, model.SymbolErrors, 65535)
		s.within(20 * minute)
	})
}

func TestLostSwitches(t *testing.T) {
	timeline(t, "a leaf is one fault", func(s *site) {
		s.restarts = true
		s.power(false, "leaf2")
		s.within(5*minute, "+switch leaf2 on n[05-08]")
		s.power(true, "leaf2")
		s.within(5*minute, "-switch leaf2")
	})
	timeline(t, "its cables go one by one", func(s *site) {
		s.plug("leaf2", 101, false)
		s.within(s.period)
		s.plug("leaf2", 102, false)
		s.within(5*minute, "+switch leaf2 on n[05-08]")
	})
	timeline(t, "a spine cuts off no node", func(s *site) {
		s.power(false, "spine2")
		s.within(5*minute, "+switch spine2 on ")
	})
	timeline(t, "a switch hides those behind it", func(s *site) {
		s.addSwitch("annex")
		s.add("n13", model.FabricDevice{Host: "n13"})
		s.connect("annex", 1, "leaf3", 9)
		s.connect("n13", 1, "annex", 2)
		s.scheduler.Nodes = nil
		s.within(minute)
		s.power(false, "leaf3")
		s.within(5*minute, "+switch leaf3 on n[09-13]")
	})
	timeline(t, "all of a leaf's host ports", func(s *site) {
		for port := 1; port <= 4; port++ {
			s.plug("leaf2", port, false)
		}
		s.within(5*minute, "+switch leaf2 on n[05-08]")
		for port := 1; port <= 3; port++ {
			s.plug("leaf2", port, true)
		}
		s.within(minute, "-switch leaf2", "+link n08:mlx5_0 - leaf2:4 on n08")
	})
	timeline(t, "a leaf in maintenance", func(s *site) {
		for _, node := range hostlist.Names("n[05-08]") {
			s.node(node, model.NodeDrained, model.ReasonMaintenance)
		}
		s.power(false, "leaf2")
		s.within(5 * minute)
	})
	timeline(t, "a leaf that is replaced", func(s *site) {
		s.power(false, "leaf2")
		s.within(minute, "+switch leaf2 on n[05-08]")
		s.add("spare", model.FabricDevice{Switch: true, Name: "leaf2"})
		s.connect("spare", 101, "spine1", 2)
		s.within(5*minute, "-switch leaf2")
	})
	timeline(t, "it has the scheduler's name", func(s *site) {
		s.devices["leaf2"].Name, s.devices["leaf3"].Name = "", ""
		s.scheduler.Switches = []model.Switch{{Name: "rack2", Nodes: "n[05-07]"}, {Name: "all", Nodes: "n[01-12]"}}
		s.within(minute)
		s.power(false, "leaf2", "leaf3")
		s.within(minute, "+switch rack2 on n[05-08]", fmt.Sprintf("+switch switch-%v on n[09-12]", s.devices["leaf3"].GUID))
	})
	t.Run("a row loses power", func(t *testing.T) {
		s := newSite(t, 2, 40, 2)
		s.within(minute)
		for leaf := 21; leaf <= 35; leaf++ {
			s.power(false, fmt.Sprint("leaf", leaf))
		}
		s.within(2*minute, "+outage fabric on n[41-70]")
		for leaf := 22; leaf <= 35; leaf++ {
			s.power(true, fmt.Sprint("leaf", leaf))
		}
		s.within(2*minute, "-outage fabric", "+switch leaf21 on n[41-42]")
	})
}

func TestAnObserverThatIsCutOffIsBlind(t *testing.T) {
	for name, off := range map[string][]string{"its own leaf is lost": {"leaf1"}, "its leaf is isolated": {"spine1", "spine2"}} {
		timeline(t, name, func(s *site) {
			s.plug("leaf2", 101, false)
			s.within(minute, "+link "+uplink+" on n[05-08]")
			s.power(false, off...)
			if s.within(10 * minute); s.blind == "" {
				s.t.Error("it does not say that it is blind")
			}
			s.power(true, off...)
			if s.within(minute); s.blind != "" {
				s.t.Error("it is still blind:", s.blind)
			}
		})
	}
}

func TestTopologyKeepsWhatIsDown(t *testing.T) {
	s := newSite(t, 1, 2, 2)
	s.add("storage", model.FabricDevice{Host: "oss1"})
	s.connect("storage", 1, "spine1", 9)
	s.within(minute)
	s.power(false, "n02", "n04")
	s.devices["n03"].LIDs = s.devices["n04"].LIDs
	s.within(s.period)

	got := s.watch.Topology()
	switches := map[string]string{}
	for _, sw := range got.Switches {
		switches[sw.Name] = sw.Nodes + strings.Join(sw.Switches, ",")
	}
	if diff := cmp.Diff(map[string]string{"spine1": "leaf1,leaf2", "leaf1": "n[01-02]", "leaf2": "n[03-04]"}, switches); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff(map[string]string{"lid:3": "n01", "lid:4": "n02", "lid:7": "n03", "lid:8": "oss1"}, got.Addresses); diff != "" {
		t.Error(diff)
	}
}

func TestStateOfALargeFabricIsSmallAndSteady(t *testing.T) {
	s := newSite(t, 20, 100, 20)
	s.within(minute)
	before, _ := s.watch.MarshalBinary()
	s.within(s.period)
	after, _ := s.watch.MarshalBinary()
	if !bytes.Equal(before, after) {
		t.Error("the state changed though the fabric did not")
	}
	if perLink := len(after) / len(s.links); perLink > 30 {
		t.Errorf("the state takes %d bytes a link", perLink)
	}
}

func BenchmarkPollOf20000Nodes(b *testing.B) {
	s := newSite(b, 20, 1000, 20)
	s.within(minute)
	survey := s.survey()
	for b.Loop() {
		survey.At = survey.At.Add(minute)
		s.watch.Survey(survey, s.scheduler)
		s.watch.Counters(&s.reading)
		state, _ := s.watch.MarshalBinary()
		b.ReportMetric(float64(len(state)), "state-bytes")
	}
}
