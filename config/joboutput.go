package config

import "time"

// JobOutput is how job output is read.
type JobOutput struct {
	Enabled bool `yaml:"enabled"`
	// FilesPerSecond and BytesPerSecond are the budget of all readers together.
	FilesPerSecond int  `yaml:"files_per_second"`
	BytesPerSecond Size `yaml:"bytes_per_second"`
	// BytesPerFile is the most that is read of one file.
	BytesPerFile Size `yaml:"bytes_per_file"`
	// Timeout is how long a reader gets for one attempt's files.
	Timeout Duration `yaml:"timeout"`
	// ReadersPerMount caps the readers on one filesystem, stuck ones included.
	ReadersPerMount int `yaml:"readers_per_mount"`
	// StoppedAfter is the least silence after which a running job can count as stopped.
	StoppedAfter Duration `yaml:"stopped_after"`
}

func defaultJobOutput() JobOutput {
	return JobOutput{
		Enabled:         true,
		FilesPerSecond:  100,
		BytesPerSecond:  64 << 20,
		BytesPerFile:    64 << 20,
		Timeout:         Duration(20 * time.Second),
		ReadersPerMount: 4,
		StoppedAfter:    Duration(time.Minute),
	}
}

func (c *JobOutput) validate(p *problems) {
	const leastBytes = 64 << 10
	if c.FilesPerSecond < 1 {
		p.add("job_output.files_per_second", "must be at least 1; to read no output, set job_output.enabled to false")
	}
	if c.BytesPerSecond < leastBytes {
		p.add("job_output.bytes_per_second", "must be at least 64KiB")
	}
	if c.BytesPerFile < leastBytes {
		p.add("job_output.bytes_per_file", "must be at least 64KiB")
	}
	if c.Timeout.Std() < time.Second {
		p.add("job_output.timeout", "must be at least 1s")
	}
	if c.StoppedAfter.Std() < 5*time.Second {
		p.add("job_output.stopped_after", "must be at least 5s")
	}
	if c.ReadersPerMount < 1 {
		p.add("job_output.readers_per_mount", "must be at least 1")
	}
}
