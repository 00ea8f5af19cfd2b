package alerts

import (
	"testing"
	"time"

	"inquest/internal/golden"
	"inquest/internal/model"
)

func TestAFailingSourceIsReportedAndResolvesNothingElse(t *testing.T) {
	s := newSite(t, "")
	s.drain("n1", "fan")
	s.sources = []model.SourceHealth{{Name: "slurm-nodes", FailingSince: s.now, Problem: "scontrol: no answer"}}
	s.wait(50 * time.Second)
	s.expect("all #1 [warning] lab: n1 is drained: fan")
	s.wait(10 * time.Second)
	s.expect("all #2 [warning] lab: Source slurm-nodes is failing")
	s.wait(time.Hour)
	s.expect("all #2 [critical, update] lab: Source slurm-nodes is failing")
	s.sources[0] = model.SourceHealth{Name: "slurm-nodes"}
	s.wait(passInterval)
	s.expect("all #2 [resolved] lab: Source slurm-nodes is failing")
}

func TestASurgeOfUnreadableRowsIsReportedAtOnce(t *testing.T) {
	s := newSite(t, "")
	s.sources = []model.SourceHealth{{Name: "lsf-jobs", SurgeSince: s.now, LastSkip: "lsb.acct:7: too few fields"}}
	s.wait(0)
	s.expect("all #1 [warning] lab: Source lsf-jobs has missing or unreadable records")
	if got := s.last().Evidence[0].Text; got != "lsb.acct:7: too few fields" {
		t.Errorf("the evidence is %q", got)
	}
}

func TestADigestComesOnScheduleAndOnceAfterAGap(t *testing.T) {
	s := newSite(t, `digest: "CRON_TZ=UTC 0 8 * * *"`)
	s.digest = model.Digest{
		Attempts: 1200,
		Failures: []model.DigestLine{
			{Cause: model.CauseAppError, Blame: model.BlameUser, Cost: model.Cost{Jobs: 40, NodeHoursLost: 12}},
			{Cause: model.CauseFabric, Blame: model.BlameSystem, Cost: model.Cost{Jobs: 9, NodeHoursLost: 300}},
		},
		Incidents: []model.Incident{{ID: 3, Kind: model.IncidentLink, Name: "n4 port 1", Status: model.IncidentResolved, JobCount: 9, NodeHoursLost: 300}},
	}
	const digest = "[info] lab: Digest: 49 of 1,200 jobs failed, 1 incident"
	s.wait(18*time.Hour - time.Minute)
	s.expect()
	s.wait(time.Minute)
	s.expect("all #1 " + digest)
	golden.Check(t, "digest.txt", Body(s.last(), time.UTC))

	from := s.now
	s.now = s.now.Add(100 * time.Hour)
	s.restart()
	s.wait(time.Hour)
	s.expect("all #2 " + digest)
	if got := s.last().Since; !got.Equal(from) {
		t.Errorf("it begins at %v, not %v", got, from)
	}
}
