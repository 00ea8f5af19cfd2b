//go:build bench

package bench

import (
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"inquest/daemon/api"
	"inquest/daemon/client"
	"inquest/daemon/query"
	"inquest/e2e/rig"
	"inquest/internal/model"
)

const clients = 200

// BenchmarkClients has 200 clients ask without a pause, for four poll periods: as one
// user, who soon passes the rate, and as 200, whom no rate holds back.
func BenchmarkClients(b *testing.B) {
	site, db := newLargeSite(b), filepath.Join(rig.Dir(b), "inquest.db")
	site.load(db, history(scaled(100_000), time.Now()))
	daemon := site.serve("access: {anonymous: helpdesk}", "--db", db)
	awaitIdle(b, daemon)
	tokens := make([]string, clients)
	for i := range tokens {
		tokens[i] = rig.MustDecode[query.IssuedToken](b, daemon.Inquest("token", "create", fmt.Sprint("client", i), "--json"))[0].Secret
	}
	for _, users := range []int{1, clients} {
		b.Run(fmt.Sprint("users=", users), func(b *testing.B) { askWithoutPause(b, daemon, tokens[:users]) })
	}
}

func askWithoutPause(b *testing.B, daemon *rig.Daemon, tokens []string) {
	const periods = 4
	paths := []string{"/", "/api/v1/verdicts", "/api/v1/incidents", "/api/v1/nodes", fmt.Sprint("/api/v1/jobs/", firstJob)}
	all, until := make([]busyClient, clients), time.Now().Add(periods*poll)
	var group sync.WaitGroup
	for i := range all {
		group.Go(func() {
			c := &all[i]
			for n := i; time.Now().Before(until) && c.err == nil; n++ {
				c.ask(daemon.URL+paths[n%len(paths)], tokens[i%len(tokens)])
			}
		})
	}
	longest := longestPollInterval(b, daemon, until)
	group.Wait()

	var costs []time.Duration
	refused := 0
	for i := range all {
		if costs, refused = append(costs, all[i].costs...), refused+all[i].refused; all[i].err != nil {
			b.Fatal(all[i].err)
		}
	}
	slices.Sort(costs)
	b.ReportMetric(float64(len(costs))/(periods*poll).Seconds(), "answers/s")
	b.ReportMetric(float64(refused)/(periods*poll).Seconds(), "429s/s")
	b.ReportMetric(costs[len(costs)*99/100].Seconds(), "p99-s")
	b.ReportMetric(float64(longest)/float64(poll), "longest-interval/poll")
}

// busyClient keeps one connection open.
type busyClient struct {
	transport http.Transport
	costs     []time.Duration
	refused   int
	err       error
}

func (c *busyClient) ask(url, token string) {
	began := time.Now()
	r, _ := http.NewRequest(http.MethodGet, url, nil)
	r.Header.Set("Authorization", "Bearer "+token)
	response, err := c.transport.RoundTrip(r)
	if c.err = err; err != nil {
		return
	}
	defer response.Body.Close()
	switch _, c.err = io.Copy(io.Discard, response.Body); response.StatusCode {
	case http.StatusOK:
		c.costs = append(c.costs, time.Since(began))
	case http.StatusTooManyRequests:
		c.refused++
	default:
		c.err = fmt.Errorf("%s: %s", url, response.Status)
	}
}

// longestPollInterval watches the sources until a time, and returns the longest that one went between two
// finished polls. The store keeps those times to the second.
func longestPollInterval(b *testing.B, daemon *rig.Daemon, until time.Time) (longest time.Duration) {
	last := map[string]model.SourceHealth{}
	for ; time.Now().Before(until); time.Sleep(poll / 5) {
		clusters, err := client.All[query.ClusterStatus](b.Context(), client.OverSocket(daemon.Socket), api.Prefix+"/clusters", nil)
		if err != nil {
			b.Fatal(err)
		}
		for _, source := range clusters[0].Sources {
			if before, seen := last[source.Name]; seen {
				longest = max(longest, source.LastSuccess.Sub(before.LastSuccess), time.Since(source.LastSuccess)-time.Second)
			}
			last[source.Name] = source
		}
	}
	return longest
}
