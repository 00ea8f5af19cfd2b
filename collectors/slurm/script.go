package slurm

import (
	"context"
	"strconv"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"inquest/internal/jobscript"
	"inquest/internal/model"
)

// scriptsPerSecond limits the calls for stored scripts. Each is for one job, since
// in an answer for several, one job's script could pass for another's.
const scriptsPerSecond, scriptBurst = 1, 20

// storedScripts is what a finder knows of the scripts in accounting.
type storedScripts struct {
	mu      sync.Mutex
	stored  bool
	checked timer
	calls   *rate.Limiter
}

var _ model.ScriptFinder = (*finder)(nil)

// ScriptLogs implements model.ScriptFinder.
func (f *finder) ScriptLogs(ctx context.Context, attempt *model.Attempt) []model.LogPath {
	ctx, cancel := context.WithTimeout(ctx, briefTimeout)
	defer cancel()
	if attempt.Scheduler != model.Slurm || !f.mayAskForScript(ctx) {
		return nil
	}
	id := strconv.FormatInt(attempt.ID.Raw, 10)
	if _, _, inArray := attempt.ArrayTask(); inArray {
		id = attempt.Job
	}
	// Its heading reads as commands without redirections, and a refusal leaves no text.
	script, _ := f.collector.output(ctx, "sacct", "--local", "--batch-script", "--jobs="+id)
	return jobscript.Logs(script, attempt, attempt.WorkDir)
}

func (f *finder) mayAskForScript(ctx context.Context) bool {
	s := &f.scripts
	s.mu.Lock()
	defer s.mu.Unlock()
	if now := f.now(); s.checked.due(now) {
		values, _ := f.collector.controllerSettings(ctx) // without them, none is asked for until the next try
		s.stored, s.calls = values.lists("AccountingStoreFlags", "job_script"), rate.NewLimiter(scriptsPerSecond, scriptBurst)
		s.checked.wait(now, 10*time.Minute)
	}
	return s.stored && s.calls.Allow()
}
