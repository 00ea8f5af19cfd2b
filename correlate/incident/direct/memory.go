package direct

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/gob"
	"errors"
	"fmt"
	"time"

	"inquest/internal/model"
)

// memory is what a Fabric keeps across restarts. It is stored by field name,
// and in ordered lists, so that the same fabric always gives the same bytes.
type memory struct {
	Devices      []*device
	Cables       []*cable
	Faults       []*fault
	BlindSince   time.Time
	Signalled    time.Time // the time of the last signal
	CountedAbout time.Time // roughly when the counters were last read

	device map[model.GUID]*device
	cable  map[model.FabricPort]*cable // by either end
	byHost map[string][]*cable
}

type device struct {
	model.FabricDevice
	Missing bool
	Label   string // a switch's unique name
	Level   int    // 0 for an adapter, 1 for a leaf

	cables []*cable
}

type cableState int

const (
	stateUp cableState = iota
	stateSlow
	stateDown
	stateHidden // both ends are out of sight
)

type cable struct {
	Ends  [2]end
	State cableState
	Since time.Time // when it was first seen in that state

	Rate, BestRate string
	BestGbps       int

	// Retrained says that it has come up since its counters were last read.
	Retrained bool
	// BootUntil is when its host, which may have rebooted, will have settled.
	BootUntil time.Time
	Events    []event
	Excess    *excess
}

type end struct {
	Port   model.FabricPort
	Counts model.PortCounts
	Known  bool // Counts has been read
	Absent bool // from the last reading, which may have passed over it
}

// cableKey is a cable's ends, the lesser first.
type cableKey [2]model.FabricPort

func keyOf(a, b model.FabricPort) cableKey {
	if comparePorts(a, b) > 0 {
		return cableKey{b, a}
	}
	return cableKey{a, b}
}

func comparePorts(a, b model.FabricPort) int {
	return cmp.Or(cmp.Compare(a.Device, b.Device), cmp.Compare(a.Number, b.Number))
}

func (c *cable) key() cableKey { return cableKey{c.Ends[0].Port, c.Ends[1].Port} }

func (c *cable) up() bool { return c.State == stateUp || c.State == stateSlow }

// index rebuilds the lookups after Devices or Cables changed.
func (m *memory) index() {
	m.device = make(map[model.GUID]*device, len(m.Devices))
	for _, d := range m.Devices {
		m.device[d.GUID], d.cables = d, d.cables[:0]
	}
	m.cable = make(map[model.FabricPort]*cable, 2*len(m.Cables))
	m.byHost = map[string][]*cable{}
	for _, c := range m.Cables {
		for i, d := range m.devicesOf(c) {
			m.cable[c.Ends[i].Port], d.cables = c, append(d.cables, c)
			if d.Host != "" {
				m.byHost[d.Host] = append(m.byHost[d.Host], c)
			}
		}
	}
}

func (m *memory) devicesOf(c *cable) [2]*device {
	return [2]*device{m.device[c.Ends[0].Port.Device], m.device[c.Ends[1].Port.Device]}
}

// peer returns the device at the other end of one of d's cables.
func (m *memory) peer(d *device, c *cable) *device {
	ends := m.devicesOf(c)
	if ends[0] == d {
		return ends[1]
	}
	return ends[0]
}

// adapterOf returns the adapter on a cable, or nil if it joins two switches.
func (m *memory) adapterOf(c *cable) *device {
	for _, d := range m.devicesOf(c) {
		if !d.Switch {
			return d
		}
	}
	return nil
}

// lookup returns the cable with exactly those ends, or nil.
func (m *memory) lookup(key cableKey) *cable {
	if c := m.cable[key[0]]; c != nil && c.key() == key {
		return c
	}
	return nil
}

// MarshalBinary implements encoding.BinaryMarshaler.
func (f *Fabric) MarshalBinary() ([]byte, error) {
	var packed bytes.Buffer
	zipper := gzip.NewWriter(&packed)
	if err := errors.Join(gob.NewEncoder(zipper).Encode(&f.memory), zipper.Close()); err != nil {
		return nil, fmt.Errorf("save the fabric's state: %w", err)
	}
	return packed.Bytes(), nil
}

// UnmarshalBinary implements encoding.BinaryUnmarshaler. After an error, no fabric is known.
func (f *Fabric) UnmarshalBinary(data []byte) error {
	f.memory, f.countedAt = memory{}, time.Time{}
	if len(data) == 0 {
		return nil
	}
	var saved memory
	unzipper, err := gzip.NewReader(bytes.NewReader(data))
	if err == nil {
		err = gob.NewDecoder(unzipper).Decode(&saved)
	}
	if err != nil {
		return fmt.Errorf("load the fabric's saved state: %w", err)
	}
	f.memory = saved
	f.index()
	return nil
}
