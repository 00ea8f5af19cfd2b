package lsf

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"inquest/config"
)

// site is where an installation keeps things, and how it counts.
type site struct {
	envDir   string
	conf     settings
	confErr  error
	binDir   string // empty for PATH
	policy   limitPolicy
	clusters []string // as its directories name them
}

// settings is the content of lsf.conf or lsb.params.
type settings map[string]string

// readSettings reads NAME=value lines, as far as they need no shell.
func readSettings(path string) (settings, error) {
	text, err := os.ReadFile(path)
	values := settings{}
	for line := range strings.Lines(string(text)) {
		line, _, _ = strings.Cut(line, "#")
		name, value, found := strings.Cut(strings.TrimPrefix(strings.TrimSpace(line), "export "), "=")
		if found {
			values[strings.TrimSpace(name)] = os.Expand(strings.Trim(strings.TrimSpace(value), `"'`), func(name string) string {
				return cmp.Or(values[name], os.Getenv(name))
			})
		}
	}
	return values, err
}

func (s settings) isOn(name string) bool { return strings.HasPrefix(strings.ToUpper(s[name]), "Y") }

func envDirOf(section config.LSF) string {
	return cmp.Or(section.EnvDir, os.Getenv("LSF_ENVDIR"), "/etc")
}

// Found reports whether LSF is to be followed: the config says so, or there is an lsf.conf.
func Found(section config.LSF) bool {
	if section.Enabled != nil {
		return *section.Enabled
	}
	_, err := os.Stat(filepath.Join(envDirOf(section), "lsf.conf"))
	return err == nil || section.EnvDir != "" || section.LogDir != ""
}

func discover(section config.LSF) site {
	s := site{envDir: envDirOf(section)}
	s.conf, s.confErr = readSettings(filepath.Join(s.envDir, "lsf.conf"))
	if s.confErr == nil || section.UnitForLimits != "" {
		s.policy = policyFor(cmp.Or(section.UnitForLimits, s.conf["LSF_UNIT_FOR_LIMITS"]))
	}
	if s.confErr == nil {
		s.policy.readEnforcement(s.conf)
	}
	s.binDir = cmp.Or(section.BinDir, s.findBinDir())
	s.clusters = s.findClusters()
	if name := cmp.Or(section.Cluster, only(s.clusters)); name != "" {
		batch := cmp.Or(s.conf["LSB_CONFDIR"], filepath.Join(s.envDir, "lsbatch"))
		params, _ := readSettings(filepath.Join(batch, name, "configdir", "lsb.params")) // LSF needs none either
		s.policy.perTask = params.isOn("RESOURCE_RESERVE_PER_TASK") || params.isOn("RESOURCE_RESERVE_PER_SLOT")
	}
	return s
}

func (s *site) top() string { return cmp.Or(s.conf["LSF_TOP"], filepath.Dir(s.envDir)) }

func (s *site) shareDir() string {
	return cmp.Or(s.conf["LSB_SHAREDIR"], filepath.Join(s.top(), "work"))
}

// findBinDir looks where profile.lsf would, for a service that has not sourced it.
func (s *site) findBinDir() string {
	if _, err := exec.LookPath("bhosts"); err == nil {
		return ""
	}
	candidates := []string{os.Getenv("LSF_BINDIR"), s.conf["LSF_BINDIR"]}
	if s.confErr == nil {
		machine := map[string]string{"amd64": "x86_64", "arm64": "armv8"}[runtime.GOARCH]
		pattern := runtime.GOOS + "*" + cmp.Or(machine, runtime.GOARCH) + "*"
		installed, _ := filepath.Glob(filepath.Join(s.top(), cmp.Or(s.conf["LSF_VERSION"], "*"), pattern, "bin"))
		candidates = append(candidates, installed...)
	}
	for _, directory := range candidates {
		if _, err := exec.LookPath(filepath.Join(directory, "bhosts")); err == nil {
			return directory
		}
	}
	return ""
}

// findClusters names the clusters that have a log directory or, failing that, a file of hosts.
func (s *site) findClusters() []string {
	if s.confErr != nil {
		return nil
	}
	var names []string
	logs, _ := filepath.Glob(filepath.Join(s.shareDir(), "*", "logdir"))
	for _, directory := range logs {
		names = append(names, filepath.Base(filepath.Dir(directory)))
	}
	if len(names) > 0 {
		return names
	}
	files, _ := filepath.Glob(filepath.Join(cmp.Or(s.conf["LSF_CONFDIR"], s.envDir), "lsf.cluster.*"))
	for _, file := range files {
		names = append(names, strings.TrimPrefix(filepath.Base(file), "lsf.cluster."))
	}
	return names
}

// errNoClusterName explains why the cluster's name could not be told from its files.
func (s *site) errNoClusterName() error {
	switch {
	case s.confErr != nil:
		return fmt.Errorf("%w; set LSF_ENVDIR, or lsf.env_dir", s.confErr)
	case len(s.clusters) == 0:
		return fmt.Errorf("%s holds no CLUSTER/logdir; set lsf.cluster and lsf.log_dir", s.shareDir())
	default:
		return fmt.Errorf("LSF's directories name several clusters (%s); set lsf.cluster", strings.Join(s.clusters, ", "))
	}
}

func only(names []string) string {
	if len(names) != 1 {
		return ""
	}
	return names[0]
}
