package query_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"inquest/daemon/query"
	"inquest/internal/hostlist"
	"inquest/internal/model"
	"inquest/internal/store"
	"inquest/internal/store/storetest"
)

const day = 24 * time.Hour

// ran returns a job that ran well on some nodes, for some hours up to a moment.
func ran(job int64, nodes string, hours float64, end time.Time) model.Attempt {
	a := storetest.Completed("east", job, end)
	a.Start, a.Nodes, a.NodeCount = end.Add(-time.Duration(hours*float64(time.Hour))), nodes, len(hostlist.Names(nodes))
	a.Submit = a.Start
	return a
}

// lost is ran for a job whose first node died.
func lost(job int64, nodes string, hours float64, end time.Time) model.Attempt {
	a := ran(job, nodes, hours, end)
	a.State, a.Ending, a.Exit, a.FailedNode = "NODE_FAIL", model.EndingNodeLost, model.Exit{}, hostlist.Names(nodes)[0]
	return a
}

func out(node string, class model.ReasonClass, from time.Time, length time.Duration) model.NodeEvent {
	return model.NodeEvent{Node: node, Start: from, End: from.Add(length), Availability: model.NodeDown, Class: class, Reason: string(class)}
}

func (s *site) report(request query.ReportRequest) query.Report {
	s.t.Helper()
	request.Zone = time.UTC
	report, err := s.Report(s.as("root"), "", request)
	must(s.t, err)
	return report
}

func checkFigures(t *testing.T, figures map[string][2]float64) {
	t.Helper()
	for name, pair := range figures {
		if math.Abs(pair[0]-pair[1]) > 0.002*pair[1] {
			t.Errorf("%s is %v, not %v", name, pair[0], pair[1])
		}
	}
}

// tenDays has ten nodes. Each day one job runs 12 hours on four of them, in partition
// big, and one on a single node. Every other day the large one is lost.
func tenDays(t *testing.T) *site {
	s, begin := newSite(t), noon.Add(-10*day)
	facts := model.Facts{
		Attempts: []model.Attempt{ran(1, "n05", 0, begin), ran(2, "n05", 0, noon.Add(-time.Second))},
		Topology: &model.Topology{Switches: []model.Switch{{Name: "leaf", Nodes: "n[01-10]"}}},
		NodeEvents: []model.NodeEvent{
			out("n09", model.ReasonHealthCheck, begin.Add(-time.Hour), 11*time.Hour), // 10 hours are in the period
			out("n09", model.ReasonOther, begin.Add(5*time.Hour), 7*time.Hour),       // 2 more
			out("n10", model.ReasonMaintenance, begin.Add(day), 4*time.Hour),
			out("n10", model.ReasonPowerSaving, begin.Add(2*day), day),
			out("n08", model.ReasonRebooted, begin.Add(3*day+time.Hour), 13*time.Hour), // the first of them is in the window
		},
		Maintenance: []model.Maintenance{{Name: "all", Start: begin.Add(3 * day), End: begin.Add(3*day + 2*time.Hour)}},
	}
	for i := range int64(10) {
		end := begin.Add(time.Duration(i)*day + 18*time.Hour)
		large := ran(10+i, "n[01-04]", 12, end)
		if i%2 == 0 {
			large = lost(10+i, "n[01-04]", 12, end)
			large.FailedNode = fmt.Sprint("n0", 1+i/2%4)
		}
		large.Partition, large.Account, large.Billing = "big", fmt.Sprint("lab", i%4), 10
		facts.Attempts = append(facts.Attempts, large, ran(30+i, "n05", 12, end))
	}
	s.add(facts)
	return s
}

func TestReliabilityOfAHistoryWorkedOutByHand(t *testing.T) {
	s := tenDays(t)
	r := s.report(query.ReportRequest{Job: query.CheckpointedJob{WriteSeconds: 1728}}).Reliability
	if len(r.BySize) != 2 || r.BySize[0].MTBFHours.Value != nil || r.BySize[1].MinNodes != 3 || r.Checkpoint.Basis != query.BasisMeasured || r.Checkpoint.Nodes != 4 {
		t.Fatalf("sizes %+v, checkpoint %+v", r.BySize, r.Checkpoint)
	}
	other := s.report(query.ReportRequest{Job: query.CheckpointedJob{Nodes: 10}}).Reliability.Checkpoint
	big := s.report(query.ReportRequest{Partition: "big"})
	checkFigures(t, map[string][2]float64{
		"node-days": {r.NodeDays, 25}, "the rate": {*r.Rate.Value, 200}, "its low end": {*r.Rate.Low, 1.6235 / 0.025}, "its high end": {*r.Rate.High, 11.668 / 0.025},
		"the bound for one node": {*r.BySize[0].MTBFHours.Low, 120 / 2.9957}, "the MTBF of four": {*r.BySize[1].MTBFHours.Value, 24},
		"that projected": {*r.BySize[1].ProjectedHours.Value, 30}, "that projected for ten": {other.MTBFHours, 12},
		// A checkpoint takes a hundredth of twice the MTBF.
		"the interval":    {r.Checkpoint.IntervalSeconds, 17280*(1+0.1/3+0.01/9) - 1728},
		"unplanned hours": {r.Availability.UnplannedNodeHours, 12 + 12}, "planned hours": {r.Availability.PlannedNodeHours, 20 + 4},
		"availability": {r.Availability.Share, 1 - 48.0/2400}, "the jobs' coverage": {r.Coverage[0].Jobs, 0.333},
		"the partition's rate": {*big.Rate.Value, 250}, "its nodes": {float64(big.Reliability.Availability.Nodes), 4},
	})
	if few := s.report(query.ReportRequest{Account: "lab0"}).Reliability; few.Rate.Value != nil || few.Interruptions != 3 || few.Checkpoint.Basis != query.BasisBound {
		t.Errorf("three interruptions give %+v", few)
	}
}

func TestTheTrendAddsUpToTheReport(t *testing.T) {
	s := tenDays(t)
	r := s.report(query.ReportRequest{Period: query.Period{Since: noon.Add(-5 * day)}}) // from Saturday to Thursday
	weeks := r.Trend.Periods
	if len(weeks) != 2 || weeks[1].Since.Weekday() != time.Monday || r.Trend.Before == nil {
		t.Fatalf("%+v", r.Trend)
	}
	checkFigures(t, map[string][2]float64{
		"the weeks' jobs": {float64(weeks[0].Attempts + weeks[1].Attempts), float64(r.Attempts)}, "all jobs": {float64(r.Attempts), 11},
		"the second week's change": {weeks[1].Change.SystemShare, 2.0 / 9}, "failures before": {float64(r.Trend.Before.Failures), 3},
		"the fall since then": {-r.Trend.Change.FailureShare, 1.0 / 11}, "the partitions": {float64(len(r.ByPartition)), 2},
	})
}

func TestTheIntervalCoversAKnownRate(t *testing.T) {
	const perNodeDay = 0.05
	s, random := newSite(t), rand.New(rand.NewPCG(3, 4))
	var facts model.Facts
	for job := range int64(600) {
		size, end := 1<<random.IntN(5), noon.Add(-time.Duration(job)*time.Hour)
		first := 1 + 16*random.IntN(500)
		nodes, fault := fmt.Sprintf("n[%d-%d]", first, first+size-1), 24*random.ExpFloat64()/perNodeDay/float64(size)
		a := ran(job+1, nodes, 12, end)
		if fault < 12 {
			a = lost(job+1, nodes, fault, end)
		}
		facts.Attempts = append(facts.Attempts, a)
	}
	s.add(facts)
	r := s.report(query.ReportRequest{}).Reliability
	if *r.Rate.Low > 1000*perNodeDay || *r.Rate.High < 1000*perNodeDay || *r.Rate.High > 1.7**r.Rate.Low || r.Availability != nil {
		t.Errorf("the rate is %v to %v, and the availability %v", *r.Rate.Low, *r.Rate.High, r.Availability)
	}
	if mtbf, want := r.BySize[4].MTBFHours, 24/perNodeDay/16; *mtbf.Low > want || *mtbf.High < want {
		t.Errorf("16 nodes last %v to %v hours, not %v", *mtbf.Low, *mtbf.High, want)
	}
}

func TestAnOpenIncidentGivesOnlyABoundOnItsRepair(t *testing.T) {
	s := newSite(t)
	s.loseSwitch()
	s.add(model.Facts{Attempts: []model.Attempt{ran(9, "n08", 1, noon.Add(20*time.Minute-time.Second))}})
	r := s.report(query.ReportRequest{}).Reliability.Response
	if r.Detection.Incidents != 1 || r.Drain.Incidents != 1 || *r.Drain.MedianSeconds != 0 || r.Repair.Waiting != 1 || !r.Repair.MedianIsBound || *r.Repair.MedianSeconds != 1200 {
		t.Errorf("%+v", r)
	}
}

func TestAFailureIsTheSameEverywhere(t *testing.T) {
	s := newSite(t)
	cancelled, waiting, untimed := ran(2, "n01", 1, noon.Add(-time.Hour)), ran(3, "", 0, noon.Add(-90*time.Minute)), failed(4, "bob", "", noon)
	cancelled.Ending, waiting.Ending, waiting.Start, waiting.Job = model.EndingCancelled, model.EndingCancelled, time.Time{}, "3_[2-100%5]"
	untimed.Start, untimed.End = time.Time{}, time.Time{}
	s.add(model.Facts{Attempts: []model.Attempt{failed(1, "bob", "n01", noon.Add(-3*time.Hour)), cancelled, waiting, untimed, ran(5, "n01", 1, noon)}})
	r := s.report(query.ReportRequest{})
	if all := s.report(query.ReportRequest{Period: query.Period{All: true}}); r.Failures != 2 || r.Unstarted != 99 || r.Untimed != 1 || all.Failures != 3 {
		t.Errorf("%d failures, %d unstarted and %d untimed; %d failures in all", r.Failures, r.Unstarted, r.Untimed, all.Failures)
	}
	for _, since := range []time.Time{noon.Add(-4 * time.Hour), noon.Add(-100 * time.Minute)} { // whole hours, and a part of one
		want := s.report(query.ReportRequest{Period: query.Period{Since: since}}).Failures
		totals, err := s.Totals(s.as("root"), "", store.Filter{Since: since})
		must(t, err)
		digest, err := store.Alerting{Cluster: s.pipeline.Cluster()}.Digest(t.Context(), since, noon.Add(time.Minute))
		must(t, err)
		inDigest := 0
		for _, line := range digest.Failures {
			inDigest += line.Jobs
		}
		if inDigest != want || totals.Failures != want {
			t.Errorf("since %v the report has %d failures, the digest %d and the list %d", since, want, inDigest, totals.Failures)
		}
	}
}

func TestNoRefundIsPaidTwice(t *testing.T) {
	s := tenDays(t)
	lab0 := query.ReportRequest{Account: "lab0"}
	mark := func(request query.ReportRequest, paid bool) query.Refunds {
		marked, err := s.MarkRefunds(s.as("root"), "", request, paid, "ticket 7")
		must(t, err)
		return marked
	}
	if due := s.report(query.ReportRequest{Limit: 1}); len(due.Refunds) != 1 || due.Refundable.BillingHours != 5*120 || due.Refundable.ByAccount[1].NodeHoursLost != 2*48 {
		t.Fatalf("%+v", due.RefundLists)
	}
	if _, err := s.MarkRefunds(s.as("hank"), "", lab0, true, ""); refusedFor(err) != query.Forbidden {
		t.Errorf("the helpdesk marking refunds: %v", err)
	}
	paid := mark(lab0, true)
	if paid.PaidSum.BillingHours != 360 || paid.Paid[0].Paid.By != "root" || len(mark(lab0, true).Paid) != 0 {
		t.Errorf("%+v", paid)
	}
	for _, ruling := range []*query.Ruling{{Blame: model.BlameUser}, nil} {
		must(t, errOf(s.Overrule(s.as("root"), paid.Paid[0].ID, ruling)))
	}
	if rest := mark(query.ReportRequest{}, true); len(rest.Paid) != 2 {
		t.Errorf("after a verdict went back and forth, %d more were paid", len(rest.Paid))
	}
	if own, err := s.Refunds(s.as("alice"), "", lab0); err != nil || len(own.Paid) != 3 || own.Paid[0].Paid.Note != "" {
		t.Errorf("their owner sees %+v, %v", own, err)
	}
	if others, err := s.Refunds(s.as("bob"), "", lab0); err != nil || len(others.Paid) != 0 {
		t.Errorf("another user sees %+v, %v", others, err)
	}
	if undone := mark(lab0, false); len(undone.Refunds) != 3 || len(s.report(query.ReportRequest{}).Refunds) != 3 {
		t.Errorf("undone: %+v", undone)
	}
}
