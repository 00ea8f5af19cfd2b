package config

import (
	"time"

	"inquest/internal/hostlist"
)

// Fabric is how the InfiniBand fabric is polled.
type Fabric struct {
	Enabled bool `yaml:"enabled"`
	// CommandPrefix goes before each tool's name, as in [ssh, ufm1].
	CommandPrefix []string `yaml:"command_prefix"`
	// Device and Port choose the local adapter, on a host with several.
	Device      string `yaml:"device"`
	Port        int    `yaml:"port"`
	NodeNameMap string `yaml:"node_name_map"`
	// HostsFile resolves the IP addresses that job output names.
	HostsFile string `yaml:"hosts_file"`

	Interval Duration `yaml:"interval"`
	Timeout  Duration `yaml:"timeout"`
	Counters bool     `yaml:"counters"`

	HostGrace Duration `yaml:"host_grace"`
	Quiet     Duration `yaml:"quiet"`
	// Ignore is a hostlist of the hosts and switches whose links open no incident.
	Ignore string `yaml:"ignore"`
}

func defaultFabric() Fabric {
	return Fabric{
		HostsFile: "/etc/hosts",
		Interval:  Duration(30 * time.Second),
		Timeout:   Duration(5 * time.Minute),
		Counters:  true,
		HostGrace: Duration(3 * time.Minute),
		Quiet:     Duration(15 * time.Minute),
	}
}

func (f *Fabric) validate(p *problems) {
	const maxPort = 254
	if f.Port < 0 || f.Port > maxPort {
		p.add("fabric.port", "must be a port's number, from 1 to %d", maxPort)
	}
	if f.Timeout.Std() < time.Second {
		p.add("fabric.timeout", "must be at least 1s")
	}
	if f.Quiet.Std() < time.Second {
		p.add("fabric.quiet", "must be at least 1s")
	}
	if _, err := hostlist.Count(f.Ignore); err != nil {
		p.add("fabric.ignore", "%v", err)
	}
}
