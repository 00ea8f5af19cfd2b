package web_test

import (
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"inquest/config"
	"inquest/daemon/web"
	"inquest/internal/model"
	"inquest/internal/store"
	"inquest/internal/store/storetest"
)

var headline = regexp.MustCompile(`headline tone-(\w+)">\s*<h1>([^<]*)`)

// quietWest gives west one job, and a source that has just answered.
func quietWest(t *testing.T) (*site, *store.Cluster) {
	s := newSite(t, config.Access{}, "")
	s.addTo("west", model.Facts{Attempts: []model.Attempt{storetest.Completed("west", 1, storetest.Noon)}})
	west := storetest.Cluster(t, s.service.Store, "west")
	putSource(t, west, model.SourceHealth{LastSuccess: s.service.Now()})
	return s, west
}

func putSource(t *testing.T, cluster *store.Cluster, health model.SourceHealth) {
	health.Cluster, health.Name, health.Backfilled = "west", "slurm-jobs", 1
	storetest.Must(t, cluster.Update(t.Context(), func(tx *store.Tx) error { return tx.PutSource(t.Context(), health) }))
}

func fire(t *testing.T, cluster *store.Cluster) {
	storetest.Must(t, store.Alerting{Cluster: cluster}.SavePlan(t.Context(), model.AlertPlan{Cursor: []byte("{}"), Records: []model.AlertRecord{{Meta: []byte("{}"), Alert: model.Alert{
		Key: "west/nodes/1", Cluster: "west", Status: model.AlertFiring, Labels: model.Labels{Kind: model.AlertNodes, Severity: model.AlertCritical},
		Title: "12 nodes are down", Summary: bobsWork, Advice: []model.Advice{{Text: "Look at them."}},
	}}}}))
}

func TestTheOverviewIsGreenOnlyWhenSomethingIsWatchedAndNothingIsWrong(t *testing.T) {
	noon := storetest.Noon
	for want, upset := range map[string]func(*site, *store.Cluster){
		"good No open incident": func(*site, *store.Cluster) {},
		"bad 12 nodes are down": func(_ *site, west *store.Cluster) { fire(t, west) },
		"bad Source slurm-jobs is not working (failing)": func(_ *site, west *store.Cluster) {
			putSource(t, west, model.SourceHealth{LastSuccess: noon, FailingSince: noon, Problem: bobsWork})
		},
		"warn Source slurm-jobs is not working (stale)": func(_ *site, west *store.Cluster) {
			putSource(t, west, model.SourceHealth{LastSuccess: noon.Add(20 * time.Minute)})
		},
		"warn Nothing is being polled": func(_ *site, west *store.Cluster) {
			storetest.Must(t, west.Update(t.Context(), func(tx *store.Tx) error { return tx.DeleteSource(t.Context(), "slurm-jobs") }))
		},
		"warn 1 node out of service for a fault": func(s *site, _ *store.Cluster) {
			s.addTo("west", model.Facts{NodeEvents: []model.NodeEvent{{Node: "w1", Start: noon, Availability: model.NodeDown, Class: model.ReasonNotResponding}}})
		},
	} {
		s, west := quietWest(t)
		upset(s, west)
		for _, user := range []string{"root", "alice"} {
			page := s.ask(s.as(user), "/?cluster=west", nil).Body.String()
			if got := headline.ReplaceAllString(headline.FindString(page), "$1 $2"); got != want || user == "alice" && strings.Contains(page, bobsWork) {
				t.Errorf("%s reads %q, want %q and nothing of bob's:\n%s", user, got, want, page)
			}
		}
	}
}

func TestAnAdminSilencesAnAlertOnItsPage(t *testing.T) {
	s, west := quietWest(t)
	fire(t, west)
	root, form := s.as("root"), url.Values{"cluster": {"west"}, "key": {"west/nodes/1"}, "for": {"4h"}, "comment": {script}}
	for _, answer := range []int{s.ask(s.as("alice"), "/alerts", nil).Code, s.ask(s.as("alice"), "/silences", form).Code} {
		if answer != http.StatusForbidden {
			t.Errorf("alice got %d", answer)
		}
	}
	s.ask(root, "/silences", form)
	s.expect(root, "/alerts", "12 nodes are down", "Look at them.", "key west/nodes/1", "Sep 3 16:30", "&lt;script&gt;")
	s.ask(root, "/silences/end", url.Values{"cluster": {"west"}, "id": {"1"}})
	s.expect(root, "/alerts", "No silence is in force")
}

func TestARunningJobIsNotDrawnAsASuccess(t *testing.T) {
	s := newSite(t, config.Access{}, "")
	running := storetest.Completed("east", 77, storetest.Noon)
	running.State, running.Ending, running.End, running.Nodes = "RUNNING", model.EndingUnfinished, time.Time{}, "n04"
	s.add(model.Facts{Live: &model.LiveJobs{At: s.service.Now(), Attempts: []model.Attempt{running}}})
	if page := s.expect(s.as("root"), "/incidents/east/1", `class="running" d="M`); strings.Contains(page, `class="ran" d="M`) {
		t.Errorf("it is drawn as one that succeeded:\n%s", page)
	}
}

func TestADismissedIncidentNoLongerReadsAsAFault(t *testing.T) {
	s := newSite(t, config.Access{}, "")
	root := s.as("root")
	s.expect(root, "/incidents/east/1", "What to do", "Copy as text")
	s.ask(root, "/incidents/east/1", url.Values{"action": {"dismiss"}})
	s.expect(root, "/incidents", "Dismissed: leaf1", "No fault")
	page := s.expect(root, "/incidents/east/1", "Dismissed: leaf1", "No fault")
	if found := regexp.MustCompile(`tone-bad|Suspect|suspect n|lost,|What to do|Victims|class="victim"`).FindString(page); found != "" {
		t.Errorf("it still says %q", found)
	}
}

func TestTheDaysThatAreTypedAreThoseThatAreListed(t *testing.T) {
	s := newSite(t, config.Access{}, "")
	s.serve(func(o *web.Options) { o.Zone = time.FixedZone("NZDT", 13*60*60) }) // where noon in UTC is on the next day
	s.expect(s.as("root"), "/jobs?since=2026-09-04&until=2026-09-04", "<b>5</b> failed", "before 2026-09-05 00:00:00 NZDT")
	s.expect(s.as("root"), "/jobs?since=2026-09-03&until=2026-09-03", "No job passes")
}

func TestASearchCoversEveryClusterAndSaysWhatItCovered(t *testing.T) {
	s := newSite(t, config.Access{}, "")
	root := s.as("root")
	_, box, _ := strings.Cut(s.ask(root, "/jobs/"+s.bobsID, nil).Body.String(), `role="search"`)
	if box, _, _ = strings.Cut(box, "</form>"); strings.Contains(box, "east") {
		t.Errorf("the box keeps the last page's cluster: %s", box)
	}
	for _, text := range []string{"4711", "incident+99"} {
		s.expect(root, "/search?q="+text, "cluster east (jobs that ended from 2026-09-03 to 2026-09-03) and cluster west", "retention")
	}
}

func TestAHistoryOpensOnAllOfItsDaysAndOffersNoChange(t *testing.T) {
	s := newSite(t, config.Access{}, "")
	s.add(model.Facts{Attempts: []model.Attempt{storetest.Failed("east", 99, storetest.Noon.AddDate(0, -3, 0))}})
	s.serve(func(o *web.Options) { o.History, o.Gate.ReadOnly = true, true })
	root := s.as("root")
	s.expect(root, "/", "Stored history", "<b>6</b> jobs ended")
	for target, page := range s.crawl(root, "/") {
		if strings.Contains(page, `method="post"`) {
			t.Errorf("%s has a form", target)
		}
	}
	if answer := s.ask(root, "/incidents/east/1", url.Values{"action": {"dismiss"}}); answer.Code != http.StatusForbidden || !strings.Contains(answer.Body.String(), "read-only") {
		t.Errorf("a change gave %d", answer.Code)
	}
}
