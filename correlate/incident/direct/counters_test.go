package direct

import (
	"testing"
	"time"

	"inquest/internal/model"
)

func TestErrorCounters(t *testing.T) {
	const opened, healed = "+link " + uplink + " on n[05-08]", "-link " + uplink
	timeline(t, "growth opens a fault, and quiet heals it", func(s *site) {
		s.restarts = true
		s.set("spine1", 2, model.SymbolErrors, 100)
		s.within(minute)
		s.set("spine1", 2, model.SymbolErrors, 200)
		s.within(minute, opened)
		s.wantSummary("link " + uplink + " has errors: SymbolErrorCounter grew by 200 at spine1:2 within an hour")
		s.restarts = false
		s.within(13 * minute)
		s.within(2*minute, healed)
		s.within(time.Hour)
	})
	t.Run("errors from before the first reading are old", func(t *testing.T) {
		s := newSite(t, 2, 3, 4)
		s.set("spine1", 2, model.SymbolErrors, 65535)
		s.within(10 * minute)
		if got := s.watch.Health().Unhealthy; len(got) != 1 || got[0].Trouble != model.LinkUnreadable {
			t.Errorf("unhealthy = %+v, want the full counter alone", got)
		}
	})
	timeline(t, "a trickle stays under the limit", func(s *site) {
		s.period = 10 * minute
		for i := range uint64(30) {
			s.set("spine1", 2, model.SymbolErrors, 10*i)
			s.within(s.period)
		}
	})
	timeline(t, "a reset is no growth, but what follows it is", func(s *site) {
		s.set("spine1", 2, model.SymbolErrors, 100)
		s.within(2 * time.Hour)
		s.set("spine1", 2, model.SymbolErrors, 90)
		s.within(minute)
		s.set("spine1", 2, model.SymbolErrors, 80)
		s.within(minute, opened)
	})
	timeline(t, "a full counter heals only once it is cleared", func(s *site) {
		s.set("spine1", 2, model.SymbolErrors, 65535)
		s.within(time.Hour, opened)
		clear(s.reading.Ports)
		s.within(minute, healed)
	})
	timeline(t, "a port that does not answer does not heal", func(s *site) {
		s.set("spine1", 2, model.ReceiveErrors, 900)
		s.within(minute, opened)
		s.reading.Unread = map[model.FabricPort]bool{s.port("spine1", 2): true}
		s.within(time.Hour)
		s.reading.Unread = nil
		s.within(minute, healed)
	})
	t.Run("a port that is passed over does not seem to grow", func(t *testing.T) {
		s := newSite(t, 2, 3, 4)
		for range 2 {
			clear(s.reading.Ports)
			s.reading.Complete = false
			s.within(s.period)
			s.set("spine1", 2, model.SymbolErrors, 5000)
			s.reading.Complete = true
			s.within(minute)
		}
	})
	timeline(t, "growth over days without a reading has no rate", func(s *site) {
		s.now = s.now.Add(72 * time.Hour)
		s.set("spine1", 2, model.SymbolErrors, 500)
		s.within(minute)
	})
	timeline(t, "draining the host does not heal its cable", func(s *site) {
		s.set("n03", 1, model.LinkDrops, 3)
		s.within(minute, "+link "+n03+" on n03")
		s.node("n03", model.NodeDrained, model.ReasonOther)
		for drops := range uint64(6) {
			s.set("n03", 1, model.LinkDrops, 4+drops)
			s.within(10 * minute)
		}
	})
	timeline(t, "a bad link that dies stays one fault", func(s *site) {
		s.set("spine1", 2, model.SymbolErrors, 900)
		s.within(minute, opened)
		s.plug("leaf2", 101, false)
		s.within(time.Hour, opened)
		s.wantSummary("link " + uplink + " is down")
	})
}

func TestFlapping(t *testing.T) {
	timeline(t, "seen by the counters, at both ends", func(s *site) {
		s.set("leaf1", 3, model.LinkDrops, 2)
		s.set("n03", 1, model.LinkDrops, 2)
		s.within(minute)
		s.set("leaf1", 3, model.LinkDrops, 3)
		s.within(minute, "+link "+n03+" on n03")
		s.wantSummary("link " + n03 + " is flapping: it dropped 3 times within an hour")
		s.within(15*minute, "-link "+n03)
	})
	timeline(t, "seen by the surveys", func(s *site) {
		for drop := 1; drop <= FlapDrops; drop++ {
			s.within(minute)
			s.plug("n03", 1, false)
			s.within(s.period)
			s.plug("n03", 1, true)
		}
		s.within(minute, "+link "+n03+" on n03")
		s.within(15*minute, "-link "+n03)
	})
}
