package config

import (
	"path/filepath"
	"time"
)

// Slurm is how Slurm is polled.
type Slurm struct {
	// Enabled, if false, leaves Slurm alone even where it is found.
	Enabled bool `yaml:"enabled"`
	// BinDir holds sacct, sacctmgr, scontrol and squeue, if they are not on PATH.
	BinDir string `yaml:"bin_dir"`
	// Conf is the slurm.conf that they should use, if not their own default.
	Conf string `yaml:"conf"`
	// Timeout is how long one call may take.
	Timeout Duration `yaml:"timeout"`
	// Lookback is how far back accounting is read again, for records that came late or changed.
	Lookback Duration `yaml:"lookback"`
	// Accounting, if false, says that the cluster has no slurmdbd. Jobs then come from ControllerLog.
	Accounting bool `yaml:"accounting"`
	// ControllerLog is slurmctld's log, if it is to be followed.
	ControllerLog string `yaml:"controller_log"`
	// LogTimezone is that of the log's times. This host's, if empty.
	LogTimezone string `yaml:"log_timezone"`
}

// LogZone returns LogTimezone, which has been validated.
func (s *Slurm) LogZone() *time.Location { return (&NodeLogs{Timezone: s.LogTimezone}).Zone() }

func defaultSlurm() Slurm {
	return Slurm{Enabled: true, Accounting: true, Timeout: Duration(2 * time.Minute), Lookback: Day}
}

func (s *Slurm) validate(p *problems) {
	if s.BinDir != "" && !filepath.IsAbs(s.BinDir) {
		p.add("slurm.bin_dir", "must be an absolute path")
	}
	if s.Conf != "" && !filepath.IsAbs(s.Conf) {
		p.add("slurm.conf", "must be an absolute path")
	}
	if s.ControllerLog != "" && !filepath.IsAbs(s.ControllerLog) {
		p.add("slurm.controller_log", "must be an absolute path")
	}
	if !s.Accounting && s.ControllerLog == "" {
		p.add("slurm.accounting", "is false, so jobs can come only from the controller's log: set slurm.controller_log")
	}
	if _, err := time.LoadLocation(s.LogTimezone); err != nil {
		p.add("slurm.log_timezone", "%q is not a time zone, such as UTC or Europe/Helsinki", s.LogTimezone)
	}
	if s.Timeout.Std() < time.Second {
		p.add("slurm.timeout", "must be at least 1s")
	}
	if s.Lookback.Std() < 10*time.Minute || s.Lookback > 7*Day {
		p.add("slurm.lookback", "must be between 10m and 7d")
	}
}
