package slurm

import (
	"errors"
	"fmt"
	"os"

	"inquest/collectors/slurm/parse"
	"inquest/internal/model"
	"inquest/internal/textfile"
)

// ReadTopology reads a site's own map of switches: a topology.conf, a
// topology.yaml, or the output of `scontrol show topology`. Any bad line is an error.
func ReadTopology(path string) (model.Topology, error) {
	file, err := os.Open(path)
	if err != nil {
		return model.Topology{}, err
	}
	defer file.Close()
	text, err := textfile.Open(file)
	if err != nil {
		return model.Topology{}, fmt.Errorf("%s: %w", path, err)
	}
	var mistakes []error
	topology, err := parse.Topology(text, func(line int64, cause error) {
		mistakes = append(mistakes, fmt.Errorf("%s:%d: %w", path, line, cause))
	})
	switch {
	case err != nil:
		return model.Topology{}, fmt.Errorf("%s: %w", path, err)
	case len(mistakes) == 0 && len(topology.Switches) == 0:
		return model.Topology{}, fmt.Errorf("%s names no switch; a line such as SwitchName=leaf1 Nodes=n[01-16] does", path)
	default:
		return topology, errors.Join(mistakes...)
	}
}
