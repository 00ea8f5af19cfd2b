package store

import (
	"context"
	"database/sql"
	"math/bits"
	"time"

	"inquest/internal/model"
)

// Group is what the attempts that a Summary counts together have in common.
type Group struct {
	Account, Partition string
	// Size is the attempts' count of nodes, rounded up to a power of two. It is 0 if they never ran.
	Size int
	// Cause is as Counted. It and Blame are empty for attempts without a stored verdict.
	Cause model.Cause
	Blame model.Blame
	// Unread marks failures that were judged without their output.
	Unread bool
}

// Usage is what some attempts used.
type Usage struct {
	Jobs int
	// Tasks counts each task of the ranges of an array that were cancelled before they started.
	Tasks int
	// NodeSeconds counts each attempt's share of its nodes, and WholeNodeSeconds all of them.
	RunSeconds, NodeSeconds, WholeNodeSeconds, GPUSeconds float64
}

// Add adds other to u.
func (u *Usage) Add(other Usage) {
	u.Jobs += other.Jobs
	u.Tasks += other.Tasks
	u.RunSeconds += other.RunSeconds
	u.NodeSeconds += other.NodeSeconds
	u.WholeNodeSeconds += other.WholeNodeSeconds
	u.GPUSeconds += other.GPUSeconds
}

func usageOf(a *model.Attempt) Usage {
	run := a.RunTime().Seconds()
	return Usage{
		Jobs: 1, Tasks: model.TasksOf(a.Job), RunSeconds: run, NodeSeconds: a.NodeHours() * secondsPerHour,
		WholeNodeSeconds: run * float64(a.NodeCount), GPUSeconds: run * float64(a.GPUs),
	}
}

func sizeOf(a *model.Attempt) int {
	if a.RunTime() == 0 || a.NodeCount < 1 {
		return 0
	}
	return 1 << bits.Len(uint(a.NodeCount-1))
}

// Summary sums up attempts by Group.
type Summary map[Group]*Usage

// Add adds usage to a group.
func (s Summary) Add(group Group, usage Usage) { s.of(group).Add(usage) }

func (s Summary) of(group Group) *Usage {
	sum := s[group]
	if sum == nil {
		sum = new(Usage)
		s[group] = sum
	}
	return sum
}

// Summary sums up the attempts that ended from since up to but not including
// until: those of one user or, for the empty name, of all.
func (v *View) Summary(ctx context.Context, since, until time.Time, user string) (Summary, error) {
	summary := Summary{}
	scan := func(p period) error {
		return v.eachAttempt(ctx, p, user, func(a *model.Attempt, group Group) { summary.Add(group, usageOf(a)) })
	}
	if user != "" {
		return summary, scan(periodOf(since, until))
	}
	merger := summaryMerger{summary: summary, words: map[string]int32{}, sums: map[[6]int32]*Usage{}}
	return summary, readSummaries(ctx, v, "jobs", periodOf(since, until), merger.add, scan)
}

// eachAttempt hands visit each attempt's suffix, times, size and nodes, in a value that it reuses.
func (v *View) eachAttempt(ctx context.Context, p period, user string, visit func(*model.Attempt, Group)) error {
	index, condition, args := "attempts_by_end", "", []any{v.key, p.from, p.until}
	if user != "" {
		index, condition, args = "attempts_by_user", " AND a.user_name = ?", append(args, clip(user))
	}
	var a model.Attempt
	var started, ended int64
	var cause, blame sql.NullString
	var read sql.NullBool
	targets := []any{&a.Job, &a.Account, &a.Partition, &started, &ended, &a.Nodes, &a.NodeCount, &a.Share, &a.GPUs, &cause, &blame, &read}
	_, err := collect(ctx, v.session, func(rows *sql.Rows) (struct{}, error) {
		err := rows.Scan(targets...)
		a.Start, a.End = model.FromSeconds(started), model.FromSeconds(ended)
		group := Group{Account: a.Account, Partition: a.Partition, Size: sizeOf(&a), Cause: model.Cause(cause.String).Counted(a.Start, a.End, a.Nodes), Blame: model.Blame(blame.String)}
		group.Unread = group.Cause.Failure() && !read.Bool
		visit(&a, group)
		return struct{}{}, err
	}, "SELECT a.suffix, a.account, a.partition_name, a.started, a.ended, a.nodes, a.node_count, a.share, a.gpus,"+
		` v.cause, v.blame, v.symptom LIKE '%"output_read":true%' FROM attempts a`+v.using(index)+joinVerdict+
		" WHERE a.cluster = ? AND a.ended >= ? AND a.ended < ?"+condition, args...)
	return err
}
