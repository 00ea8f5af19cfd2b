package direct

import (
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"inquest/internal/model"
)

// site is a simulated fat tree, and the Fabric that watches it from n01.
type site struct {
	t        testing.TB
	watch    *Fabric
	now      time.Time
	period   time.Duration
	restarts bool // the watch is saved and loaded before each poll

	devices   map[string]*model.FabricDevice
	byGUID    map[model.GUID]*model.FabricDevice
	links     []*model.FabricLink
	unplugged map[model.FabricPort]bool
	off       map[model.GUID]bool
	reading   model.CounterReading
	scheduler model.FabricSite

	blind   string
	signals []model.Signal
}

// newSite has hosts on ports 1 and up of each leaf, and spine N on port 100+N.
func newSite(t testing.TB, spines, leaves, hostsPerLeaf int) *site {
	s := &site{
		t: t, watch: &Fabric{HostGrace: 3 * time.Minute, Quiet: 15 * time.Minute},
		now: time.Date(2026, 3, 9, 0, 0, 0, 0, time.UTC), period: 30 * time.Second,
		devices: map[string]*model.FabricDevice{}, byGUID: map[model.GUID]*model.FabricDevice{},
		unplugged: map[model.FabricPort]bool{}, off: map[model.GUID]bool{},
		reading: model.CounterReading{Ports: map[model.FabricPort]model.PortCounts{}, Complete: true},
	}
	for spine := 1; spine <= spines; spine++ {
		s.addSwitch(fmt.Sprint("spine", spine))
	}
	for leaf := 1; leaf <= leaves; leaf++ {
		name := fmt.Sprint("leaf", leaf)
		s.addSwitch(name)
		for spine := 1; spine <= spines; spine++ {
			s.connect(name, 100+spine, fmt.Sprint("spine", spine), leaf)
		}
		for port := 1; port <= hostsPerLeaf; port++ {
			host := fmt.Sprintf("n%02d", (leaf-1)*hostsPerLeaf+port)
			s.add(host, model.FabricDevice{Host: host, Name: "mlx5_0"})
			s.connect(host, 1, name, port)
			s.scheduler.Nodes = append(s.scheduler.Nodes, model.Node{Name: host, Availability: model.NodeInService})
		}
	}
	return s
}

func (s *site) addSwitch(name string) { s.add(name, model.FabricDevice{Switch: true, Name: name}) }

// add gives a device a GUID like a real one: a maker's prefix, and 24 scattered bits.
func (s *site) add(name string, device model.FabricDevice) {
	serial := len(s.byGUID) + 1
	device.GUID, device.LIDs = 0xb8599f0300000000|model.GUID(serial*2654435761%(1<<24)), []uint16{uint16(serial)}
	s.devices[name], s.byGUID[device.GUID] = &device, &device
}

func (s *site) port(name string, number int) model.FabricPort {
	return model.FabricPort{Device: s.devices[name].GUID, Number: number}
}

func (s *site) connect(a string, aPort int, b string, bPort int) {
	s.links = append(s.links, &model.FabricLink{Ends: [2]model.FabricPort{s.port(a, aPort), s.port(b, bPort)}, Rate: "4xHDR", Gbps: 200})
}

func (s *site) plug(name string, port int, in bool) { s.unplugged[s.port(name, port)] = !in }

func (s *site) power(on bool, names ...string) {
	for _, name := range names {
		s.off[s.devices[name].GUID] = !on
	}
}

func (s *site) set(name string, port int, counter model.Counter, value uint64) {
	counts := s.reading.Ports[s.port(name, port)]
	counts.Values[counter], counts.Full[counter] = value, value == 65535
	s.reading.Ports[s.port(name, port)] = counts
}

func (s *site) node(name string, availability model.Availability, class model.ReasonClass) {
	at := slices.IndexFunc(s.scheduler.Nodes, func(n model.Node) bool { return n.Name == name })
	s.scheduler.Nodes[at] = model.Node{Name: name, Availability: availability, Class: class, Since: s.now}
}

func (s *site) survey() *model.FabricSurvey {
	linksOf := map[model.GUID][]*model.FabricLink{}
	for _, link := range s.links {
		if !slices.ContainsFunc(link.Ends[:], func(p model.FabricPort) bool { return s.unplugged[p] || s.off[p.Device] }) {
			for _, end := range link.Ends {
				linksOf[end.Device] = append(linksOf[end.Device], link)
			}
		}
	}
	survey := &model.FabricSurvey{At: s.now, Devices: []model.FabricDevice{*s.devices["n01"]}}
	reached := map[model.GUID]bool{s.devices["n01"].GUID: true}
	for i := 0; i < len(survey.Devices); i++ {
		for _, link := range linksOf[survey.Devices[i].GUID] {
			if link.Ends[0].Device == survey.Devices[i].GUID {
				survey.Links = append(survey.Links, *link)
			}
			for _, end := range link.Ends {
				if !reached[end.Device] {
					reached[end.Device], survey.Devices = true, append(survey.Devices, *s.byGUID[end.Device])
				}
			}
		}
	}
	return survey
}

func (s *site) poll() {
	s.now = s.now.Add(s.period)
	if s.restarts {
		saved, err := s.watch.MarshalBinary()
		s.watch = &Fabric{HostGrace: s.watch.HostGrace, Quiet: s.watch.Quiet, Ignore: s.watch.Ignore}
		if err != nil || s.watch.UnmarshalBinary(saved) != nil {
			s.t.Fatal("the state cannot be saved and loaded:", err)
		}
	}
	var signals []model.Signal
	if signals, s.blind = s.watch.Survey(s.survey(), s.scheduler); s.blind == "" {
		reading := s.reading
		reading.Ports = maps.Clone(reading.Ports)
		signals = append(signals, s.watch.Counters(&reading)...)
	}
	s.signals = append(s.signals, signals...)
}

// within polls for a while, and wants just those signals: "+KIND NAME on NODES",
// or "-KIND NAME" for a healing.
func (s *site) within(period time.Duration, want ...string) {
	s.t.Helper()
	s.signals = nil
	for end := s.now.Add(period); s.now.Before(end); {
		s.poll()
	}
	var got []string
	for _, signal := range s.signals {
		if signal.Healed {
			got = append(got, fmt.Sprintf("-%s %s", signal.Kind, signal.Name))
		} else {
			got = append(got, fmt.Sprintf("+%s %s on %s", signal.Kind, signal.Name, signal.Nodes))
		}
	}
	slices.Sort(got)
	slices.Sort(want)
	if diff := cmp.Diff(want, got); diff != "" {
		s.t.Fatalf("signals (-want +got):\n%s", diff)
	}
}

func (s *site) wantSummary(want string) {
	s.t.Helper()
	if got := s.signals[0].Summary; got != want {
		s.t.Errorf("summary = %q, want %q", got, want)
	}
}
