package nodelog

import (
	"maps"
	"slices"
	"time"

	"inquest/internal/model"
)

const (
	// MaxPerHour is how many records one rule may add for one node in an hour.
	// The cap is for each rule, so that a flood of one kind hides no other.
	MaxPerHour = 200
	// maxDevices is how many of a node's links have their drops counted.
	maxDevices = 32
	// burstGap is how far apart two lines must be to be two drops of a link.
	burstGap = time.Second
	// bootTime is how long a node may report its links as down while it starts.
	bootTime = 5 * time.Minute
)

// repeats merges the repeats of a line into one record for each model.FoldSpan.
type repeats struct {
	byRule        map[ruleOnNode]*ruleHistory
	changed       []*fold          // since the last flush
	switchReports map[string]*fold // the last line about each switch
}

func newRepeats() repeats {
	return repeats{byRule: map[ruleOnNode]*ruleHistory{}, switchReports: map[string]*fold{}}
}

type ruleOnNode struct {
	node string
	rule model.RuleID
}

// ruleHistory is what one rule has matched on one node.
type ruleHistory struct {
	folds  map[foldKey]*fold
	added  map[int64]int // records, by the hour
	bursts map[string][]time.Time
}

type foldKey struct {
	span, rawJob, submit int64
	peer                 string
}

type fold struct {
	model.NodeLog
	changed bool
}

// add takes a line, and reports false if its node has reached MaxPerHour.
func (f *repeats) add(line *model.NodeLog, rule *model.Rule) bool {
	t := f.ruleHistory(line)
	key := foldKey{span: line.Time.Truncate(model.FoldSpan).Unix(), rawJob: line.RawJob, submit: line.JobSubmit.Unix()}
	if rule.Incident == model.IncidentSwitch {
		key.peer = line.Peer
	}
	// A record is known by its Time, so an earlier line cannot join it.
	current := t.folds[key]
	if current == nil || line.Time.Before(current.Time) {
		hour := line.Time.Truncate(time.Hour).Unix()
		if t.added[hour] >= MaxPerHour {
			return false
		}
		t.added[hour]++
		maps.DeleteFunc(t.folds, func(_ foldKey, old *fold) bool { return line.Time.Sub(old.Time).Abs() > 2*model.FoldSpan })
		current = &fold{NodeLog: *line}
		t.folds[key] = current
	} else {
		current.absorb(line)
	}
	f.markChanged(current)
	if key.peer != "" {
		f.repeatLastReport(current)
	}
	return true
}

func (f *repeats) markChanged(record *fold) {
	if !record.changed {
		record.changed, f.changed = true, append(f.changed, record)
	}
}

// repeatLastReport puts the last line about the same switch into the batch
// again: each batch is judged by itself, and one node's report is not enough.
func (f *repeats) repeatLastReport(record *fold) {
	if last := f.switchReports[record.Peer]; last != nil && record.Time.Sub(last.Time).Abs() <= model.FoldSpan {
		f.markChanged(last)
	}
	f.switchReports[record.Peer] = record
}

func (f *fold) absorb(line *model.NodeLog) {
	f.Count += line.Count
	if line.Time.After(f.End()) {
		f.Last = line.Time
	}
	if line.Bursts > f.Bursts {
		f.Bursts, f.Device = line.Bursts, line.Device
	}
}

func (f *repeats) ruleHistory(line *model.NodeLog) *ruleHistory {
	key := ruleOnNode{line.Node, line.Rule}
	if f.byRule[key] == nil {
		f.byRule[key] = &ruleHistory{folds: map[foldKey]*fold{}, added: map[int64]int{}, bursts: map[string][]time.Time{}}
	}
	return f.byRule[key]
}

// countBurst sets a line's Bursts. at is its exact time, and uptime its node's,
// or 0 if that is unknown. Drops before or during a boot do not count.
func (f *repeats) countBurst(line *model.NodeLog, at time.Time, uptime time.Duration) {
	t := f.ruleHistory(line)
	times, known := t.bursts[line.Device]
	if !known && len(t.bursts) >= maxDevices {
		return
	}
	if len(times) == 0 || at.Sub(times[len(times)-1]) >= burstGap {
		times = append(times, at)
	}
	window := time.Hour
	if uptime > 0 {
		window = min(window, uptime-bootTime)
	}
	times = slices.DeleteFunc(times, func(burst time.Time) bool { return at.Sub(burst) > window || burst.Sub(at) > model.FoldSpan })
	t.bursts[line.Device], line.Bursts = times, len(times)
}

// flush returns the records that are new or have grown.
func (f *repeats) flush() []model.NodeLog {
	var logs []model.NodeLog
	for _, changed := range f.changed {
		logs, changed.changed = append(logs, changed.NodeLog), false
	}
	f.changed = nil
	return logs
}

// forget drops what is known of the hours before a time.
func (f *repeats) forget(before time.Time) {
	maps.DeleteFunc(f.switchReports, func(_ string, last *fold) bool { return last.Time.Before(before) })
	for key, t := range f.byRule {
		maps.DeleteFunc(t.added, func(hour int64, _ int) bool { return hour < before.Unix() })
		if len(t.added) == 0 {
			delete(f.byRule, key)
		}
	}
}
