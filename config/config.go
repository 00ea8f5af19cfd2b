// Package config reads inquest's one YAML file, strictly: a mistake is reported
// with its line. Every key has a default, so the file is optional.
package config

import (
	"net"
	"net/url"
	"regexp"
	"time"
)

// Config is the whole file.
type Config struct {
	// Cluster overrides the name that the scheduler gives.
	Cluster string `yaml:"cluster"`
	// DB is the store: a SQLite file's path, or a mysql:// URL.
	DB     string `yaml:"db"`
	Socket string `yaml:"socket"`
	Listen string `yaml:"listen"`
	// Server is the daemon's URL, for commands run on other hosts.
	Server string `yaml:"server"`
	// ExternalURL is how people reach the web pages; links in alerts begin with it.
	ExternalURL string `yaml:"external_url"`

	Poll      Duration `yaml:"poll"`
	Backfill  Duration `yaml:"backfill"`
	Retention Duration `yaml:"retention"`
	Lease     Duration `yaml:"lease"`
	// Settle is how long a verdict may be revised before the counters count it.
	Settle Duration `yaml:"settle"`
	// TopologyFile is the site's own map of switches.
	TopologyFile string `yaml:"topology_file"`

	Log         Log         `yaml:"log"`
	Access      Access      `yaml:"access"`
	Maintenance Maintenance `yaml:"maintenance"`
	Rules       Rules       `yaml:"rules"`
	JobOutput   JobOutput   `yaml:"job_output"`
	Slurm       Slurm       `yaml:"slurm"`
	SlurmDB     SlurmDB     `yaml:"slurmdb"`
	LSF         LSF         `yaml:"lsf"`
	NodeLogs    NodeLogs    `yaml:"node_logs"`
	Fabric      Fabric      `yaml:"fabric"`
	Alerts      Alerts      `yaml:"alerts"`
	Actions     Actions     `yaml:"actions"`
	Mail        Mail        `yaml:"mail"`
}

// Default returns the settings that hold without a file. DB and Socket are left
// empty: their defaults depend on who runs the daemon.
func Default() Config {
	return Config{
		Listen:      "127.0.0.1:9747",
		Poll:        Duration(10 * time.Second),
		Backfill:    7 * Day,
		Retention:   90 * Day,
		Lease:       Duration(15 * time.Second),
		Settle:      Duration(5 * time.Minute),
		Log:         defaultLog(),
		Access:      defaultAccess(),
		Maintenance: defaultMaintenance(),
		Rules:       defaultRules(),
		JobOutput:   defaultJobOutput(),
		Slurm:       defaultSlurm(),
		SlurmDB:     defaultSlurmDB(),
		LSF:         defaultLSF(),
		NodeLogs:    defaultNodeLogs(),
		Fabric:      defaultFabric(),
		Alerts:      defaultAlerts(),
		Actions:     defaultActions(),
		Mail:        defaultMail(),
	}
}

var clusterName = regexp.MustCompile(`^[A-Za-z0-9_][A-Za-z0-9_.-]{0,63}$`)

// ValidClusterName reports whether name is safe in URLs, labels and keys.
func ValidClusterName(name string) bool { return clusterName.MatchString(name) }

func (c *Config) validate(p *problems) {
	if c.Cluster != "" && !ValidClusterName(c.Cluster) {
		p.add("cluster", "use up to 64 letters, digits, dots, dashes and underscores")
	}
	if _, _, err := net.SplitHostPort(c.Listen); err != nil {
		p.add("listen", "%q is not HOST:PORT, such as 127.0.0.1:9747", c.Listen)
	}
	p.checkWebURL("server", c.Server)
	p.checkWebURL("external_url", c.ExternalURL)
	if c.Poll.Std() < time.Second {
		p.add("poll", "must be at least 1s")
	}
	if c.Lease.Std() < 2*time.Second {
		p.add("lease", "must be at least 2s")
	}
	if c.Retention != 0 && c.Retention < Day {
		p.add("retention", "must be at least 1d, or 0 to keep everything")
	}
	c.Log.validate(p)
	c.Access.validate(p)
	c.Maintenance.validate(p)
	c.Rules.validate(p)
	c.JobOutput.validate(p)
	c.Slurm.validate(p)
	c.SlurmDB.validate(p)
	c.LSF.validate(p)
	c.NodeLogs.validate(p)
	c.Fabric.validate(p)
	c.Alerts.validate(p)
	c.Actions.validate(p)
	c.Mail.validate(p)
}

func (p *problems) checkWebURL(key, text string) {
	if text == "" {
		return
	}
	if u, err := url.Parse(text); err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		p.add(key, "must be a URL that begins with http:// or https://")
	}
}
