package incident

import (
	"maps"
	"math"
	"slices"

	"inquest/internal/model"
)

const (
	// siteMemory and habitMemory are about how many jobs the rates look back on.
	siteMemory  = 20_000
	habitMemory = 300
	// sitePrior is how many jobs the built-in rates are worth.
	sitePrior = 150
	// rarest bounds the surprise of any one failure.
	rarest = .002
	// luckiest is the least share of the site's rates that any user is credited with.
	luckiest = .5
	// fairShare is how many of one user's jobs an hour teach the common rates
	// in full, so that a huge array does not speak for everyone.
	fairShare = 10
	// hearing is how long a telling failure waits before it raises the common rates.
	// On a young site, a fault's first victim would otherwise make its next look usual.
	hearing = 5 * minute
	// mostUnheard keeps that wait from slowing what a busy site learns.
	mostUnheard = 4
	// maxNames bounds the tables of users and partitions; one that is full starts afresh.
	maxNames = 100_000
)

// size sorts jobs by how many nodes they have: larger ones fail in more ways.
type size uint8

const sizes = 4

func sizeOf(nodes int) size {
	switch {
	case nodes < 2:
		return 0
	case nodes < 8:
		return 1
	case nodes < 64:
		return 2
	default:
		return 3
	}
}

type siteRates struct {
	counts chances
	trials float64
}

// habits is how the jobs of one user or partition end, against what was expected of them.
type habits struct {
	seen, expected chances
	jobs           float64
}

// factor is how much more often than expected they end in some way. prior is how
// many such failures it takes to say so; their proneness to fail at all comes first.
func (h *habits) factor(o outcome, prior float64) float64 {
	var seen, expected float64
	for each := fabric; each < outcomes; each++ {
		seen, expected = seen+h.seen[each], expected+h.expected[each]
	}
	proneness := (seen + 2*prior) / (expected + 2*prior)
	return (h.seen.of(o) + prior*proneness) / (h.expected.of(o) + prior)
}

func (h *habits) learn(o outcome, expected *chances, weight float64) {
	for each := fabric; each < outcomes; each++ {
		h.expected[each] += weight * expected[each]
	}
	h.seen[o] += weight
	if h.jobs += weight; h.jobs > 2*habitMemory {
		h.jobs /= 2
		h.seen.halve()
		h.expected.halve()
	}
}

type user struct {
	habits
	recent streak
	busy   float64 // jobs in the last hour or so
	at     int64
	// nominations counts the failures in their present burst that made a part worth weighing.
	nominations uint
	heardAt     int64
}

type userID int32

// table numbers the names that it meets.
type table[T any] struct {
	byName map[string]int
	items  []T
}

func (t *table[T]) index(name string) int {
	i, known := t.byName[name]
	if !known {
		if len(t.items)%maxNames == 0 {
			t.byName, t.items = map[string]int{}, nil
		}
		i = len(t.items)
		t.byName[name], t.items = i, append(t.items, *new(T))
	}
	return i
}

func (t *table[T]) clone() table[T] { return table[T]{maps.Clone(t.byName), slices.Clone(t.items)} }

// baseline learns how jobs end when nothing is broken.
type baseline struct {
	site       [sizes]siteRates
	users      table[user]
	partitions table[habits]
	// series holds the streaks of the jobs that share a user and a name, by a hash of those.
	series            [1 << 14]streak
	ofUsers, ofSeries repeats
	// unheard are the telling failures within their hearing, oldest first.
	unheard []lesson
}

// lesson is what one job teaches the rates of the site and its partition.
type lesson struct {
	background
	outcome outcome
	weight  float64
	at      int64
}

// background is what the chances of a job depend on.
type background struct {
	user              userID
	partition, series int
	size              size
}

func newBaseline() baseline {
	b := baseline{ofUsers: newRepeats(), ofSeries: newRepeats()}
	for s, network := range [sizes]float64{.001, .003, .005, .012} {
		prior := chances{
			fabric: network, comm: 1.5 * network, crash: .02, hardware: .002, lost: .002, storage: .002,
			program: .03, silent: .015, blind: .01, stillborn: .015, refused: .02, stopped: .08,
		}
		for o := range prior {
			b.site[s].counts[o] = prior[o] * sitePrior
		}
		b.site[s].trials = sitePrior
	}
	return b
}

func (b *baseline) clone() baseline {
	clone := *b
	clone.users, clone.partitions = b.users.clone(), b.partitions.clone()
	clone.unheard = slices.Clone(b.unheard)
	return clone
}

func (b *baseline) backgroundOf(o *model.Observation, nodes int) background {
	series := uint32(2166136261) // FNV-1a
	for _, text := range [...]string{o.User, o.Name} {
		for i := range len(text) {
			series = (series ^ uint32(text[i])) * 16777619
		}
	}
	return background{
		user: userID(b.users.index(o.User)), partition: b.partitions.index(o.Partition),
		series: int(series>>8) % len(b.series), size: sizeOf(nodes),
	}
}

// usual is the chance that a job fails in some way by itself: its user's long-run
// rate, or that of their present streak if higher. habitual lies midway between the two.
func (b *baseline) usual(job background, o outcome) (usual, habitual float64) {
	user, site := &b.users.items[job.user], &b.site[job.size]
	// A user who keeps to one partition has its factor in theirs already, so the two do not multiply.
	factor := max(user.factor(o, 2), luckiest)
	if partition := b.partitions.items[job.partition].factor(o, 8); partition > 1 {
		factor = max(factor, min(factor, 1)*partition)
	}
	rate := site.counts.of(o) / site.trials
	if job.size > 1 {
		// Large jobs are few, so their rates are unsure; but they seldom fail less than small ones.
		smaller := &b.site[job.size-1]
		rate = max(rate, smaller.counts.of(o)/smaller.trials)
	}
	longRun := min(max(rate*factor, rarest), .98)
	usual = max(longRun, b.ofUsers.chance(user.recent, o), b.ofSeries.chance(b.series[job.series], o))
	return usual, math.Sqrt(usual * longRun)
}

// learn takes in a job that no fault explains. It returns the job's weight, and
// the chance that a job like it fails in a telling way.
func (b *baseline) learn(job background, o outcome, now int64) (weight, telling float64) {
	user := &b.users.items[job.user]
	user.busy = user.busy*math.Exp(float64(user.at-now)/hour) + 1
	user.at = now
	weight = min(1, fairShare/user.busy)

	expected, telling := b.site[job.size].rates()
	user.learn(o, &expected, 1)
	b.ofUsers.learn(&user.recent, o, weight)
	b.ofSeries.learn(&b.series[job.series], o, weight)
	if taught := (lesson{job, o, weight, now}); o.telling() {
		b.unheard = append(b.unheard, taught)
	} else {
		b.teach(taught)
	}
	for ; len(b.unheard) > mostUnheard || len(b.unheard) > 0 && now-b.unheard[0].at > hearing; b.unheard = b.unheard[1:] {
		b.teach(b.unheard[0])
	}
	return weight, weight * telling
}

func (b *baseline) teach(l lesson) {
	site := &b.site[l.size]
	if expected, _ := site.rates(); l.partition < len(b.partitions.items) { // the table may have started afresh
		b.partitions.items[l.partition].learn(l.outcome, &expected, l.weight)
	}
	site.counts[l.outcome] += l.weight
	if site.trials += l.weight; site.trials > 2*siteMemory {
		site.trials /= 2
		site.counts.halve()
	}
}

// rates returns the chance of each way of failing, and of any telling one.
func (s *siteRates) rates() (each chances, telling float64) {
	for o := fabric; o < outcomes; o++ {
		if each[o] = s.counts[o] / s.trials; o.telling() {
			telling += each[o]
		}
	}
	return each, telling
}

func (c *chances) halve() {
	for o := range c {
		c[o] /= 2
	}
}
