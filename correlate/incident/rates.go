package incident

// usual returns the site's rate of a family, and by how much the job's own groups exceed that.
func (all *groups) usual(f family) (rate, excess float64) {
	site := all[wholeSite]
	rate = max(smoothed(site.Endings[f], site.Trials), rarest)
	most := 0.0
	for kind, g := range all[:wholeSite] {
		if all.explains(groupKind(kind), f) {
			most = max(most, (float64(g.Endings[f])+priorTrials*rate)/(float64(g.Trials)+priorTrials))
		}
	}
	return rate, most / rate
}

// smoothed is a share that is one in a hundred before anything is known.
func smoothed(hits, trials float32) float64 { return float64(hits+1) / float64(trials+100) }

func (g *group) addEnding(f family, weight float32) {
	if g.Endings[f] = max(g.Endings[f]+weight, 0); f.exited() && f != unread {
		g.Endings[unread] = max(g.Endings[unread]+weight, 0)
	}
}

// learnRates adds to their partitions' usual rates the failures that no fault has claimed in
// time. Were they added at once, a fault would teach a small partition that its failures are usual.
func (d *Detector) learnRates() {
	for _, e := range d.since(d.Learnt + 1) {
		if d.Now-e.Failure.At < probation {
			break
		}
		if d.Learnt = e.Serial; e.Weight > 0 {
			d.Groups.edit(e.Failure.Partition, d.Now).addEnding(e.Failure.Family, float32(e.Weight)/100)
		}
	}
}

// unlearn takes a victim out of the usual rates, so that a fault does not excuse the next.
func (d *Detector) unlearn(e *entry) {
	x, weight := e.Failure, float32(e.Weight)/100
	if e.Weight = 0; weight == 0 {
		return
	}
	for _, k := range [...]key{x.Program, x.User, x.Account, x.Partition, siteKey} {
		if k != x.Partition || e.Serial <= d.Learnt {
			d.Groups.edit(k, d.Now).addEnding(x.Family, -weight)
		}
	}
	s := d.Symptoms.edit(x.symptom(), d.Now)
	s.Count = max(s.Count-weight, 0)
}
