package main

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"inquest/daemon/why"
	"inquest/internal/model"
	"inquest/internal/render"
	"inquest/internal/scan"
)

// scanGCPercent lets the scan of a small file end before the first collection.
const scanGCPercent = 400

func (a *app) scanCommand() *cobra.Command {
	var job string
	cmd := &cobra.Command{
		Use:   "scan FILE...",
		Short: "Say why a job failed, from its output alone",
		Long: "Scan reads each file to its end and gives a verdict on it. It needs no scheduler and no daemon.\n" +
			"A file may be compressed with gzip; - is standard input. Of a file that several jobs or\n" +
			"attempts appended to, the last is judged.",
		Example: "  inquest scan slurm-4117042.out\n  inquest scan --json logs/*.err\n  cat job.out job.err | inquest scan -",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			if first := slices.Index(paths, why.StandardInput); first >= 0 && slices.Contains(paths[first+1:], why.StandardInput) {
				return usagef("standard input can be read only once")
			}
			debug.SetGCPercent(scanGCPercent)
			catalogue, err := a.site.Rules()
			if err != nil {
				return err
			}
			scanner := why.FileScanner{Rules: catalogue, Stdin: a.stdin}
			if job != "" {
				scanner.Run = &scan.Run{Jobs: []string{job}}
			}
			return a.printScans(cmd.Context(), scanner.Start(paths))
		},
	}
	cmd.Flags().StringVar(&job, "job", "", "judge the text of the job with this `ID`, in a file that several jobs wrote to")
	a.addRulesFlag(cmd)
	return cmd
}

// printScans prints in the order of the command line. A file that cannot be
// read keeps no other from its verdict.
func (a *app) printScans(ctx context.Context, scans []chan why.Scanned) error {
	var failures []error
	printed := false
	for _, pending := range scans {
		var result why.Scanned
		select {
		case result = <-pending:
		case <-ctx.Done():
			return errors.New("interrupted")
		}
		if result.Err != nil {
			failures = append(failures, result.Err)
			continue
		}
		if err := a.printFileVerdict(result.Verdict, printed); err != nil {
			return err
		}
		printed = true
	}
	return errors.Join(failures...)
}

func (a *app) printFileVerdict(verdict model.FileVerdict, follows bool) error {
	if a.flags.json {
		return printJSON(a.stdout, verdict)
	}
	if follows {
		fmt.Fprintln(a.stdout)
	}
	return render.FileVerdict(a.stdout, verdict, time.Local)
}
