package incident_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"inquest/internal/model"
)

// churn has many users' jobs end all over the cluster, a share of them without a word of why.
func (s *site) churn(random *rand.Rand, jobs int, failing float64) {
	for range jobs {
		cause := model.CauseNone
		if random.Float64() < failing {
			cause = model.CauseUnknown
		}
		s.ends(fmt.Sprint("user", random.IntN(500)), fmt.Sprintf("n%02d", random.IntN(64)), cause).Symptom.OutputRead = false
	}
}

func TestASiteWhoseJobsOftenFailHasNoIncidentOnItsFirstDay(t *testing.T) {
	for seed := range uint64(5) {
		s := newSite(t)
		s.facts.Observations = nil
		s.churn(rand.New(rand.NewPCG(seed, 0)), 3000, .3)
		s.expect()
	}
}

func TestALastingRiseInFailuresBecomesTheUsual(t *testing.T) {
	s, random := newSite(t), rand.New(rand.NewPCG(1, 0))
	s.churn(random, 3000, .03)
	s.churn(random, 20_000, .3)
	for _, incident := range s.incidents() {
		if incident.Open() {
			t.Errorf("after two days, %s is still open with %d victims", incident.Name, len(incident.VerdictIDs))
		}
	}
}

func TestThreeUsersCutOffOnOneLeafSufficeOnANewSite(t *testing.T) {
	s := newSite(t)
	s.facts.Observations = nil
	s.cutOff("n[16-17]", "n[18-19]", "n[17-18]")
	s.expect("open switch leaf1: 3")
}

func TestASwitchIsFoundWhileAHugeArrayFails(t *testing.T) {
	s := newSite(t)
	array := func() {
		for task := range 3000 {
			s.ends("sweeper", fmt.Sprintf("n%02d", task%16), model.CauseUnknown)
			s.wait(-10 * time.Second)
		}
	}
	array()
	s.cutOff("n[16-17]", "n[20-23]", "n[26-27]", "n[28-29]")
	array()
	s.wait(time.Minute)
	s.expect("open switch leaf1: 4")
}
