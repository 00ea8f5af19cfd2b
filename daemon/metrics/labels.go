package metrics

import (
	"regexp"
	"strings"
	"sync"
)

// maxPartitions is how many partitions get a label of their own. Each costs some 130 series.
const maxPartitions = 24

var partitionName = regexp.MustCompile(`^[\w.+-]{1,64}$`)

// partitionLabels keeps the values of the label few, and free of what users type.
type partitionLabels struct {
	mutex sync.Mutex
	named map[string]bool
	// added is told of each new value.
	added func(label string)
}

func (p *partitionLabels) of(partition string) string {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	switch {
	case p.named[partition]:
		return partition
	case partition == "":
		partition = "none"
	case strings.Contains(partition, ","): // it waited in several, and never started
		partition = "several"
	case len(p.named) >= maxPartitions || !partitionName.MatchString(partition):
		partition = "other"
	}
	if !p.named[partition] {
		p.named[partition] = true
		p.added(partition)
	}
	return partition
}

// stateLabel keeps a damaged record's text out of the labels.
func stateLabel(state string) string {
	for _, r := range state {
		if (r < 'A' || r > 'Z') && r != '_' {
			return "OTHER"
		}
	}
	return state
}

func oneIf(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}
