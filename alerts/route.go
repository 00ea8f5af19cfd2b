package alerts

import (
	"errors"
	"fmt"
	"slices"

	"inquest/config"
	"inquest/internal/hostlist"
	"inquest/internal/model"
)

// routed reports whether a destination with these routes wants an alert.
func routed(routes []config.Route, alert *model.Alert) bool {
	if len(routes) == 0 {
		routes = []config.Route{{}}
	}
	return slices.ContainsFunc(routes, func(route config.Route) bool {
		if alert.Kind == model.AlertHeartbeat && len(route.Kinds) == 0 {
			return false
		}
		return allows(route.Kinds, alert.Kind) && allows(route.Severities, alert.Severity) &&
			allows(route.Clusters, alert.Cluster) && allowsPartitions(route.Partitions, alert)
	})
}

func allows[T comparable](wanted []T, value T) bool {
	return len(wanted) == 0 || slices.Contains(wanted, value)
}

func allowsPartitions(wanted []string, alert *model.Alert) bool {
	if len(wanted) == 0 {
		return true
	}
	if len(alert.Partitions) == 0 {
		// A fault whose partitions are not known may be in any.
		return alert.Kind == model.AlertIncident || alert.Kind == model.AlertNodes
	}
	return slices.ContainsFunc(alert.Partitions, func(partition string) bool { return slices.Contains(wanted, partition) })
}

// matchingSilence returns the first silence that holds an alert back, or 0.
func matchingSilence(silences []model.Silence, alert *model.Alert) model.SilenceID {
	for i := range silences {
		if silenced(&silences[i], alert) {
			return silences[i].ID
		}
	}
	return 0
}

// silenced requires the silence to cover all of an alert's nodes: a wider fault
// is not the one that its author had in mind.
func silenced(silence *model.Silence, alert *model.Alert) bool {
	switch {
	case silence.Key != "" && silence.Key != alert.Key,
		silence.Kind != "" && silence.Kind != alert.Kind,
		silence.Incident != 0 && (alert.Incident == nil || *alert.Incident != silence.Incident),
		silence.Partition != "" && !slices.Contains(alert.Partitions, silence.Partition):
		return false
	case silence.Nodes == "":
		return true
	}
	covered := hostlist.SetOf(silence.Nodes)
	return alert.Nodes != "" && !slices.ContainsFunc(hostlist.Names(alert.Nodes), func(node string) bool { return !covered.Has(node) })
}

// maxSilenceText bounds each of a silence's key, partition and comment, in bytes.
const maxSilenceText = 1000

// CheckSilence reports what is wrong with a silence that is about to be stored.
func CheckSilence(silence *model.Silence) error {
	kinds := slices.DeleteFunc(model.AlertKinds(), func(kind model.AlertKind) bool { return kind == model.AlertHeartbeat })
	switch {
	case !silence.ExpiresAt.After(silence.CreatedAt):
		return errors.New("a silence must expire, at some time in the future")
	case silence.Kind != "" && !slices.Contains(kinds, silence.Kind):
		return fmt.Errorf("the kind %q is not one of %v", silence.Kind, kinds)
	case max(len(silence.Key), len(silence.Partition), len(silence.Comment)) > maxSilenceText:
		return fmt.Errorf("a silence's key, partition and comment may each have %d bytes", maxSilenceText)
	}
	_, err := hostlist.Count(silence.Nodes)
	return err
}
