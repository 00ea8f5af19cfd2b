package joblog

import (
	"context"
	"errors"
	"fmt"
	"time"

	"golang.org/x/time/rate"

	"inquest/config"
	"inquest/internal/model"
	"inquest/internal/scan"
)

// cooldown is how long a reader that timed out keeps its slot after it is gone.
// Many hung filesystems let a reader be killed, and would be tried without a pause.
const cooldown = 10 * time.Second

// lookupsPerFile is how many lookups of a missing file cost the budget as much as
// one that is read. Most of a backfill's files may be gone, and a lookup opens nothing.
const lookupsPerFile = 100

// Pool reads output for the daemon, in child processes. Where it may, each runs
// as the job's owner; otherwise as the daemon's own user; and never as root.
type Pool struct {
	limits      config.JobOutput
	accounts    Accounts
	changesUser bool

	lookups   *refundableLimiter
	bytes     *rate.Limiter
	mounts    mounts
	slots     *mountLimiter
	workers   workers
	bookmarks bookmarks
	missing   missingFolders
}

var _ model.OutputReader = (*Pool)(nil)

// NewPool returns a pool. It starts its children as they are needed, by running
// this binary with [ReaderCommand].
func NewPool(limits config.JobOutput, catalogue *scan.Catalogue, accounts Accounts) *Pool {
	return &Pool{
		limits: limits, accounts: accounts, changesUser: mayChangeUser(),
		lookups: newRefundableLimiter(lookupsPerFile * limits.FilesPerSecond),
		bytes:   rate.NewLimiter(rate.Limit(limits.BytesPerSecond), int(limits.BytesPerSecond)),
		slots:   newMountLimiter(limits.ReadersPerMount),
		workers: workers{start: startChild, rules: catalogue.Pack()},
	}
}

// Close ends the idle readers, and each of the others when its read is over.
func (p *Pool) Close() { p.workers.close() }

// Read implements model.OutputReader.
func (p *Pool) Read(ctx context.Context, request model.OutputRequest) model.Output {
	return p.read(ctx, request, func(*task) {}).Output
}

// read plans a task, lets adjust change it, and runs it.
func (p *Pool) read(ctx context.Context, request model.OutputRequest, adjust func(*task)) outcome {
	attempt := &request.Attempt
	if !p.limits.Enabled {
		return outcome{Output: unread("reading it is turned off (job_output.enabled)")}
	}
	if nothingToRead(attempt) {
		return outcome{Output: noFiles(attempt)}
	}
	owner, err := findOwner(ctx, p.accounts, attempt, p.changesUser)
	if err != nil {
		return outcome{Output: ownerUnknown(err)}
	}
	var as identity
	if p.changesUser {
		if owner.UID == 0 {
			return outcome{Output: unread("the job is root's, and the daemon never reads output as root")}
		}
		as = identity{Change: true, UID: owner.UID, GID: owner.GID, Groups: owner.Groups}
	}
	t := newTask(request, owner, int64(p.limits.BytesPerFile), time.Now())
	for i := range t.Files {
		t.Files[i].After = p.bookmarks.before(t.Files[i].Path, attempt.Start)
	}
	t.OnlyEnd = attempt.Clean()
	adjust(&t)
	if out, known := p.missing.cached(&t); known {
		return out
	}
	out := p.dispatch(ctx, t, as)
	p.missing.note(t.Owner, out.MissingFolder)
	p.bookmarks.note(out.Bookmarks, attempt.Start)
	return out
}

// dispatch runs a task within the budget, and the cap on its mount.
func (p *Pool) dispatch(ctx context.Context, t task, as identity) outcome {
	slot, err := p.await(ctx, &t)
	if err != nil {
		return outcome{Output: postponed("%s: %v", t.place(), err)}
	}
	worker, err := p.workers.get(as)
	if err != nil {
		p.slots.release(slot)
		return outcome{Output: postponed("no reader could be started: %v", err)}
	}
	timeout := t.timeout(p.limits)
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	out, err := worker.run(limited, t)
	if err == nil {
		p.lookups.refund((lookupsPerFile - 1) * out.Missing)
		p.lookups.charge(lookupsPerFile * out.Logs)
		p.spend(out.BytesRead)
		p.workers.put(worker)
		p.slots.release(slot)
		return out
	}
	hung := errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil
	go p.discard(worker, slot, hung)
	if hung {
		return outcome{Output: t.timedOut(timeout)}
	}
	return outcome{Output: postponed("%s: the reader failed: %v", t.place(), err)}
}

var errBudget = errors.New("the budget for reading output is spent for now")

func (p *Pool) await(ctx context.Context, t *task) (*slot, error) {
	ctx, cancel := context.WithTimeout(ctx, p.limits.Timeout.Std())
	defer cancel()
	if p.bytes.Wait(ctx) != nil {
		return nil, errBudget
	}
	for range t.Files {
		if p.lookups.wait(ctx, lookupsPerFile) != nil {
			return nil, errBudget
		}
	}
	mount := p.mounts.of(t.place())
	slot, err := p.slots.acquire(ctx, mount, t.Owner)
	if errors.Is(err, errStuck) {
		return nil, fmt.Errorf("the filesystem %s does not answer: %w", mount, err)
	} else if err != nil {
		return nil, errBudget
	}
	return slot, nil
}

// spend charges for bytes already read, so it is the next read that waits.
func (p *Pool) spend(bytes int64) {
	for burst := int64(p.bytes.Burst()); bytes > 0; bytes -= burst {
		p.bytes.ReserveN(time.Now(), int(min(bytes, burst)))
	}
}

// discard frees a failed reader's slot only once its process has ended, which caps stuck readers.
func (p *Pool) discard(failed reader, slot *slot, hung bool) {
	failed.stop()
	if hung {
		time.Sleep(cooldown)
	}
	p.slots.release(slot)
}
