package pipeline

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"inquest/internal/isolate"
	"inquest/internal/model"
	"inquest/internal/store"
)

const (
	// followsPerSecond leaves most of the reader's budget to jobs that have failed.
	followsPerSecond = 10
	// maxFollows is how many tails one pass takes, and how many may be under way.
	maxFollows = 200
	// followWait is how long a pass waits. Slower tails count in the next one.
	followWait = 2 * time.Second
)

// runningStage is the state of FollowRunning.
type runningStage struct {
	lastPass time.Time
	// tailedAt holds the jobs that have been followed, until accounting has them.
	tailedAt map[model.AttemptID]time.Time
	inFlight map[model.AttemptID]bool
	setAside map[model.AttemptID]bool
	// stopped holds the jobs that are listed as such, and nextSample when a suspect's usage is due again.
	stopped    map[model.AttemptID]bool
	nextSample map[model.AttemptID]time.Time
	done       chan tail // has room for all that are in flight
}

// tail is what following one job yielded.
type tail struct {
	attempt         *model.Attempt
	earlier, output model.Output
	err             error     // the reader's panic
	at              time.Time // before the look
	// erred says that the output holds an error, and sampled that the job's usage was asked for.
	erred, sampled bool
}

// FollowRunning is the Stage that reads what running jobs have added to their
// output. The victims of a broken fabric often hang for hours before they end.
func (p *Pipeline) FollowRunning(ctx context.Context) (bool, error) {
	follower, follows := p.Reader.(model.OutputFollower)
	if !follows {
		return false, nil
	}
	if p.running.done == nil {
		p.running = runningStage{
			tailedAt: map[model.AttemptID]time.Time{}, inFlight: map[model.AttemptID]bool{}, setAside: map[model.AttemptID]bool{},
			nextSample: map[model.AttemptID]time.Time{}, done: make(chan tail, maxFollows),
		}
	}
	running, err := p.cluster.Running(ctx)
	if err != nil {
		return false, err
	}
	running = slices.DeleteFunc(running, func(a model.Attempt) bool { return len(a.Output.Files) == 0 })
	if err := errors.Join(p.forgetEnded(ctx, running), p.forgetStopped(ctx, running)); err != nil {
		return false, err
	}
	if err := p.startTails(ctx, follower, p.running.choose(running, p.Now())); err != nil {
		return false, err
	}
	tails := p.running.await(ctx)
	for i := range tails {
		p.observe(&tails[i])
	}
	p.sampleUsage(ctx, tails)
	return false, isolate.Run(tails, func(tails []tail) error { return p.storeTails(ctx, tails) }, func(t tail, cause error) error {
		item := model.SetAside{Stage: model.StageFollow, Attempt: t.attempt.ID, Item: "job " + t.attempt.Job}
		p.running.setAside[item.Attempt] = true
		p.logSetAside(&item, cause)
		return p.cluster.Update(ctx, func(tx *store.Tx) error { return tx.PutSetAside(ctx, item, cause) })
	})
}

// choose gives half of a pass to the largest jobs, and half to those with the most time used since their last turn.
func (r *runningStage) choose(running []model.Attempt, now time.Time) []model.Attempt {
	elapsed := max(now.Sub(r.lastPass), time.Second)
	count := min(int(elapsed.Seconds())*followsPerSecond, maxFollows-len(r.inFlight))
	r.lastPass = now

	running = slices.DeleteFunc(running, func(a model.Attempt) bool { return r.inFlight[a.ID] || r.setAside[a.ID] })
	slices.SortStableFunc(running, func(a, b model.Attempt) int { return cmp.Compare(sizeOf(&b), sizeOf(&a)) })
	if len(running) <= count {
		return running
	}
	unseen := func(a *model.Attempt) float64 {
		return sizeOf(a) * now.Sub(cmp.Or(r.tailedAt[a.ID], a.Start)).Seconds()
	}
	slices.SortStableFunc(running[count/2:], func(a, b model.Attempt) int { return cmp.Compare(unseen(&b), unseen(&a)) })
	return running[:count]
}

// sizeOf counts a GPU as a node: a hung job on eight GPUs costs as much as one on eight nodes.
func sizeOf(a *model.Attempt) float64 {
	return max(float64(a.NodeCount)*cmp.Or(a.Share, 1), float64(a.GPUs))
}

func (p *Pipeline) startTails(ctx context.Context, follower model.OutputFollower, chosen []model.Attempt) error {
	ids := make([]model.AttemptID, len(chosen))
	for i := range chosen {
		ids[i] = chosen[i].ID
	}
	known, err := p.cluster.Outputs(ctx, ids)
	if err != nil {
		return err
	}
	for i := range chosen {
		l := tail{attempt: &chosen[i], at: p.Now()}
		request, err := OutputRequest(ctx, &p.cluster.View, l.attempt)
		if err != nil {
			return err
		}
		if earlier := known[l.attempt.ID]; earlier != nil {
			l.earlier = *earlier
		}
		p.running.inFlight[l.attempt.ID], p.running.tailedAt[l.attempt.ID] = true, p.Now()
		go func() {
			l.err = isolate.Catch(func() error { l.output = follower.Follow(ctx, request, l.earlier); return nil })
			l.output.DropImplausibleTimes()
			p.running.done <- l
		}()
	}
	return nil
}

func (r *runningStage) await(ctx context.Context) []tail {
	ctx, cancel := context.WithTimeout(ctx, followWait)
	defer cancel()
	var tails []tail
	for len(r.inFlight) > 0 {
		select {
		case l := <-r.done:
			delete(r.inFlight, l.attempt.ID)
			tails = append(tails, l)
		case <-ctx.Done():
			return tails
		}
	}
	return tails
}
