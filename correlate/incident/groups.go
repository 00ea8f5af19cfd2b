package incident

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"inquest/internal/model"
)

// groupKind is what the jobs of a group have in common, besides their nodes.
// Each is a rival explanation of their failures.
type groupKind uint8

const (
	byProgram groupKind = iota // the user, the job's name and its size
	byUser
	byAccount
	byName
	byPartition // and whether they have several nodes
	wholeSite
	groupKinds
)

// group is the record of jobs that may share a cause.
type group struct {
	// Trials and Endings count batches, not jobs, and fade with time.
	Trials  float32
	Endings [families]float32
	FadedAt int64
	// Jobs and Failed count every job.
	Jobs, Failed uint32
	// Members counts the users of an account or of the site, and the programs of a name.
	Members uint32
	// Controls counts the successes that began no earlier than the latest failure.
	Controls uint32
	// Submit is that of a program's latest batch.
	Submit   int64
	Episodes []episode // oldest first
}

// episode is a failure, or a series of like ones that kept to the same nodes.
type episode struct {
	Keys              [levels]key
	Last              serial
	Submit, Start, At int64
	Nodes             []nodeID // nil once one of the group's jobs has succeeded there
	// Run counts its failures since the last control.
	Run uint32
	// Began and Seen are the group's Controls at its first and its last failure.
	Began, Seen uint32
}

var siteKey = key(0).withNumber(int(wholeSite))

func groupKeys(o *model.Observation, size int) (keys [groupKinds]key) {
	for kind := range keys {
		keys[kind] = key(0).withNumber(kind)
	}
	keys[byProgram] = keys[byProgram].with(o.User).withName(o.Name).withNumber(bits.Len(uint(size)))
	keys[byUser] = keys[byUser].with(o.User)
	keys[byAccount] = keys[byAccount].with(cmp.Or(o.Account, o.User))
	keys[byName] = keys[byName].withName(o.Name)
	keys[byPartition] = keys[byPartition].with(o.Partition).withNumber(min(size, 2))
	return keys
}

// groups are those of one job.
type groups [groupKinds]*group

func (d *Detector) groupsOf(keys [groupKinds]key) (all groups) {
	for kind, k := range keys {
		g := d.Groups.edit(k, d.Now)
		if all[kind] = g; d.Now-g.FadedAt >= hour {
			by := fade(&g.FadedAt, d.Now)
			g.Trials *= by
			for f := range g.Endings {
				g.Endings[f] *= by
			}
		}
	}
	if all[byUser].Jobs == 0 {
		all[byAccount].Members++
		all[wholeSite].Members++
	}
	if all[byProgram].Jobs == 0 {
		all[byName].Members++
	}
	return all
}

// fade returns the factor by which counts have faded since a moment, and moves that moment up.
func fade(since *int64, now int64) float32 {
	by := math.Exp2(float64(*since-now) / halfLife)
	*since = now
	return float32(by)
}

// catchAll reports whether an account or a name is most of the site, and so says nothing.
func (all *groups) catchAll(kind groupKind) bool {
	const fewest = 8
	return 2*all[kind].Trials > all[wholeSite].Trials && (kind == byName || kind == byAccount && all[kind].Members >= fewest && 2*all[kind].Members > all[wholeSite].Members)
}

// explains reports whether a group is a rival explanation of a family. Strangers who
// chose the same job name share mistakes, but no fabric errors.
func (all *groups) explains(kind groupKind, f family) bool {
	return !all.catchAll(kind) && (kind != byName || f.ordinary())
}

func oneBatch(submit, other int64) bool {
	return submit != 0 && max(submit-other, other-submit) <= sameBatch
}

// succeed counts a job that did well, and reports whether it is the first of its batch.
func (all *groups) succeed(nodes []nodeID, submit, start int64) (newBatch bool) {
	newBatch = !oneBatch(submit, all[byProgram].Submit)
	all[byProgram].Submit = submit
	for _, g := range all {
		if g.Jobs++; newBatch {
			g.Trials++
			g.Endings[succeeded]++
		}
		last := len(g.Episodes) - 1
		if last >= 0 && start < g.Episodes[last].Start-sameBatch && start < g.Episodes[last].At {
			continue // whatever broke may have broken since it began
		}
		if g.Controls++; last >= 0 && shared(g.Episodes[last].Nodes, nodes) > 0 {
			g.Episodes = slices.Clone(g.Episodes)
			g.Episodes[last].Nodes = nil
		}
	}
	return newBatch
}

// again returns the chance that a failure continues what has lately ailed one of its
// groups, and the earlier failure that says so.
func (all *groups) again(x *failure, at level, explained func(serial) bool) (chance float64, earlier serial) {
	for kind, g := range all[:byPartition] {
		if !all.explains(groupKind(kind), x.Family) {
			continue
		}
		if c, e := g.again(x, at, groupKind(kind), explained); c > chance {
			chance, earlier = c, e
		}
	}
	return chance, earlier
}

// again returns the highest rate of such failures over the group's last few, its last few more, and so on.
func (g *group) again(x *failure, at level, kind groupKind, explained func(serial) bool) (chance float64, earlier serial) {
	ofProgram, independence := kind == byProgram, independence[kind]*math.Sqrt(float64(max(g.Members, 1)))
	var alike, failed float64
	for _, e := range slices.Backward(g.Episodes) {
		if failed += float64(e.Run); !e.matches(x, at) || explained(e.Last) {
			continue
		}
		doubt := independence * min(1+float64(x.At-e.At)/cools, coldest)
		if ofProgram && oneBatch(e.Submit, x.ID.Submit) {
			doubt = withinBatch
		}
		controls, least := float64(g.Controls-e.Began), 0.0
		alike += float64(e.Run)
		if earlier == 0 && shared(e.Nodes, x.Nodes) > 0 {
			// It fails only here. Each success elsewhere speaks against a bug, but only once.
			if g.Controls == e.Seen {
				controls = 0
			} else if alike, failed = 1, failed-float64(e.Run)+1; ofProgram && doubt < 2*independence {
				least = leastRepeat
			}
		}
		// A few failures among many successes are more likely chance than a habit.
		rate := alike / (failed + controls + doubt/alike) * math.Pow(alike/(alike+controls), 1/alike)
		chance, earlier = max(chance, least, rate), cmp.Or(earlier, e.Last)
	}
	return chance, earlier
}

func (e *episode) matches(x *failure, at level) bool {
	if e.Keys[at] == 0 || x.Keys[at] == 0 {
		at = byStatus
	}
	return e.Keys[at] == x.Keys[at]
}

// fail records a failure, and returns the program's previous such failure if that ran on other nodes.
func (all *groups) fail(x *failure, weight float32) (elsewhere serial) {
	all[byProgram].Submit = x.ID.Submit
	for kind, g := range all {
		if g.Jobs++; x.Family != slow && x.Family != stopped {
			g.Failed++
		}
		if g.Trials += weight; groupKind(kind) != byPartition {
			g.addEnding(x.Family, weight)
		}
		if groupKind(kind) >= byPartition || x.Family >= stopped {
			continue
		}
		next := episode{Keys: x.Keys, Last: x.Serial, Submit: x.ID.Submit, Start: x.Start, At: x.At, Nodes: x.Nodes, Run: 1, Began: g.Controls, Seen: g.Controls}
		episodes := append(make([]episode, 0, len(g.Episodes)+1), g.Episodes...)
		for i, e := range slices.Backward(episodes) {
			if !e.matches(x, bySymptom) {
				continue
			}
			if shared(e.Nodes, x.Nodes) > 0 {
				if next.Began, next.Start = e.Began, e.Start; e.Seen == g.Controls {
					next.Run += e.Run
				}
				episodes = slices.Delete(episodes, i, i+1)
			} else if groupKind(kind) == byProgram && e.Nodes != nil {
				elsewhere = e.Last
			}
			break
		}
		g.Episodes = latest(append(episodes, next), keptEpisodes)
	}
	return elsewhere
}
