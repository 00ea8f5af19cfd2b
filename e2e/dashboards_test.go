//go:build e2e

package e2e

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"inquest/daemon/metrics"
	"inquest/daemon/query"
	"inquest/e2e/rig"
)

// board is what the test needs of a dashboard's JSON.
type board struct {
	Annotations struct{ List []struct{ Name, Expr string } }
	Panels      []struct {
		Title, Type string
		Targets     []struct{ Expr string }
		FieldConfig struct {
			Defaults struct{ Links []struct{ URL string } }
		}
	}
}

func getJSON[T any](address string) (value T, err error) {
	response, err := http.Get(address)
	if err != nil {
		return value, err
	}
	defer response.Body.Close()
	err = json.NewDecoder(response.Body).Decode(&value)
	return value, err
}

// picked is what a viewer has chosen at the top of a dashboard.
type picked struct {
	cluster, partition, node string
	// to is the end of the time range, or zero for now.
	to     time.Time
	length time.Duration
}

// firstValue runs a panel's query as Grafana would, and fails on an empty result.
func firstValue(prometheus, expr string, p picked) (float64, error) {
	expr = strings.NewReplacer("$cluster", p.cluster, "$partition", cmp.Or(p.partition, ".*"), "$node", p.node,
		"$__rate_interval", "20m", "$__range", fmt.Sprint(p.length.Seconds(), "s")).Replace(expr)
	answer, err := getJSON[struct {
		Error string
		Data  struct {
			Result []struct{ Value [2]json.RawMessage }
		}
	}](fmt.Sprint(prometheus, "/api/v1/query?query=", url.QueryEscape(expr), "&time=", cmp.Or(p.to, time.Now()).Unix()))
	if err != nil || len(answer.Data.Result) == 0 {
		return 0, errors.Join(err, fmt.Errorf("%s gives nothing. %s", expr, answer.Error))
	}
	return strconv.ParseFloat(strings.Trim(string(answer.Data.Result[0].Value[1]), `"`), 64)
}

// readDashboards returns the queries by their panels' titles, and checks each link against the demo.
func readDashboards(t *testing.T, demo *rig.Demo) map[string]string {
	t.Helper()
	queries := map[string]string{"the rules' alert": `ALERTS{alertname="InquestIncidentOpen"}`}
	files, _ := filepath.Glob(rig.Path(t, "deploy/grafana/dashboards/*.json"))
	for _, file := range files {
		var b board
		if text, err := os.ReadFile(file); err != nil || json.Unmarshal(text, &b) != nil {
			t.Fatalf("%s cannot be read: %v", file, err)
		}
		queries[b.Annotations.List[0].Name] = b.Annotations.List[0].Expr
		for _, panel := range b.Panels {
			for i, target := range panel.Targets {
				queries[panel.Title+strings.Repeat("+", i)] = target.Expr
			}
			links := panel.FieldConfig.Defaults.Links
			if len(links) > 0 {
				checkLink(t, demo, links[0].URL)
			} else if panel.Type == "table" || panel.Type == "state-timeline" {
				t.Errorf("the rows of %q link nowhere", panel.Title)
			}
		}
	}
	return queries
}

func TestTheDashboardsOnARealPrometheus(t *testing.T) {
	t.Parallel()
	host, data := rig.Host(t), rig.Dir(t)
	demo, address, past := host.StartDemo(), host.FreeAddress(), recordPast(t, data)
	config := rig.WriteFile(t, "prometheus.yaml", fmt.Sprintf(`
global: {scrape_interval: 1s, evaluation_interval: 1s}
rule_files: [%q]
scrape_configs: [{job_name: inquest, static_configs: [{targets: [%q]}]}]
`, rig.Path(t, "deploy/prometheus/rules.yaml"), strings.TrimPrefix(demo.URL, "http://")))
	host.Spawn("prometheus", "--config.file="+config, "--storage.tsdb.path="+data, "--web.listen-address="+address)
	prometheus, queries := "http://"+address, readDashboards(t, demo)

	// The demo has only just begun to count, and has no node logs. The past has no daemon and no fabric.
	live := picked{cluster: "simulated", length: time.Hour}
	for title, expr := range queries {
		rig.Eventually(t, title, func() error {
			_, liveErr := firstValue(prometheus, expr, live)
			_, pastErr := firstValue(prometheus, expr, past.picked(4*time.Hour))
			if liveErr == nil || pastErr == nil {
				return nil
			}
			return errors.Join(liveErr, pastErr)
		})
	}
	past.checkRanges(t, func(title string, p picked) (float64, error) { return firstValue(prometheus, queries[title], p) })

	// The cluster runs on, so the two agree only between a scrape and the next job's end.
	rig.Eventually(t, "the gauges to agree with the API", func() error {
		since := metrics.RecentSince(time.Now()).UTC().Format(time.RFC3339)
		report, reportErr := getJSON[query.Report](demo.URL + "/api/v1/report?since=" + since)
		open, openErr := getJSON[query.Page[query.Incident]](demo.URL + "/api/v1/incidents?open=true")
		err := errors.Join(reportErr, openErr)
		for expr, want := range map[string]float64{
			queries["Open incidents"]: float64(len(open.Items)), "sum(inquest_recent_jobs)": float64(report.Attempts),
			"sum(inquest_recent_failures)": float64(report.Failures), `sum(inquest_recent_failures{blame="system"})`: float64(report.System.Failures),
			`sum(inquest_recent_lost_node_seconds{blame="system"}) / 3600`: report.System.NodeHoursLost,
			`sum(inquest_recent_lost_gpu_seconds{blame="system"}) / 3600`:  report.System.GPUHoursLost,
		} {
			if got, queryErr := firstValue(prometheus, expr, live); got <= 0 || got < want-0.5 || got > want+0.5 {
				err = errors.Join(err, queryErr, fmt.Errorf("%s gives %v, and the API %v", expr, got, want))
			}
		}
		return err
	})
}

var grafanaVariable = regexp.MustCompile(`\$\{(?:[\w.]*\.)?(\w+)[^}]*}`)

func checkLink(t *testing.T, demo *rig.Demo, link string) {
	t.Helper()
	values := map[string]string{
		"inquest": demo.URL, "cluster": "simulated", "incident": "1", "cause": "fabric", "blame": "system", "state": "FAILED", "kind": "node",
		"node": "nid001017", "switch": "leaf01", "partition": "standard",
		"__from": "2026-09-03T00:00:00.000Z", "__to": "2026-09-04T00:00:00.000Z",
	}
	link = grafanaVariable.ReplaceAllStringFunc(link, func(variable string) string { return values[grafanaVariable.FindStringSubmatch(variable)[1]] })
	response, err := http.Get(link)
	if err != nil || response.Body.Close() != nil || response.StatusCode != http.StatusOK {
		t.Errorf("%s gives %v, %v", link, response, err)
	}
}

func TestThePrometheusRulesPassTheirTests(t *testing.T) {
	t.Parallel()
	rig.Host(t).MustRun("promtool", "test", "rules", rig.Path(t, "deploy/prometheus/rules_test.yaml"))
}
