package store

import (
	"database/sql"
	"database/sql/driver"
	"hash/crc32"
	"strconv"
	"strings"
	"time"

	"inquest/internal/model"
)

// attemptRow is a row of the attempts table, without its key and stored_at.
type attemptRow struct {
	family, series, uid, exitCode        sql.NullInt64
	suffix, name, user, account          string
	partition, state, nodes              string
	traits, started, ended, limitSeconds int64
	nodeCount, cpus, gpus                int64
	memoryRequest, memoryPeak            int64
	share                                float64
}

// The bits of attempts.traits.
const (
	traitComponent = 1 << iota
	traitPeakIsTotal
	traitNoSubmit
	traitFolded
)

// submissionShift is the bit of attempts.traits from which it holds the attempt's Submission.
const submissionShift = 8

const attemptColumns = "family, suffix, series, name, user_name, uid, account, partition_name, state, exit_code, traits, " +
	"started, ended, limit_seconds, nodes, node_count, share, cpus, gpus, memory_request, memory_peak"

func (r *attemptRow) values(cluster int64, key []byte, storedAt int64) []any {
	return []any{
		cluster, key, storedAt,
		orNull(r.family), r.suffix, orNull(r.series), r.name, r.user, orNull(r.uid), r.account, r.partition, r.state, orNull(r.exitCode), r.traits,
		r.started, r.ended, r.limitSeconds, r.nodes, r.nodeCount, r.share, r.cpus, r.gpus, r.memoryRequest, r.memoryPeak,
	}
}

// orNull spares the driver a conversion by reflection.
func orNull(n sql.NullInt64) driver.Value {
	value, _ := n.Value()
	return value
}

func (r *attemptRow) targets() []any {
	return []any{
		&r.family, &r.suffix, &r.series, &r.name, &r.user, &r.uid, &r.account, &r.partition, &r.state, &r.exitCode, &r.traits,
		&r.started, &r.ended, &r.limitSeconds, &r.nodes, &r.nodeCount, &r.share, &r.cpus, &r.gpus, &r.memoryRequest, &r.memoryPeak,
	}
}

func rowOf(a *model.Attempt, clean bool) attemptRow {
	row := attemptRow{
		family:   sql.NullInt64{Int64: a.Family, Valid: a.Family != a.ID.Raw},
		uid:      sql.NullInt64{Int64: int64(a.User.UID), Valid: a.User.HasUID},
		exitCode: sql.NullInt64{Int64: int64(a.Exit.Code), Valid: a.Exit.Known && a.Exit.Signal == 0},
		suffix:   clip(strings.TrimPrefix(a.Job, strconv.FormatInt(a.Family, 10))),
		name:     a.Name, user: clip(a.User.Name), account: clip(a.Account), partition: clip(a.Partition), state: clip(a.State),
		traits: bit(a.Component, traitComponent) | bit(a.Memory.PeakIsTotal, traitPeakIsTotal) |
			bit(a.Submit.IsZero(), traitNoSubmit) | bit(a.Exit.Folded, traitFolded) | int64(a.Submission)<<submissionShift,
		started: model.Seconds(a.Start), ended: model.Seconds(a.End), limitSeconds: int64(a.TimeLimit / time.Second),
		nodes: a.Nodes, nodeCount: int64(a.NodeCount), share: a.Share, cpus: int64(a.CPUs), gpus: int64(a.GPUs),
		memoryRequest: a.Memory.Request, memoryPeak: a.Memory.Peak,
	}
	if clean {
		row.series = sql.NullInt64{Int64: seriesOf(a), Valid: true}
		for i := range a.Steps {
			row.memoryPeak = max(row.memoryPeak, a.Steps[i].PeakMemory)
		}
	}
	return row
}

func bit(set bool, value int64) int64 {
	if set {
		return value
	}
	return 0
}

// seriesOf is shared by the runs of one user that have one name.
func seriesOf(a *model.Attempt) int64 {
	return int64(crc32.ChecksumIEEE([]byte(a.User.Name+"\x00"+a.Name)) >> 1)
}

// attemptOf rebuilds a clean attempt from its row.
func (v *View) attemptOf(id model.AttemptID, r *attemptRow) model.Attempt {
	a := model.Attempt{
		ID: id, Cluster: v.name, Scheduler: v.scheduler, Family: id.Raw, Component: r.traits&traitComponent != 0,
		Name: r.name, User: model.Actor{Name: r.user, UID: uint32(r.uid.Int64), HasUID: r.uid.Valid},
		Account: r.account, Partition: r.partition, State: r.state, Ending: model.EndingCompleted,
		Exit:  model.Exit{Known: r.exitCode.Valid, Code: int(r.exitCode.Int64), Folded: r.traits&traitFolded != 0},
		Start: model.FromSeconds(r.started), End: model.FromSeconds(r.ended), TimeLimit: time.Duration(r.limitSeconds) * time.Second,
		Nodes: r.nodes, NodeCount: int(r.nodeCount), Share: r.share, Submission: uint32(r.traits >> submissionShift), CPUs: int(r.cpus), GPUs: int(r.gpus),
		Memory: model.Memory{Request: r.memoryRequest, Peak: r.memoryPeak, PeakIsTotal: r.traits&traitPeakIsTotal != 0},
	}
	if r.family.Valid {
		a.Family = r.family.Int64
	}
	if r.traits&traitNoSubmit == 0 {
		a.Submit = model.FromSeconds(id.Submit)
	}
	a.Job = strconv.FormatInt(a.Family, 10) + r.suffix
	return a
}
