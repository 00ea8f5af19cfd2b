package query

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"time"

	"inquest/internal/reliability"
	"inquest/internal/store"
)

// Reliability is how often the system interrupted jobs, and how long its nodes were out of service.
type Reliability struct {
	Work
	BySize []SizeClass `json:"by_size"`
	// Availability is null if the nodes' states are not known.
	Availability *Availability `json:"availability"`
	Response     Response      `json:"response"`
	// Checkpoint is null if no job ran.
	Checkpoint *Checkpoint       `json:"checkpoint"`
	Coverage   []ClusterCoverage `json:"coverage"`
}

// SizeClass is the attempts that ran on MinNodes to MaxNodes nodes.
type SizeClass struct {
	MinNodes int `json:"min_nodes"`
	MaxNodes int `json:"max_nodes"`
	// MeanNodes is weighted by run time.
	MeanNodes     float64 `json:"mean_nodes"`
	Attempts      int     `json:"attempts"`
	RunHours      float64 `json:"run_hours"`
	Interruptions int     `json:"interruptions"`
	// MTBFHours is measured: the run time for each interruption. ProjectedHours is
	// what the rate of all sizes predicts for MeanNodes.
	MTBFHours      reliability.Estimate `json:"mtbf_hours"`
	ProjectedHours reliability.Estimate `json:"projected_mtbf_hours"`
}

// CheckpointedJob is a job's size, and how long it takes to write a checkpoint and to restart from one.
type CheckpointedJob struct {
	Nodes          int     `json:"nodes"`
	WriteSeconds   float64 `json:"write_seconds"`
	RestartSeconds float64 `json:"restart_seconds"`
}

// Basis is what a checkpoint interval's MTBF rests on.
type Basis string

// The bases.
const (
	BasisMeasured  Basis = "measured"  // on jobs of that size class
	BasisProjected Basis = "projected" // from the rate of all sizes
	BasisBound     Basis = "bound"     // too few interruptions: the MTBF, interval and efficiency are at least these
)

// Checkpoint is how often a job should save its work.
type Checkpoint struct {
	CheckpointedJob
	Basis           Basis   `json:"basis"`
	MTBFHours       float64 `json:"mtbf_hours"`
	IntervalSeconds float64 `json:"interval_seconds"`
	// Efficiency is the share of its wall time that would then do useful work.
	Efficiency float64 `json:"efficiency"`
}

type sizeSums struct {
	store.Usage
	interruptions int
}

type reliabilitySums struct {
	sizes        map[int]sizeSums
	availability Availability
	response     responseSums
	coverage     []ClusterCoverage
}

func (r *reliabilitySums) addGroup(g store.Group, u *store.Usage) {
	if g.Size == 0 {
		return
	}
	if r.sizes == nil {
		r.sizes = map[int]sizeSums{}
	}
	size := r.sizes[g.Size]
	if size.Add(*u); interrupted(g) {
		size.interruptions += u.Jobs
	}
	r.sizes[g.Size] = size
}

func (r *reliabilitySums) addCluster(facts *reportFacts, scope *Scope) {
	r.availability.add(facts.downtime, scope.Since, scope.Until)
	r.coverage = append(r.coverage, facts.coverage)
	for _, incident := range facts.incidents {
		r.response.add(incident, facts.downtime, scope)
	}
}

func (r *reliabilitySums) finish(work *Work, job CheckpointedJob) Reliability {
	result := Reliability{
		Work: *work, BySize: []SizeClass{}, Availability: r.availability.finished(), Response: r.response.finish(),
		Coverage: append([]ClusterCoverage{}, r.coverage...),
	}
	for _, most := range slices.Sorted(maps.Keys(r.sizes)) {
		size := r.sizes[most]
		hours, nodes := size.RunSeconds/secondsPerHour, size.WholeNodeSeconds/size.RunSeconds
		result.BySize = append(result.BySize, SizeClass{
			MinNodes: most/2 + 1, MaxNodes: most, MeanNodes: rounded(nodes), Attempts: size.Jobs, RunHours: rounded(hours), Interruptions: size.interruptions,
			MTBFHours: reliability.Rate(size.interruptions, hours).Inverse(1), ProjectedHours: work.projectedMTBF(nodes),
		})
	}
	result.Checkpoint = result.checkpointFor(job)
	return result
}

func (w *Work) projectedMTBF(nodes float64) reliability.Estimate {
	return w.Rate.Inverse(1000 * 24 / nodes)
}

func (r *Reliability) checkpointFor(job CheckpointedJob) *Checkpoint {
	const usualWrite, usualRestart = 5 * 60, 10 * 60
	if len(r.BySize) == 0 {
		return nil
	}
	c := &Checkpoint{Basis: BasisProjected, CheckpointedJob: CheckpointedJob{
		Nodes:        cmp.Or(job.Nodes, int(math.Round(r.BySize[len(r.BySize)-1].MeanNodes))),
		WriteSeconds: cmp.Or(job.WriteSeconds, usualWrite), RestartSeconds: cmp.Or(job.RestartSeconds, usualRestart),
	}}
	projected := r.projectedMTBF(float64(c.Nodes))
	if c.MTBFHours = *cmp.Or(projected.Value, projected.Low); projected.Value == nil {
		c.Basis = BasisBound
	}
	for _, size := range r.BySize {
		if size.MinNodes <= c.Nodes && c.Nodes <= size.MaxNodes && size.MTBFHours.Value != nil {
			c.Basis, c.MTBFHours = BasisMeasured, *size.MTBFHours.Value*size.MeanNodes/float64(c.Nodes)
		}
	}
	mtbf := c.MTBFHours * secondsPerHour
	interval := reliability.CheckpointInterval(c.WriteSeconds, mtbf)
	c.IntervalSeconds, c.Efficiency = math.Round(interval), reliability.Efficiency(c.WriteSeconds, c.RestartSeconds, interval, mtbf)
	return c
}

// ReliabilityOf returns the figures that a report on everyone's jobs gives by default.
func ReliabilityOf(ctx context.Context, cluster *store.Cluster, now time.Time) (Reliability, error) {
	var scope Scope
	if err := scope.fit(ctx, []*store.Cluster{cluster}, Period{}, now); err != nil {
		return Reliability{}, err
	}
	scope.oldest = scope.Since // the period before is not wanted
	sums := newReportSums(scope, ReportRequest{})
	facts, err := readReportFacts(ctx, cluster, &scope, sums.periods)
	if err != nil {
		return Reliability{}, err
	}
	sums.addCluster(facts)
	return sums.report(ReportRequest{Limit: 1}).Reliability, nil
}
