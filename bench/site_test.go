//go:build bench

package bench

import (
	"bufio"
	"fmt"
	"io"
	"iter"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"inquest/collectors/lsf/lsftest"
	"inquest/e2e/rig"
)

// largeSite stands in for an LSF cluster of siteNodes, since no real scheduler of that size runs on one host.
type largeSite struct {
	*lsftest.Site
	b *testing.B
}

const (
	siteName = "large"
	// poll is the daemon's default.
	poll = 10 * time.Second
)

func newLargeSite(b *testing.B) *largeSite {
	s := &largeSite{lsftest.New(b, siteName), b}
	s.Answer("bjobs", "-u", `{"COMMAND": "bjobs", "JOBS": 0, "RECORDS": []}`)
	s.Answer("bjobs", "-X", `{"COMMAND": "bjobs", "JOBS": 0, "RECORDS": []}`)
	s.loseNodes(0)
	return s
}

// loseNodes makes the first few nodes unavailable.
func (s *largeSite) loseNodes(lost int) {
	var hosts []string
	for i := range siteNodes {
		status := "ok"
		if i < lost {
			status = "unavail"
		}
		hosts = append(hosts, nodeName(i), status)
	}
	s.Answer("bhosts", "-w", lsftest.Hosts(hosts...))
}

// serve starts a daemon with the default settings but for some lines of config, and waits until it is ready.
func (s *largeSite) serve(config string, args ...string) *rig.Daemon {
	if !strings.Contains(config, "access:") {
		config += "\naccess: {rate_limit: 0}"
	}
	config = fmt.Sprintf("slurm: {enabled: false}\nlsf: {env_dir: %q}\n%s\n", s.EnvDir, config)
	if !slices.Contains(args, "--db") {
		args = append(args, "--db", newStore(s.b))
	}
	daemon := rig.Host(s.b).Serve(append(args, "--poll", poll.String(), "--config", rig.WriteFile(s.b, "inquest.yaml", config))...)
	daemon.AwaitReady()
	return daemon
}

// load imports jobs through a pipe, since ten million would fill gigabytes.
func (s *largeSite) load(db string, jobs iter.Seq[job]) {
	reader, writer := io.Pipe()
	go func() {
		out := bufio.NewWriterSize(writer, 1<<20)
		for j := range jobs {
			record := j.inLSF().Record()
			if j.rare {
				record = strings.NewReplacer(`"normal"`, `"rare"`, `"default"`, `"rare"`, fmt.Sprintf(`"train-%d"`, j.name), `"rare"`).Replace(record)
			}
			_, _ = out.WriteString(record) // Flush reports the error
		}
		writer.CloseWithError(out.Flush())
	}()
	cmd := rig.Host(s.b).Command(s.b.Context(), rig.Binary(s.b), "import", "--db", db, "--cluster", siteName, "-")
	cmd.Stdin = reader
	if output, err := cmd.CombinedOutput(); err != nil {
		s.b.Fatalf("%v\n%s", err, output)
	}
}

// fetch times one request, which must succeed.
func fetch(daemon *rig.Daemon, path string) (time.Duration, error) {
	began := time.Now()
	status, body, err := daemon.Get(path)
	if err == nil && status != http.StatusOK {
		err = fmt.Errorf("%s: %d %.200s", path, status, body)
	}
	return time.Since(began), err
}

// sum adds up the series of a scrape that begin with some text.
func sum(b *testing.B, daemon *rig.Daemon, series string) (total float64) {
	_, page, err := daemon.Get("/metrics")
	if err != nil {
		b.Fatal(err)
	}
	for line := range strings.Lines(page) {
		var value float64
		if _, err := fmt.Sscan(line[strings.LastIndexByte(line, ' ')+1:], &value); err == nil && strings.HasPrefix(line, series) {
			total += value
		}
	}
	return total
}
