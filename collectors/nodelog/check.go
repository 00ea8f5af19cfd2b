package nodelog

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"time"

	"inquest/internal/hostnames"
	"inquest/internal/logline"
	"inquest/internal/model"
)

const (
	// A check reads the last checkBytes of each of the first checkFiles files of a pattern.
	checkFiles = 20
	checkBytes = 64 << 10
	// checkSkew is how far a file's last stamp may be from the time of its last write.
	checkSkew = 20 * time.Minute
)

// Check implements model.Checker.
func (s *Source) Check(ctx context.Context) []model.CheckResult {
	var results []model.CheckResult
	nodes, err := s.Nodes(ctx)
	if err != nil {
		results = append(results, model.CheckResult{Name: "node logs", Status: model.CheckWarning, Detail: "cannot list the cluster's nodes: " + err.Error()})
	}
	index := hostnames.NewIndex(nodes)
	for _, pattern := range s.Config.Files {
		result := s.checkPattern(pattern, index)
		result.Name, result.Detail = "node logs", pattern+": "+result.Detail
		results = append(results, result)
	}
	return results
}

// sample is what the ends of some files hold.
type sample struct {
	lines, entries, fromNodes int
	stranger                  string        // a host that is no node
	skew                      time.Duration // the least, of any file
	stamped                   bool
}

func (s *Source) checkPattern(pattern string, nodes hostnames.Index) model.CheckResult {
	paths := expand([]string{pattern})
	if len(paths) == 0 {
		return model.CheckResult{Status: model.CheckFailed, Detail: "no file matches", Fix: "mend node_logs.files, and let the daemon's user list the folders"}
	}
	var found sample
	for _, path := range paths[:min(len(paths), checkFiles)] {
		if err := found.add(path, nodes, s.Config.Zone()); err != nil {
			return model.CheckResult{Status: model.CheckFailed, Detail: err.Error(), Fix: "mend node_logs.files, and let the daemon's user read the logs (often through the group adm)"}
		}
	}
	result := model.CheckResult{Status: model.CheckWarning}
	switch {
	case found.lines == 0:
		result.Detail, result.Fix = "there are no lines yet", "have the nodes forward their kernel and daemon logs there"
	case 2*found.entries < found.lines:
		result.Status, result.Detail = model.CheckFailed, fmt.Sprintf("only %d of the last %d lines have a time and a host", found.entries, found.lines)
		result.Fix = "write RFC 3164, RFC 5424, rsyslog's RSYSLOG_FileFormat, or `journalctl -o json`"
	case len(nodes) > 0 && found.fromNodes == 0:
		result.Detail = fmt.Sprintf("none of the last %d lines is from a node; one is from %.60q", found.lines, found.stranger)
		result.Fix = "have syslog record each node by the name or address that the scheduler has for it"
	case found.skew > checkSkew:
		result.Detail = fmt.Sprintf("the last line's time is %v from when it was written", found.skew.Round(time.Minute))
		result.Fix = "set node_logs.timezone to the nodes' zone, or log stamps with a zone"
	default:
		result.Status, result.Detail = model.CheckOK, fmt.Sprintf("%d of the last %d lines can be read (files: %d)", found.entries, found.lines, len(paths))
	}
	return result
}

func (s *sample) add(path string, nodes hostnames.Index, zone *time.Location) error {
	text, written, err := readEnd(path)
	if err != nil {
		return err
	}
	const maxAhead = 48 * time.Hour // a stamp that is ahead must be read, to be reported
	from := origin{Clock: logline.Clock{Zone: zone, Now: written.Add(maxAhead), Written: written}, hosts: hostsInPath(path)}
	var last []byte
	for line := range logline.Head(&model.Export{Head: text}) {
		s.lines++
		e, ok := from.Parse(line)
		if !ok {
			continue
		}
		host := cmp.Or(string(e.Host), from.host(nodes), path)
		if s.entries, last = s.entries+1, bytes.Clone(e.Stamp); nodes.Resolve(host) != "" {
			s.fromNodes++
		} else {
			s.stranger = host
		}
	}
	if at, ok := from.Place(last); ok && (!s.stamped || at.Sub(written).Abs() < s.skew) {
		s.skew, s.stamped = at.Sub(written).Abs(), true
	}
	return nil
}

// readEnd returns a file's last whole lines, and when it was written.
func readEnd(path string) ([]byte, time.Time, error) {
	info, err := inspect(path)
	if err != nil {
		return nil, time.Time{}, err
	} else if info == nil {
		return nil, time.Time{}, os.ErrNotExist
	}
	opened, err := os.Open(path)
	if err != nil {
		return nil, time.Time{}, err
	}
	defer opened.Close()
	from := max(0, info.Size()-checkBytes)
	text, err := io.ReadAll(io.NewSectionReader(opened, from, checkBytes))
	if from > 0 {
		_, text, _ = bytes.Cut(text, []byte("\n"))
	}
	return text, info.ModTime(), err
}
