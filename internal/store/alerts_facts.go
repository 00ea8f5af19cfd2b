package store

import (
	"cmp"
	"context"
	"database/sql"
	"maps"
	"slices"
	"time"

	"inquest/internal/hostlist"
	"inquest/internal/model"
)

// Alerting is a cluster as package alerts needs it.
type Alerting struct{ *Cluster }

// Partitions returns those to which any node of a hostlist belongs.
func (a Alerting) Partitions(ctx context.Context, nodes string) ([]string, error) {
	var partitions []string
	for names := range slices.Chunk(hostlist.Names(nodes), maxListed) {
		found, err := collect(ctx, a.session, scanBody[model.Node],
			"SELECT body FROM nodes WHERE cluster = ? AND name IN ("+placeholders(len(names))+")", appendValues([]any{a.key}, names)...)
		if err != nil {
			return nil, err
		}
		for _, node := range found {
			partitions = append(partitions, node.Partitions...)
		}
	}
	slices.Sort(partitions)
	return slices.Compact(partitions), nil
}

// Digest sums up the attempts that ended from one moment up to another. Whole
// hours come from the totals, and the ends of the period from the attempts.
func (a Alerting) Digest(ctx context.Context, from, to time.Time) (digest model.Digest, err error) {
	firstHour, lastHour := from.Add(time.Hour-time.Second).Truncate(time.Hour), to.Truncate(time.Hour)
	if lastHour.Before(firstHour) {
		firstHour, lastHour = to, to
	}
	totals, err := a.Totals(ctx, Hourly, firstHour, lastHour)
	if err != nil {
		return digest, err
	}
	edges, err := collect(ctx, a.session, scanEdge, edgeTotals+" UNION ALL "+edgeTotals,
		a.key, from.Unix(), firstHour.Unix(), a.key, lastHour.Unix(), to.Unix())
	if err != nil {
		return digest, err
	}
	digest.Attempts, digest.Failures = digestLines(append(totals, edges...))
	digest.Incidents, err = a.Incidents(ctx, from, to)
	digest.Incidents = slices.DeleteFunc(digest.Incidents, func(i model.Incident) bool { return i.Void() })
	return digest, err
}

const edgeTotals = `SELECT CASE WHEN v.cause = 'cancelled' AND a.started = 0 AND a.nodes = '' THEN 'unstarted' ELSE COALESCE(v.cause, '') END,
	 COALESCE(v.blame, ''), COUNT(*),
	SUM(CASE WHEN a.started BETWEEN 1 AND a.ended THEN (a.ended - a.started) * a.node_count * CASE WHEN a.share = 0 THEN 1 ELSE a.share END ELSE 0 END),
	SUM(CASE WHEN a.started BETWEEN 1 AND a.ended THEN (a.ended - a.started) * a.gpus ELSE 0 END)
	FROM attempts a LEFT JOIN verdicts v ON v.cluster = a.cluster AND v.attempt = a.attempt
	WHERE a.cluster = ? AND a.ended >= ? AND a.ended < ? GROUP BY 1, 2`

func scanEdge(rows *sql.Rows) (t Total, err error) {
	err = rows.Scan(&t.Cause, &t.Blame, &t.Jobs, &t.NodeHours, &t.GPUHours)
	t.NodeHours, t.GPUHours = t.NodeHours/secondsPerHour, t.GPUHours/secondsPerHour
	return t, err
}

func digestLines(totals []Total) (attempts int, failures []model.DigestLine) {
	lines := map[model.DigestLine]model.DigestLine{}
	for _, total := range totals {
		attempts += int(total.Jobs)
		if !total.Cause.Failure() {
			continue
		}
		key := model.DigestLine{Cause: total.Cause, Blame: total.Blame}
		line := cmp.Or(lines[key], key)
		line.Jobs += int(total.Jobs)
		line.NodeHoursLost += total.NodeHours
		line.GPUHoursLost += total.GPUHours
		lines[key] = line
	}
	return attempts, slices.SortedFunc(maps.Values(lines), func(a, b model.DigestLine) int {
		return cmp.Or(cmp.Compare(a.Cause, b.Cause), cmp.Compare(a.Blame, b.Blame))
	})
}
