package why

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"runtime"

	"inquest/correlate/verdict/reading"
	"inquest/internal/human"
	"inquest/internal/model"
	"inquest/internal/scan"
)

// StandardInput is the file name that stands for it.
const StandardInput = "-"

// FileScanner judges files of job output, with nothing else known of their jobs.
type FileScanner struct {
	Rules *scan.Catalogue
	// Run, if set, picks one job's text from a file that several wrote to.
	Run   *scan.Run
	Stdin io.Reader
}

// Scanned is the verdict on one file, or why there is none.
type Scanned struct {
	Verdict model.FileVerdict
	Err     error
}

// Start scans files side by side, and returns where each one's result will arrive.
func (s FileScanner) Start(paths []string) []chan Scanned {
	results := make([]chan Scanned, len(paths))
	queue := make(chan int, len(paths))
	for i := range paths {
		results[i] = make(chan Scanned, 1)
		queue <- i
	}
	close(queue)
	for range min(runtime.GOMAXPROCS(0), len(paths)) {
		go func() {
			for i := range queue {
				verdict, err := s.judge(paths[i])
				results[i] <- Scanned{verdict, err}
			}
		}()
	}
	return results
}

func (s FileScanner) judge(path string) (model.FileVerdict, error) {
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
	verdict := model.FileVerdict{File: path, Judgement: reading.Judge(output, s.Rules)}
	if err != nil {
		verdict.Confidence = verdict.Confidence.Lower()
	}
	return verdict, nil
}

func (s FileScanner) read(path string) (model.OutputFile, error) {
	options := scan.Options{Path: path, Run: s.Run}
	if path == StandardInput {
		return s.Rules.Scan(s.Stdin, options)
	}
	file, err := os.Open(path)
	if err != nil {
		return model.OutputFile{}, err
	}
	defer file.Close()
	return s.Rules.Scan(file, options)
}
