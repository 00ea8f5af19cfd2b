package incident

import "slices"

// worthWeighing is the running score at which a part is weighed in full.
const worthWeighing = 8

// scores holds a number for each profile of a list.
type scores [mostProfiles]float32

// screen is a part's running score for each of its profiles: the evidence since
// the likeliest onset, which is never below zero (a CUSUM). It takes no account
// of rivals or of who the users are, and so only ever nominates.
type screen struct {
	scores scores
	warm   bool // some score is above zero
}

// add moves the scores, and reports whether the job raised one to where the part is worth weighing.
func (s *screen) add(step *scores) (nominated bool) {
	s.warm = false
	for i := range s.scores {
		// The ceiling lets a part that was weighed and found wanting cool down.
		s.scores[i] = min(max(0, s.scores[i]+step[i]), opens+2)
		s.warm = s.warm || s.scores[i] > 0
		nominated = nominated || step[i] > 0 && s.scores[i] >= worthWeighing
	}
	return nominated
}

// take is add, but spares a cold part the work for a job that survived.
func (s *screen) take(r *run, step *scores) bool {
	return (s.warm || r.failure != nil) && s.add(step)
}

// evidence returns what a job says for each of some profiles.
func (r *run) evidence(profiles []*profile, blame float64) (step scores) {
	for i, p := range profiles {
		switch {
		case p.network && !r.trial.networked():
		case r.failure == nil:
			step[i] = float32(spared(p.kills))
		default:
			step[i] = float32(min(p.evidence(r.failure, blame, r.failure.usual), witnessLimit))
		}
	}
	return step
}

// nominees are the parts that one failure made worth weighing.
type nominees struct {
	nodes      []nodeID
	switches   []switchID
	tiles      []span
	everywhere bool
}

func (n *nominees) any() bool { return n.everywhere || len(n.nodes)+len(n.switches)+len(n.tiles) > 0 }

// screen scores every part that a job ran on.
func (d *Detector) screen(r *run) nominees {
	found := nominees{nodes: d.screenNodes(r)}
	if r.failure != nil && r.failure.pinned {
		return found
	}
	step := r.evidence(serviceProfiles, 1)
	found.everywhere = d.everywhere.take(r, &step)
	if !r.trial.networked() {
		return found
	}
	step = r.evidence(switchProfiles, 1)
	for _, id := range r.crossed {
		if d.cluster.switches[id].take(r, &step) {
			found.switches = append(found.switches, id)
		}
	}
	for _, id := range r.nodes {
		if place, placed := d.line.place(id); placed && !d.cluster.charted(id) {
			found.tiles = d.line.screen(r, place, &step, found.tiles)
		}
	}
	return found
}

func (d *Detector) screenNodes(r *run) (found []nodeID) {
	var pointsAt []nodeID
	var accused, others scores
	if r.failure == nil || len(r.failure.pointsAt) == 0 {
		others = r.evidence(nodeProfiles, 1)
	} else {
		pointsAt = r.failure.pointsAt
		accused = r.evidence(nodeProfiles, r.failure.blame(pointsAt[:1]))
		others = r.evidence(nodeProfiles, r.failure.blame([]nodeID{vacant}))
	}
	for _, id := range r.nodes {
		step := &others
		if slices.Contains(pointsAt, id) {
			step = &accused
		}
		if d.cluster.nodes[id].take(r, step) {
			found = append(found, id)
		}
	}
	return found
}

func (l *line) screen(r *run, place int, step *scores, found []span) []span {
	for i, s := range shapes {
		for _, index := range s.tilesAt(place) {
			t := &l.tiles[i][index]
			if t.tried == r.trial.serial() {
				continue
			}
			t.tried = r.trial.serial()
			if t.take(r, step) {
				found = append(found, s.span(index))
			}
		}
	}
	return found
}
