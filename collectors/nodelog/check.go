package nodelog

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"time"

	"inquest/internal/hostnames"
	"inquest/internal/logline"
	"inquest/internal/model"
)

// checkFiles is how many files of a pattern a check reads the ends of.
const checkFiles = 20

// Check implements model.Checker.
func (s *Source) Check(context.Context) []model.CheckResult {
	var results []model.CheckResult
	index := hostnames.NewIndex(s.CheckNodes)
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
	unknownHost               string        // a host that is no node
	skew                      time.Duration // of a file whose zone seems wrong
	onTime                    bool          // some file's seems right
}

func (s *Source) checkPattern(pattern string, nodes hostnames.Index) model.CheckResult {
	paths := expand([]string{pattern})
	if len(paths) == 0 {
		return model.CheckResult{Status: model.CheckFailed, Detail: "no file matches", Fix: "correct node_logs.files, and let the daemon's user list the folders"}
	}
	var found sample
	for _, path := range paths[:min(len(paths), checkFiles)] {
		if err := found.add(path, nodes, s.Config.Zone()); err != nil {
			return model.CheckResult{Status: model.CheckFailed, Detail: err.Error(), Fix: "correct node_logs.files, and let the daemon's user read the logs (often through the group adm)"}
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
		result.Detail = fmt.Sprintf("none of the last %d lines is from a node; one is from %.60q", found.lines, found.unknownHost)
		result.Fix = "have syslog record each node by the name or address that the scheduler has for it"
	case found.skew > 0 && !found.onTime:
		result.Detail = fmt.Sprintf("the last line's time is %v from when it was written", found.skew)
		result.Fix = "set node_logs.timezone to the nodes' zone, or log stamps with a zone"
	default:
		result.Status, result.Detail = model.CheckOK, fmt.Sprintf("%d of the last %d lines can be read (files: %d)", found.entries, found.lines, len(paths))
	}
	return result
}

func (s *sample) add(path string, nodes hostnames.Index, zone *time.Location) error {
	text, written, err := logline.ReadEnd(path)
	if err != nil {
		return err
	}
	from := origin{hosts: hostsInPath(path)}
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
			s.unknownHost = host
		}
	}
	if skew, wrong := logline.Skew(last, zone, written); wrong {
		s.skew = skew
	} else if len(last) > 0 {
		s.onTime = true
	}
	return nil
}
