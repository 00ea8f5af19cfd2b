package web_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"html"
	"math"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"inquest/config"
	"inquest/daemon/api"
	"inquest/daemon/query"
	"inquest/internal/hostlist"
	"inquest/internal/model"
	"inquest/internal/store/storetest"
)

// largeSite adds to east 1,100 jobs that lost n08, and an array of 400 tasks of which half failed.
func largeSite(t *testing.T) *site {
	s := newSite(t, config.Access{}, "")
	var facts model.Facts
	for i := range 1500 {
		a := storetest.Failed("east", int64(100+i), storetest.Noon.Add(-time.Duration(i+20)*time.Minute))
		switch a.Start = a.End.Add(-time.Duration(7+i%50) * time.Minute); {
		case i < 1100:
			a.State, a.Ending, a.Nodes = "NODE_FAIL", model.EndingNodeLost, "n08"
		case i%2 == 0:
			a = storetest.Completed("east", int64(100+i), a.End)
		case i%8 == 1:
			a.State, a.Ending = "TIMEOUT", model.EndingTimeLimit
		}
		if i >= 1100 {
			a.Job, a.Family, a.Nodes = fmt.Sprint("50_", i), 50, fmt.Sprint("m", i)
		}
		facts.Attempts = append(facts.Attempts, a)
	}
	s.add(facts)
	return s
}

func get[T any](s *site, header http.Header, path string) (answer T) {
	s.t.Helper()
	response := s.ask(header, api.Prefix+path, nil)
	if err := json.Unmarshal(response.Body.Bytes(), &answer); err != nil || response.Code != http.StatusOK {
		s.t.Fatalf("%s: %d %s", path, response.Code, response.Body)
	}
	return answer
}

// figure matches each large figure of a page, and each cell of a column of numbers.
var figure = regexp.MustCompile(`(?:<b>|<td class="number[^"]*">)([\d,.]+|–|&lt;0.1)(?: jobs?)?</`)

// expectFigures compares the figures of a page, in order, with some numbers, to the digits that the page gives.
// If whole is set, the page must have no others.
func expectFigures(t *testing.T, target, page string, whole bool, want ...float64) {
	t.Helper()
	got := figure.FindAllStringSubmatch(page, -1)
	if len(got) < len(want) || whole && len(got) > len(want) {
		t.Fatalf("%s has %d figures, want %d:\n%s", target, len(got), len(want), page)
	}
	for i := range want {
		shown, _ := strconv.ParseFloat(strings.ReplaceAll(got[i][1], ",", ""), 64) // the others stand for 0
		tolerance := .501
		if strings.Contains(got[i][1], ".") {
			tolerance = .051
		}
		if math.Abs(shown-want[i]) > tolerance {
			t.Errorf("%s: figure %d is %s, and the API says %v", target, i, got[i][1], want[i])
		}
	}
}

func nodeCounts(verdicts []model.Verdict, limit int) (counts []float64) {
	for _, v := range verdicts[:min(len(verdicts), limit)] {
		counts = append(counts, float64(v.NodeCount))
	}
	return counts
}

func TestEveryFigureOnThePagesIsTheAPIs(t *testing.T) {
	s := largeSite(t)
	root := s.as("root")
	page := func(target string) string { return s.ask(root, target, nil).Body.String() }
	report := get[query.Report](s, root, "/report?since=7d")
	if report.System.Failures <= 1100 || report.WorstNodes[0].Failures != 1100 {
		t.Fatalf("the store is not as this test needs it: %+v, %+v", report.Figures, report.WorstNodes)
	}
	headline := []float64{float64(report.Attempts), float64(report.Failures), float64(report.System.Failures), report.System.NodeHoursLost}
	incidents := get[query.Page[query.Incident]](s, root, "/incidents").Items

	want := slices.Clone(headline)
	slices.SortFunc(report.ByCause, func(a, b query.ReportLine) int { return cmp.Or(b.Failures-a.Failures, cmp.Compare(a.Name, b.Name)) })
	for _, line := range report.ByCause {
		want = append(want, float64(line.Failures), float64(line.System.Failures), line.NodeHoursLost)
	}
	for _, line := range report.WorstNodes[:min(len(report.WorstNodes), 6)] {
		want = append(want, float64(line.Failures), line.NodeHoursLost)
	}
	for _, closed := range slices.DeleteFunc(slices.Clone(incidents), func(i query.Incident) bool { return i.Open() }) {
		want = append(want, float64(closed.JobCount))
	}
	overview := page("/")
	expectFigures(t, "/", overview, true, want...)
	expectFigures(t, "/report", page("/report?since=7d"), false, headline...)

	// Each bar of the chart, and each figure that is a link, leads to a list that is as long as it says.
	links := regexp.MustCompile(`href="/jobs\?([^"]+)"(?: tabindex="-1"><title>[^<]*?: |><b>)([\d,]+)(?: failure|</b> (?:job|fail|were))`).FindAllStringSubmatch(overview, -1)
	for _, link := range links {
		if totals := get[query.Totals](s, root, "/totals?"+html.UnescapeString(link[1])); strconv.Itoa(totals.Attempts) != strings.ReplaceAll(link[2], ",", "") {
			t.Errorf("%s leads to %+v", link[0], totals)
		}
	}
	if len(links) < 50 {
		t.Errorf("only %d links were compared", len(links))
	}

	for filter, loss := range map[string]query.Loss{"": report.Loss, "blame=system": report.System, "node=n08": report.WorstNodes[0].Loss} {
		totals, first := get[query.Totals](s, root, "/totals?"+filter), get[query.Page[model.Verdict]](s, root, "/verdicts?"+filter)
		want := []float64{float64(loss.Failures), loss.NodeHoursLost, float64(totals.SystemFailures), totals.SystemNodeHoursLost}
		expectFigures(t, "/jobs?"+filter, page("/jobs?"+filter), true, append(want, nodeCounts(first.Items, 50)...)...)
	}

	for _, i := range incidents {
		target, victims := fmt.Sprint("/incidents/east/", i.ID), get[query.Page[model.Verdict]](s, root, fmt.Sprint("/verdicts?incident=", i.ID))
		want := []float64{float64(i.JobCount), i.NodeHoursLost, float64(len(hostlist.Names(i.Nodes)))}
		expectFigures(t, target, page(target), true, append(want, nodeCounts(victims.Items, 50)...)...)
		if line := fmt.Sprintf("%d job", i.JobCount); !strings.Contains(strings.ReplaceAll(page("/incidents"), ",", ""), line) {
			t.Errorf("/incidents lacks %q", line)
		}
	}

	want = nil
	for _, node := range get[query.Page[query.NodeReport]](s, root, "/nodes?suspect=true").Items {
		want = append(want, float64(node.Record.Faults), float64(node.Record.Killed.Failures), node.Record.ExpectedKilled)
	}
	for _, node := range get[query.Page[query.NodeReport]](s, root, "/nodes").Items {
		want = append(want, float64(node.JobCount))
	}
	expectFigures(t, "/nodes", page("/nodes"), true, want...)
	if node := page("/nodes/east/n08"); !regexp.MustCompile(fmt.Sprintf(`1,100 jobs[^<]*%.0f node-hours`, report.WorstNodes[0].NodeHoursLost)).MatchString(node) {
		t.Errorf("n08's page does not give its cost, %+v:\n%.4000s", report.WorstNodes[0], node)
	}

	tasks := get[query.Page[model.Verdict]](s, root, "/jobs/50?limit=2000").Items
	want = nil
	for _, count := range model.Summarize(tasks).Causes {
		want = append(want, float64(count.Count))
	}
	expectFigures(t, "/jobs/50", page("/jobs/50"), true, append(want, nodeCounts(tasks, 100)...)...)

	// Every task of a cause can be reached.
	reached := 0
	for target := "/jobs/50?" + (url.Values{"cause": {"unknown"}}).Encode(); target != ""; {
		_, list, _ := strings.Cut(page(target), `id="attempts"`)
		reached, target = reached+strings.Count(list, "<b>Unknown</b>"), ""
		if next := regexp.MustCompile(`rel="next" href="([^"]+)"`).FindStringSubmatch(list); next != nil {
			target = html.UnescapeString(next[1])
		}
	}
	if reached != 150 {
		t.Errorf("%d of the 150 tasks of one cause were reached", reached)
	}
}
