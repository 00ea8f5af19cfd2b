package slurmdb

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"inquest/collectors/slurm/record"
	"inquest/internal/model"
)

// jobsPerList stays below 1000, from which MariaDB turns a list into a temporary table.
const jobsPerList = 900

// afterJob continues in the order of the index, which ends with the primary key.
// A page can so end within one second, in which a whole array may have been cancelled.
const afterJob = " WHERE j.time_end <= %[1]d AND (j.time_end > %[2]d OR j.time_end = %[2]d AND" +
	" (j.time_eligible > %[3]d OR j.time_eligible = %[3]d AND j.job_db_inx > %[4]d))" +
	" ORDER BY j.time_end, j.time_eligible, j.job_db_inx LIMIT %[5]d"

// keyedJob is a job, and the key by which its steps are found.
type keyedJob struct {
	*record.Job
	key number
}

// EndedJobs hands over the attempts that ended in a window, both ends included, without their steps.
func (t *Tables) EndedJobs(ctx context.Context, from, to time.Time, skip func(error), each func(*record.Job)) error {
	s, err := t.currentSchema(ctx)
	if err != nil {
		return err
	}
	row := jobRow{end: number(max(from.Unix(), 1))}
	for more := true; more; {
		statement := s.jobsByEnd + fmt.Sprintf(afterJob, to.Unix(), row.end, row.eligible, uint64(row.key), t.pageSize)
		jobs, rows, err := t.readJobs(ctx, s, statement, &row, skip)
		if err != nil {
			return t.forgetOn(err)
		}
		for _, job := range jobs {
			each(job.Job)
		}
		more = rows == t.pageSize
	}
	return nil
}

// readJobs returns a statement's finished jobs, and how many rows it gave. The last stays in row.
func (t *Tables) readJobs(ctx context.Context, s *schema, statement string, row *jobRow, skip func(error)) (jobs []keyedJob, rows int, err error) {
	err = t.query(ctx, statement, nil, row.destinations(), func() {
		rows++
		// A revoked job is a federation's copy of one that ran elsewhere.
		if job, err := row.job(s); err != nil {
			skip(err)
		} else if job.State.Finished() && job.State != record.Revoked {
			jobs = append(jobs, keyedJob{job, row.key})
		}
	})
	for _, job := range jobs {
		if job.User.Name == "" && job.User.HasUID { // a site need not have associations
			job.User.Name = t.userName(ctx, job.User.UID)
		}
	}
	return jobs, rows, err
}

// WithSteps reads the jobs again, with their steps. It leaves out those that are no longer there.
func (t *Tables) WithSteps(ctx context.Context, jobs []*record.Job, skip func(error)) ([]*record.Job, error) {
	s, err := t.currentSchema(ctx)
	if err != nil {
		return nil, err
	}
	var whole []*record.Job
	for batch := range slices.Chunk(jobs, min(jobsPerList, t.pageSize)) {
		found, err := t.readAgain(ctx, s, batch, skip)
		if err == nil {
			err = t.addSteps(ctx, s, found, skip)
		}
		if err != nil {
			return nil, t.forgetOn(err)
		}
		for _, key := range slices.Sorted(maps.Keys(found)) {
			whole = append(whole, found[key])
		}
	}
	return whole, nil
}

func (t *Tables) readAgain(ctx context.Context, s *schema, jobs []*record.Job, skip func(error)) (map[number]*record.Job, error) {
	wanted := make(map[model.AttemptID]bool, len(jobs))
	ids := make([]number, len(jobs))
	for i, job := range jobs {
		wanted[job.AttemptID("")], ids[i] = true, number(job.Raw)
	}
	sameID, _, err := t.readJobs(ctx, s, s.jobsByID+" WHERE j.id_job IN "+numbers(ids), new(jobRow), skip)
	found := make(map[number]*record.Job, len(jobs))
	for _, job := range sameID {
		if wanted[job.AttemptID("")] {
			found[job.key] = job.Job
		}
	}
	return found, err
}
