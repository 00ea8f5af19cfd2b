package incident

import "math"

// screen is a part's running score at a low and a high kill rate. It is cheap and generous,
// and only says when the part is worth weighing.
type screen [2]float32

var screenSpared = screen{float32(math.Log1p(-screenRates[0])), float32(math.Log1p(-screenRates[1]))}

// screenStruck returns what a failure adds.
func screenStruck(innocent, pointing float64) (s screen) {
	for i, kills := range screenRates {
		ratio := pointing
		if innocent < repeat {
			ratio *= min(screenShare/innocent, 1/rarest)
		}
		s[i] = float32(struck(kills, innocent, ratio))
	}
	return s
}

// add reports whether the part is now worth weighing.
func (s *screen) add(more screen) bool {
	s[0], s[1] = max(s[0]+more[0], 0), max(s[1]+more[1], 0)
	return max(s[0], s[1]) >= suspect
}

// spare counts a success for its parts. It may decide between suspects, or end a fault.
func (d *Detector) spare(nodes []nodeID, start int64, program key) {
	var suspects []partID
	if id, awaited := d.Awaited[program]; awaited {
		delete(d.Awaited, program)
		suspects = append(suspects, id)
	}
	for _, e := range d.exposed {
		p := &d.Parts[e.part]
		for r := range e.reach {
			p.Spared[r]++
		}
		// A job on one node says nothing of its cable or its switch.
		if p.Tested = true; e.reach > anyJob || p.Class == nodePart && !p.Networked {
			if p.Screen.add(screenSpared) {
				suspects = append(suspects, e.part)
			}
		}
	}
	d.investigate(suspects)
	for _, f := range d.faultsOn(nodes) {
		d.countSuccess(f, nodes, start, program)
	}
}

// accuse marks a failure on its parts, and weighs those that stand out.
func (d *Detector) accuse(x *failure, owner *fault) {
	innocent := x.innocent()
	if innocent >= repeat && (x.Named == noNode || x.Habitual) {
		return
	}
	if owner != nil {
		innocent = max(innocent, owner.chanceOf(x))
	}
	var suspects []partID
	plain := screenStruck(innocent, 1)
	for _, e := range d.exposed {
		p := &d.Parts[e.part]
		unlike := p.Class != nodePart && networkFailure.shares[x.Family] < common
		if unlike && p.Class != leafPart {
			continue
		}
		if owner != nil {
			p.Fault = owner.Key
		}
		d.addMark(p, x, e.reach)
		more := plain
		if pointing := x.pointing(p.Nodes); pointing != 1 {
			more = screenStruck(innocent, pointing)
		} else if unlike {
			more = screenStruck(innocent, preempts)
		}
		if p.Screen.add(more) && (owner == nil || owner.Kind == service) {
			suspects = append(suspects, e.part)
		}
	}
	d.investigate(suspects)
	if owner != nil && d.lasts(owner) {
		d.reviewSometimes(owner)
	}
}

// addMark adds a failure to a part's record.
func (d *Detector) addMark(p *part, x *failure, r reach) {
	keep := mostMarks
	if f := d.fault(p.Fault); p.Screen[0] == 0 && (f == nil || f.ResolvedAt != 0) {
		keep = fewestMarks // older failures no longer count, and no fault may yet move here
	}
	if len(p.Marks) == 0 && !p.Tested {
		p.Screen = screen{fromTheFirst, fromTheFirst}
	}
	// Growing by less than append would saves tens of megabytes on a large site.
	if p.Marks = latest(p.Marks, keep); len(p.Marks) == cap(p.Marks) {
		p.Marks = append(make([]mark, 0, len(p.Marks)+4+len(p.Marks)/16), p.Marks...)
	}
	p.Marks = append(p.Marks, mark{Serial: x.Serial, Spared: p.Spared, Reach: r, First: !p.Tested})
	p.Networked = x.Family <= collective || p.Networked && p.Screen[0] > 0
}
