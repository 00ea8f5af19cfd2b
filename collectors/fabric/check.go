package fabric

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"

	"inquest/internal/hostnames"
	"inquest/internal/model"
)

// Check runs both tools, and compares the adapters' names with the cluster's nodes.
func (s *Source) Check(ctx context.Context, nodes []model.Node) []model.CheckResult {
	links := model.CheckResult{Name: "fabric links", Status: model.CheckFailed}
	fabric, err := s.discover(ctx)
	if err != nil {
		links.Detail, links.Fix = err.Error(), fixFor(err)
		return []model.CheckResult{links}
	}
	if len(fabric.links) == 0 {
		links.Detail = "this host sees no switch: its own link or switch is down"
		links.Fix = "see `ibstat`; on a host with several adapters, set fabric.device and fabric.port"
		return []model.CheckResult{links}
	}
	links.Status, links.Detail = model.CheckOK, fmt.Sprintf("%d devices and %d links", len(fabric.devices), len(fabric.links))
	results := []model.CheckResult{links, checkNames(fabric, nodes)}
	if prefix := s.Config.CommandPrefix; len(prefix) > 0 && filepath.Base(prefix[0]) == "sudo" {
		results = append(results, model.CheckResult{
			Name: "fabric access", Status: model.CheckWarning, Detail: "sudo works here, but not under inquest's systemd unit, which sets NoNewPrivileges",
			Fix: "remove fabric.command_prefix, and install the udev rule and the systemd drop-in from /usr/share/inquest/fabric",
		})
	}
	if s.Config.Counters {
		results = append(results, s.checkCounters(ctx, fabric))
	}
	return results
}

func fixFor(err error) string {
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return "install infiniband-diags, and have its folder (often /usr/sbin) on PATH"
	case errors.Is(err, context.DeadlineExceeded):
		return "time the tool by hand; a large fabric may need a longer fabric.timeout"
	default:
		return "the tools need /dev/infiniband/umad*: install the udev rule and the systemd drop-in from /usr/share/inquest/fabric, as docs/fabric.md shows"
	}
}

func checkNames(fabric *discovery, nodes []model.Node) model.CheckResult {
	result := model.CheckResult{Name: "fabric names", Status: model.CheckOK}
	hosts, namelessSwitches := map[string]bool{}, 0
	for _, device := range fabric.survey(hostnames.NewIndex(nodes)).Devices {
		if device.Host != "" {
			hosts[device.Host] = true
		} else if device.Switch && device.Name == "" {
			namelessSwitches++
		}
	}
	found := len(slices.DeleteFunc(slices.Clone(nodes), func(node model.Node) bool { return !hosts[node.Name] }))
	result.Detail = fmt.Sprintf("adapters name %d hosts", len(hosts))
	if len(nodes) > 0 {
		result.Detail += fmt.Sprintf(", among them %d of the scheduler's %d nodes", found, len(nodes))
	}
	switch {
	case len(hosts) == 0 || 2*found < len(nodes):
		result.Status, result.Fix = model.CheckWarning, "run rdma-ndd on the nodes, so that each adapter says whose it is"
	case namelessSwitches > 0:
		result.Detail += fmt.Sprintf("; %d switches have no name", namelessSwitches)
		result.Status, result.Fix = model.CheckHint, "name them in a file, and set fabric.node_name_map"
	}
	return result
}

func (s *Source) checkCounters(ctx context.Context, fabric *discovery) model.CheckResult {
	result := model.CheckResult{Name: "fabric counters", Status: model.CheckFailed}
	reading, blind, err := s.readCounters(ctx, fabric)
	if err != nil {
		result.Detail, result.Fix = err.Error(), fixFor(err)
		return result
	}
	if reading == nil {
		result.Detail, result.Fix = blind, "see `sminfo`, or set fabric.counters to false to watch the links alone"
		return result
	}
	full := 0
	for _, counts := range reading.Ports {
		if slices.Contains(counts.Full[:], true) {
			full++
		}
	}
	result.Status = model.CheckOK
	result.Detail = fmt.Sprintf("ports with errors: %d; that did not answer: %d", len(reading.Ports), len(reading.Unread))
	if full > 0 {
		result.Detail += fmt.Sprintf("; with a full counter, which hides new errors: %d", full)
		result.Status, result.Fix = model.CheckHint, "clear the counters with `ibqueryerrors -k`"
	}
	return result
}
