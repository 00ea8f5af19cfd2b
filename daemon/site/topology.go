package site

import (
	"context"
	"os"
	"time"

	"inquest/collectors/slurm"
	"inquest/internal/model"
)

// topologyFile is the source for a site's own map of switches. It reads the file again when that changes.
type topologyFile struct {
	path string
	read time.Time
}

func (*topologyFile) Name() string { return "topology-file" }

func (m *topologyFile) Poll(_ context.Context, poll model.Poll) (model.Progress, error) {
	info, err := os.Stat(m.path)
	if err != nil || info.ModTime().Equal(m.read) {
		return model.Progress{}, err
	}
	topology, err := slurm.ReadTopology(m.path)
	if err == nil {
		err = poll.Emit(model.Facts{Topology: &topology})
	}
	if err == nil {
		m.read = info.ModTime()
	}
	return model.Progress{}, err
}
