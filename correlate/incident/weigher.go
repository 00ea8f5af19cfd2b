package incident

import (
	"math"
	"math/bits"
)

// manyParts is how many parts it takes before comparing their records pays.
const manyParts = 200

// weigher returns weigh for use on that many parts, while nothing else changes. The
// thousands of parts under a wide job mostly have the same record, which is weighed once.
func (d *Detector) weigher(parts int, t terms) func(partID) finding {
	if parts < manyParts {
		return func(id partID) finding { return d.weigh(id, t) }
	}
	known, naming := map[uint64]finding{}, map[serial]*failure{}
	return func(id partID) finding {
		p := &d.Parts[id]
		record := mix(0, uint64(p.Class))
		for _, m := range p.Marks {
			x, looked := naming[m.Serial]
			if !looked {
				if e := d.find(m.Serial); e != nil && e.Failure.Named != noNode {
					x = e.Failure
				}
				naming[m.Serial] = x
			}
			step := uint64(m.Reach) << 1
			if m.First {
				step++
			}
			for r := range m.Spared {
				step = step<<16 | uint64(p.Spared[r]-m.Spared[r])
			}
			if record = mix(mix(record, uint64(m.Serial)), step); x != nil {
				record = mix(record, math.Float64bits(x.pointing(p.Nodes)))
			}
		}
		found, weighed := known[record]
		if !weighed {
			found = d.weigh(id, t)
			known[record] = found
		}
		found.part = id
		return found
	}
}

// mix adds a value to a hash. Package maphash would take longer than all the rest.
func mix(hash, value uint64) uint64 {
	high, low := bits.Mul64(hash^0x9e3779b97f4a7c15, value^0xd6e8feb86659fd93)
	return high ^ low
}
