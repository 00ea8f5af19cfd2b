package query_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"inquest/internal/model"
)

func TestAPostMortemSaysThatItsAccountsOtherJobsFailAlike(t *testing.T) {
	s := newSite(t)
	var facts model.Facts
	for i, user := range []string{"alice", "bob", "bob", "carol", "alice"} {
		a := failed(int64(i+1), user, fmt.Sprint("n", i), noon.Add(-time.Duration(i)*time.Hour))
		if s.printed[a.Job] = fmt.Sprintf("ERROR: cannot load /home/%s/env/lib%d", user, i); user != "carol" {
			a.Account = "shared"
		}
		facts.Attempts = append(facts.Attempts, a)
	}
	s.printed["5"] = "ERROR: something else"
	s.add(facts)
	for job, want := range map[int]string{0: "2 other jobs of this account failed in the same way", 3: "", 4: ""} {
		p, err := s.PostMortem(s.as("root"), facts.Attempts[job].ID)
		must(t, err)
		got := p.Verdict.Evidence[len(p.Verdict.Evidence)-1].Text
		if strings.Contains(got, "same way") != (want != "") || !strings.HasPrefix(got, want) || strings.Contains(got, "bob") {
			t.Errorf("job %d: %q, want %q", job+1, got, want)
		}
	}
}
