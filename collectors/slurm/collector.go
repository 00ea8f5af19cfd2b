// Package slurm watches a live Slurm through its commands: sacct for jobs,
// sacctmgr for node events, and scontrol and squeue for what only the
// controller knows.
package slurm

import (
	"bufio"
	"context"
	"crypto/rand"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"inquest/collectors/slurm/ctldlog"
	"inquest/config"
	"inquest/internal/capacity"
	"inquest/internal/command"
	"inquest/internal/model"
)

// Collector is one Slurm cluster. It is safe for concurrent use.
type Collector struct {
	// IsMaintenance, if set before the first use, knows the site's drain reasons for planned work.
	IsMaintenance func(reason string) bool

	settings config.Slurm
	runner   command.Runner
	uid      int
	tables   Tables // nil if there is no direct way

	waiting queueState

	mu       sync.Mutex
	features *sacctFeatures // nil until probed, and again after a failure
	capacity capacity.CPUs
	// askedCapacity says that the nodes were listed, or that it was tried.
	askedCapacity bool
}

// New returns a Collector that calls Slurm through runner.
func New(settings config.Slurm, runner command.Runner) *Collector {
	return &Collector{settings: settings, runner: runner, uid: os.Getuid(), capacity: capacity.CPUs{}}
}

// Found reports whether this host has Slurm's commands.
func Found(settings config.Slurm) bool {
	_, err := exec.LookPath(filepath.Join(settings.BinDir, "sacct"))
	return err == nil
}

// Sources returns what the daemon polls. Each needs only one of Slurm's daemons.
func (c *Collector) Sources(cluster string) (sources []model.Source) {
	if c.hasCommands() {
		sources = append(sources, &controllerSource{collector: c, cluster: cluster})
	}
	if c.hasAccounting() {
		sources = append(sources, &eventSource{collector: c}, &jobSource{collector: c, cluster: cluster})
	}
	if c.settings.ControllerLog != "" {
		sources = append(sources, c.logSource(cluster))
	}
	return sources
}

// hasCommands is false on a host that sees only the database or the controller's log.
func (c *Collector) hasCommands() bool {
	return c.tables == nil && c.settings.ControllerLog == "" || Found(c.settings)
}

func (c *Collector) hasAccounting() bool {
	return c.settings.ControllerLog == "" || c.settings.Accounting && (c.tables != nil || c.hasCommands())
}

func (c *Collector) logSource(cluster string) *ctldlog.Source {
	return &ctldlog.Source{
		Cluster: cluster, Path: c.settings.ControllerLog, Zone: c.settings.LogZone(),
		Attempts: !c.hasAccounting(), OpenEvents: !c.hasCommands(),
	}
}

// run calls one of Slurm's commands, whatever the caller's environment says about formats and filters.
func (c *Collector) run(ctx context.Context, program string, args []string, read func(io.Reader) error) error {
	call := command.Call{
		Program: filepath.Join(c.settings.BinDir, program),
		Args:    args,
		Env:     []string{"TZ=UTC", "SLURM_TIME_FORMAT=%s", "SLURM_BITSTR_LEN=0", "LC_ALL=C"},
		Unset:   overridingVariables(os.Environ()),
		Timeout: c.settings.Timeout.Std(),
	}
	if c.settings.Conf != "" {
		call.Env = append(call.Env, "SLURM_CONF="+c.settings.Conf)
	}
	answered := false
	stderr, err := c.runner.Run(ctx, call, func(text io.Reader) error {
		buffered := bufio.NewReader(text)
		_, err := buffered.Peek(1)
		answered = err == nil
		return read(buffered)
	})
	// Before 23.11.4, a query that failed can print nothing and exit with 0.
	if failure := reportedFailure(stderr); err == nil && !answered && failure != "" {
		return &command.ExitError{Program: program, Stderr: failure}
	}
	return err
}

// output is run for a command that prints little.
func (c *Collector) output(ctx context.Context, program string, args ...string) (string, error) {
	var text strings.Builder
	err := c.run(ctx, program, args, func(r io.Reader) error {
		_, err := io.Copy(&text, r)
		return err
	})
	return text.String(), err
}

func overridingVariables(environment []string) (names []string) {
	for _, setting := range environment {
		name, _, _ := strings.Cut(setting, "=")
		switch family, _, _ := strings.Cut(name, "_"); {
		case family == "SACCT", family == "SACCTMGR", family == "SCONTROL", family == "SQUEUE", family == "SSTAT",
			name == "SLURM_CLUSTERS", name == "SLURM_TOPO_LEN", name == "SLURM_JSON", name == "SLURM_YAML":
			names = append(names, name)
		}
	}
	return names
}

var (
	errorLine = regexp.MustCompile(`(?i)error:|error with request|problem with query`)
	// These come with good answers too: remarks on slurm.conf, and a switch to the backup slurmdbd.
	harmlessError = regexp.MustCompile(`(?i)\.conf|ignor|deprecated|obsolete|defunct|no longer|pars(e|ing)|failed to open persistent connection`)
)

// reportedFailure returns the line of stderr, if any, that says that an empty answer is not to be believed.
func reportedFailure(stderr string) string {
	for line := range strings.Lines(stderr) {
		if errorLine.MatchString(line) && !harmlessError.MatchString(line) {
			return line
		}
	}
	return ""
}

// newDelimiter returns a separator of fields that no job's name can hold,
// since its owner cannot know it. It begins with no digit, as squeue requires.
func newDelimiter() string { return "@" + rand.Text()[:10] }

// epoch spells a time for Slurm's options, free of any zone.
func epoch(t time.Time) string { return "uts" + strconv.FormatInt(max(t.Unix(), 1), 10) }

// skipList gathers what one command printed that could not be read.
type skipList struct {
	command string
	items   []model.Skipped
}

func (s *skipList) add(line int64, cause error) {
	s.items = append(s.items, model.Skipped{File: s.command, Line: line, Reason: cause.Error()})
}

func (s *skipList) addRow(cause error) { s.add(0, cause) }

// setShares fills in the attempts' Share, from the sizes of the nodes.
func (c *Collector) setShares(ctx context.Context, attempts []model.Attempt) {
	c.mu.Lock()
	ask := !c.askedCapacity && len(attempts) > 0
	c.askedCapacity = c.askedCapacity || ask
	c.mu.Unlock()
	if ask {
		limited, cancel := context.WithTimeout(ctx, briefTimeout)
		defer cancel()
		_, _ = c.nodes(limited, "", &skipList{}) // without the controller, shares stay unknown
	}
	c.setKnownShares(attempts)
}

func (c *Collector) setKnownShares(attempts []model.Attempt) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for i := range attempts {
		attempts[i].Share = c.capacity.Share(&attempts[i])
	}
}

// briefTimeout bounds a question to the controller that we can do without. Left
// alone, scontrol tries for 9 seconds or more when the controller is down.
const briefTimeout = 5 * time.Second
