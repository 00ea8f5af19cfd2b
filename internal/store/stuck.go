package store

import (
	"cmp"
	"context"
	"database/sql"
	"hash/crc32"
	"maps"
	"math"
	"slices"
	"time"

	"inquest/internal/model"
)

// queueState names the last listing of the queue, without its jobs.
const queueState = "queue"

// PutQueue stores a listing of the queue in place of the last. One that failed leaves the blocked jobs as they were.
func (tx *Tx) PutQueue(ctx context.Context, queue *model.Queue) error {
	if err := tx.PutState(ctx, queueState, []byte(bodyOf(queue))); err != nil || queue.Failure != "" {
		return err
	}
	old, err := tx.StuckRows(ctx)
	if err != nil {
		return err
	}
	digests := map[model.AttemptID]uint32{}
	for _, row := range old {
		if row.Reason.Blocks() {
			digests[row.ID] = row.digest
		}
	}
	var changed [][]any
	for i := range queue.Blocked {
		job := &queue.Blocked[i]
		row, digest := tx.stuckRow(job)
		if was, known := digests[job.Attempt.ID]; !known || was != digest {
			changed = append(changed, row)
		}
		delete(digests, job.Attempt.ID)
	}
	if err := tx.DropStuck(ctx, slices.Collect(maps.Keys(digests))); err != nil {
		return err
	}
	return tx.replace(ctx, stuckColumns, changed...)
}

const stuckColumns = "stuck_jobs (cluster, attempt, family, reason, user_name, since, tasks, nodes, gpus, permille, digest, body)"

func (tx *Tx) stuckRow(job *model.DelayedJob) (row []any, digest uint32) {
	a, body := &job.Attempt, bodyOf(job)
	digest = crc32.ChecksumIEEE([]byte(body))
	return []any{
		tx.key, keyOf(a.ID), a.Family, string(job.Reason), clip(a.User.Name), model.Seconds(job.Since),
		job.Tasks, a.NodeCount, a.GPUs, int(math.Ceil(1000 * a.Share)), int64(digest), body,
	}, digest
}

// PutStopped lists a running job as stopped.
func (tx *Tx) PutStopped(ctx context.Context, job *model.DelayedJob) error {
	row, _ := tx.stuckRow(job)
	return tx.replace(ctx, stuckColumns, row)
}

// DropStuck takes jobs off the list.
func (tx *Tx) DropStuck(ctx context.Context, ids []model.AttemptID) error {
	return tx.execByID(ctx, "DELETE FROM stuck_jobs WHERE cluster = ? AND attempt IN ({keys})", ids)
}

// Queue returns the last listing without its jobs. It is zero if there has been none.
func (v *View) Queue(ctx context.Context) (queue model.Queue, err error) {
	body, err := v.State(ctx, queueState)
	if err == nil {
		err = decodeInto(body, &queue)
	}
	return queue, err
}

// StuckRow is as much of a blocked or stopped job as ordering and summing them needs.
type StuckRow struct {
	ID     model.AttemptID
	Reason model.DelayReason
	User   string
	Since  time.Time

	tasks, nodes, gpus, permille int
	digest                       uint32
}

// Holding is that of the whole job.
func (r *StuckRow) Holding(now time.Time) model.Holding {
	job := model.DelayedJob{Tasks: r.tasks, Since: r.Since, Wait: model.Wait{Reason: r.Reason}}
	job.Attempt.NodeCount, job.Attempt.GPUs, job.Attempt.Share = r.nodes, r.gpus, float64(r.permille)/1000
	return job.Holding(now)
}

// StuckRows lists the blocked and stopped jobs, by id.
func (v *View) StuckRows(ctx context.Context) ([]StuckRow, error) {
	return collect(ctx, v.session, func(rows *sql.Rows) (row StuckRow, err error) {
		var key []byte
		var since int64
		if err = rows.Scan(&key, &row.Reason, &row.User, &since, &row.tasks, &row.nodes, &row.gpus, &row.permille, &row.digest); err == nil {
			row.ID, row.Since = v.idOf(key), model.FromSeconds(since)
		}
		return row, err
	}, "SELECT attempt, reason, user_name, since, tasks, nodes, gpus, permille, digest FROM stuck_jobs WHERE cluster = ? ORDER BY attempt", v.key)
}

// StuckTotals sums up the jobs by reason. It leaves out the reasons of blocked jobs while the queue is not known.
func (v *View) StuckTotals(ctx context.Context, now time.Time) (map[model.DelayReason]model.Holding, error) {
	queue, queueErr := v.Queue(ctx)
	rows, rowsErr := v.StuckRows(ctx)
	totals := map[model.DelayReason]model.Holding{}
	for _, reason := range model.StuckReasons() {
		if reason.Stopped() || queue.Doubt(now) == "" {
			totals[reason] = queue.Unlisted[reason]
		}
	}
	for _, row := range rows {
		if sum, known := totals[row.Reason]; known {
			sum.Add(row.Holding(now))
			totals[row.Reason] = sum
		}
	}
	return totals, cmp.Or(queueErr, rowsErr)
}

// Stuck returns those of the jobs that are blocked or stopped.
func (v *View) Stuck(ctx context.Context, ids []model.AttemptID) (map[model.AttemptID]*model.DelayedJob, error) {
	return bodiesByID[model.DelayedJob](ctx, v, "stuck_jobs", ids)
}

// StuckFamily returns the blocked or stopped parts of a job or array.
func (v *View) StuckFamily(ctx context.Context, family int64) ([]model.DelayedJob, error) {
	return collect(ctx, v.session, scanBody[model.DelayedJob], "SELECT body FROM stuck_jobs WHERE cluster = ? AND family = ?", v.key, family)
}

// HeldAfterLaunch returns the jobs that are held because they could not be launched.
func (v *View) HeldAfterLaunch(ctx context.Context) ([]model.DelayedJob, error) {
	return collect(ctx, v.session, scanBody[model.DelayedJob],
		"SELECT body FROM stuck_jobs WHERE cluster = ? AND reason = ? ORDER BY attempt", v.key, string(model.DelayLaunchFailed))
}
