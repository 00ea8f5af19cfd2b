// Package lsf reads IBM Spectrum LSF: finished jobs from lsb.acct, hosts from
// lsb.events and bhosts, and running jobs from bjobs. The files suffice; the
// commands add to them where they are installed.
package lsf

import (
	"cmp"
	"context"
	"os/exec"
	"path/filepath"
	"regexp"
	"sync"
	"time"

	"inquest/config"
	"inquest/internal/command"
	"inquest/internal/follow"
	"inquest/internal/model"
)

const (
	accountingFile = "lsb.acct"
	eventsFile     = "lsb.events"
	// commandTimeout ends a command, which would wait for ever for an LSF that is down.
	commandTimeout = 30 * time.Second
)

// Collector is one LSF cluster.
type Collector struct {
	section config.LSF
	site    site
	runner  command.Runner
	now     func() time.Time
	zone    *time.Location // in which the commands print

	sizes   hostSizes
	waiting model.WaitingSet

	mutex sync.Mutex
	name  string // LSF's own for the cluster, once known
}

var _ model.Checker = (*Collector)(nil)

// New reads lsf.conf. Any problem is reported by the other methods.
func New(section config.LSF, runner command.Runner) *Collector {
	c := &Collector{section: section, site: discover(section), runner: runner, now: time.Now, zone: time.Local}
	c.name = cmp.Or(section.Cluster, only(c.site.clusters))
	if directory := filepath.Clean(section.LogDir); section.Cluster == "" && filepath.Base(directory) == "logdir" {
		c.name = filepath.Base(filepath.Dir(directory))
	}
	return c
}

var clusterLine = regexp.MustCompile(`My cluster name is (\S+)`)

// ClusterName returns LSF's name for the cluster. It asks lsid only if the
// directories do not tell, so that inquest starts while LSF is down.
func (c *Collector) ClusterName(ctx context.Context) (string, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.name == "" {
		text, _ := c.run(ctx, "lsid") // without it, the files' lack is the cause to mend
		match := clusterLine.FindStringSubmatch(text)
		if match == nil {
			return "", c.site.errNoClusterName()
		}
		c.name = match[1]
	}
	return c.name, nil
}

// Sources returns what is to be polled. Facts are filed under the given name.
func (c *Collector) Sources(cluster string) []model.Source {
	var sources []model.Source
	if c.has("bhosts") {
		sources = append(sources, hostSource{c})
	}
	sources = append(sources,
		&eventSource{logFollower: logFollower{collector: c, file: eventsFile}},
		&jobSource{logFollower: logFollower{collector: c, file: accountingFile}, cluster: cluster})
	if c.has("bjobs") {
		sources = append(sources, &liveSource{collector: c, cluster: cluster})
	}
	return sources
}

// Finder returns what asks about single jobs.
func (c *Collector) Finder(cluster string) model.JobFinder {
	return finder{collector: c, cluster: cluster}
}

// Dialect returns advice in the site's units.
func (c *Collector) Dialect() Dialect { return Dialect{policy: c.site.policy} }

// logPath returns where one of mbatchd's logs is.
func (c *Collector) logPath(ctx context.Context, file string) (string, error) {
	if c.section.LogDir != "" {
		return filepath.Join(c.section.LogDir, file), nil
	}
	if c.site.confErr != nil {
		return "", c.site.errNoClusterName()
	}
	name, err := c.ClusterName(ctx)
	return filepath.Join(c.site.shareDir(), name, "logdir", file), err
}

func (c *Collector) openLog(ctx context.Context, file string) (*follow.Log, error) {
	path, err := c.logPath(ctx, file)
	if err != nil {
		return nil, err
	}
	return &follow.Log{Path: path, Split: splitRecord}, nil
}

func (c *Collector) has(program string) bool {
	_, err := exec.LookPath(filepath.Join(c.site.binDir, program))
	return err == nil
}

func (c *Collector) run(ctx context.Context, program string, args ...string) (string, error) {
	text, _, err := command.Output(ctx, c.runner, c.call(program, args...))
	return text, err
}

func (c *Collector) call(program string, args ...string) command.Call {
	return command.Call{
		Program: filepath.Join(c.site.binDir, program), Args: args, Timeout: commandTimeout,
		Env:   []string{"LSF_ENVDIR=" + c.site.envDir, "LSB_NTRIES=1", "LSB_DISPLAY_YEAR=Y", "LC_ALL=C"},
		Unset: []string{"LSB_BHOSTS_FORMAT", "LSB_BJOBS_FORMAT", "LSB_BJOBS_PENDREASON_LEVEL"},
	}
}
