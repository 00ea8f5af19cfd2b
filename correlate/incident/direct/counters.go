package direct

import (
	"slices"
	"time"

	"inquest/internal/model"
)

// Window is the period over which a link's errors and drops are summed.
const Window = time.Hour

// Limit returns the growth of a counter, within Window, that makes a link bad.
func Limit(counter model.Counter) uint64 {
	return [model.CounterCount]uint64{
		model.SymbolErrors:    120,
		model.ReceiveErrors:   50,
		model.LinkRecoveries:  5,
		model.IntegrityErrors: 3,
		model.LinkDrops:       FlapDrops,
	}[counter]
}

// countedPrecision keeps the saved state of a quiet fabric the same from poll to poll.
const countedPrecision = 15 * time.Minute

// surveyed stands for an event's End if the surveys saw it, and no counter.
const surveyed = 2

// event is a counter's growth at one end of a cable.
type event struct {
	At      time.Time
	End     int
	Counter model.Counter
	Growth  uint64
}

// excess is a counter that passed its limit: Growth is the sum over Window,
// and At when it last grew.
type excess event

// Counters takes the reading that followed a survey that was believed.
func (f *Fabric) Counters(reading *model.CounterReading) []model.Signal {
	gap := min(f.now.Sub(f.countedAt), f.now.Sub(f.CountedAbout))
	f.countedAt, f.CountedAbout = f.now, f.now.Truncate(countedPrecision)
	for _, c := range f.Cables {
		c.Retrained = c.Retrained || c.dropped(reading)
		read := true
		for i := range c.Ends {
			read = f.readEnd(c, i, reading, gap) && read
		}
		c.Retrained = c.Retrained && !read
		f.weighEvents(c, read)
	}
	return f.assess()
}

// dropped reports whether a reading shows that the link went down since the last one.
func (c *cable) dropped(reading *model.CounterReading) bool {
	return slices.ContainsFunc(c.Ends[:], func(e end) bool {
		return reading.Ports[e.Port].Values[model.LinkDrops] > e.Counts.Values[model.LinkDrops]
	})
}

// readEnd records the growth at one end, and reports whether that end could be read.
func (f *Fabric) readEnd(c *cable, i int, reading *model.CounterReading, gap time.Duration) bool {
	e, d := &c.Ends[i], f.devicesOf(c)[i]
	if d.Missing || reading.Unread[e.Port] || !d.Switch && !c.up() {
		return false
	}
	counts, listed := reading.Ports[e.Port]
	// Taking a port that was passed over for a clean one would make its old
	// errors look new when it is next listed.
	if doubtful := !listed && !reading.Complete; doubtful && e.Known {
		e.Counts.Full = counts.Full
		return true
	} else if doubtful && !e.Absent {
		e.Absent = true
		return false
	}
	before, recent := e.Counts, e.Known && gap <= Window
	e.Counts, e.Known, e.Absent = counts, true, false
	if !recent {
		return true
	}
	for counter := range model.CounterCount {
		growth := counts.Values[counter]
		if growth >= before.Values[counter] { // or else it was reset
			growth -= before.Values[counter]
		}
		if counter == model.LinkDrops && d.Switch && f.adapterOf(c) != nil && gap > shortestBoot {
			growth = min(growth, 1) // an unseen reboot drops the link several times
		}
		// A link garbles symbols as it goes down and as it trains.
		if growth > 0 && (counter == model.LinkDrops || c.up() && !c.Retrained) {
			f.record(c, event{End: i, Counter: counter, Growth: growth})
		}
	}
	return true
}

// record adds an event, unless the cable's host accounts for it.
func (f *Fabric) record(c *cable, e event) {
	adapter := f.adapterOf(c)
	workedOn := adapter != nil && e.Counter == model.LinkDrops && resting(f.nodes[adapter.Host], f.now)
	// Draining the host of a bad cable must not make the cable look mended.
	if c.Excess == nil && (workedOn || f.now.Before(c.BootUntil)) {
		return
	}
	e.At = f.now
	c.Events = append(c.Events, e)
}

// weighEvents sets a cable's Excess, and clears it once the cable has been seen
// to be clean. read says that its counters have just been read.
func (f *Fabric) weighEvents(c *cable, read bool) {
	c.Events = slices.DeleteFunc(c.Events, func(e event) bool { return f.now.Sub(e.At) > Window })
	if !c.up() {
		return // its host may be rebooting
	}
	if worst := c.worstExcess(); worst != nil && f.now.Sub(worst.At) < f.Quiet {
		c.Excess = worst
		return
	}
	x := c.Excess
	if x == nil || f.now.Sub(x.At) < f.Quiet {
		return
	}
	if x.End == surveyed || read && !c.Ends[x.End].Counts.Full[x.Counter] {
		c.Excess, c.Events = nil, nil
	}
}

// worstExcess returns, of the counters past their limits, the one that grew last.
func (c *cable) worstExcess() *excess {
	if len(c.Events) == 0 {
		return nil
	}
	var worst *excess
	sums := c.growth()
	for _, e := range c.Events {
		if e.Growth = sums[e.End][e.Counter]; e.Growth >= Limit(e.Counter) && (worst == nil || e.At.After(worst.At)) {
			worst = new(excess(e))
		}
	}
	return worst
}

func (c *cable) growth() (sums [surveyed + 1][model.CounterCount]uint64) {
	for _, e := range c.Events {
		sums[e.End][e.Counter] += e.Growth
	}
	return sums
}

func (c *cable) saturated() bool {
	return slices.Contains(c.Ends[0].Counts.Full[:], true) || slices.Contains(c.Ends[1].Counts.Full[:], true)
}
