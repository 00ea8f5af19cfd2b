package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"runtime"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"inquest/correlate/verdict/reading"
	"inquest/internal/human"
	"inquest/internal/model"
	"inquest/internal/render"
	"inquest/internal/scan"
)

// maxScanners bounds the memory of `scan` on a machine with many cores.
const maxScanners = 8

// standardInput is the file name that stands for it.
const standardInput = "-"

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
			if first := slices.Index(paths, standardInput); first >= 0 && slices.Contains(paths[first+1:], standardInput) {
				return usagef("standard input can be read only once")
			}
			catalogue, err := a.loadRules()
			if err != nil {
				return err
			}
			scanner := fileScanner{catalogue: catalogue, stdin: a.stdin}
			if job != "" {
				scanner.run = &scan.Run{Jobs: []string{job}}
			}
			return a.printScans(cmd.Context(), scanner.start(paths))
		},
	}
	cmd.Flags().StringVar(&job, "job", "", "judge the text of the job with this `ID`, in a file that several jobs wrote to")
	a.addRulesFlag(cmd)
	return cmd
}

// printScans prints in the order of the command line. A file that cannot be
// read keeps no other from its verdict.
func (a *app) printScans(ctx context.Context, scans []chan scanned) error {
	var failures []error
	printed := false
	for _, pending := range scans {
		var result scanned
		select {
		case result = <-pending:
		case <-ctx.Done():
			return errors.New("interrupted")
		}
		if result.err != nil {
			failures = append(failures, result.err)
			continue
		}
		if err := a.printFileVerdict(result.verdict, printed); err != nil {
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

type fileScanner struct {
	catalogue *scan.Catalogue
	run       *scan.Run
	stdin     io.Reader
}

type scanned struct {
	verdict model.FileVerdict
	err     error
}

// start scans files side by side, and returns where each one's result will arrive.
func (s fileScanner) start(paths []string) []chan scanned {
	results := make([]chan scanned, len(paths))
	queue := make(chan int, len(paths))
	for i := range paths {
		results[i] = make(chan scanned, 1)
		queue <- i
	}
	close(queue)
	for range min(runtime.GOMAXPROCS(0), maxScanners) {
		go func() {
			for i := range queue {
				verdict, err := s.judge(paths[i])
				results[i] <- scanned{verdict, err}
			}
		}()
	}
	return results
}

func (s fileScanner) judge(path string) (model.FileVerdict, error) {
	file, err := s.read(path)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	output := model.Output{Files: []model.OutputFile{file}}
	note := func(format string, args ...any) {
		output.Unchecked = append(output.Unchecked, model.Unchecked{Source: model.SourceOutput, Reason: fmt.Sprintf(format, args...)})
	}
	switch {
	case err != nil && (file.Lines == 0 || errors.Is(err, scan.ErrNotTheirs)):
		return model.FileVerdict{}, fmt.Errorf("%s: %w", path, err)
	case err != nil:
		note("%s could not be read past line %d: %v", path, file.Lines, err)
	}
	if file.OtherRuns > 0 {
		note("%s also holds the output of %s, which was left out", path, human.Count(file.OtherRuns, "other run"))
	}
	verdict := model.FileVerdict{File: path, Judgement: reading.Judge(output, s.catalogue)}
	if err != nil {
		verdict.Confidence = verdict.Confidence.Lower()
	}
	return verdict, nil
}

func (s fileScanner) read(path string) (model.OutputFile, error) {
	options := scan.Options{Path: path, Run: s.run}
	if path == standardInput {
		return s.catalogue.Scan(s.stdin, options)
	}
	file, err := os.Open(path)
	if err != nil {
		return model.OutputFile{}, err
	}
	defer file.Close()
	return s.catalogue.Scan(file, options)
}
