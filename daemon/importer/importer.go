// Package importer loads exported history into a store, and has it judged as if
// it had been watched live. It tells by content what each file is.
package importer

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"inquest/config"
	"inquest/daemon/pipeline"
	"inquest/internal/isolate"
	"inquest/internal/model"
	"inquest/internal/store"
)

// Formats is the formats of one scheduler or, if Scheduler is empty, of any.
type Formats struct {
	Scheduler model.Scheduler
	List      []model.Format
}

// Importer is one run of an import.
type Importer struct {
	// Formats is in the order in which they are tried on a file, and in which files are read.
	Formats []Formats
	// Advise, unless nil, says what a file of none of them is, or "", and which command exports a better one.
	Advise func(*model.Export) (cause, command string)
	// Hints is what the user has said about the files: Zone, DateOrder and Columns.
	Hints model.Export
	// Cluster, unless empty, is the cluster of every record, whatever the files say.
	Cluster string
	// Logs is the folder in which Pipeline.Reader finds job output, if any.
	Logs string

	Pipeline    pipeline.Options
	Maintenance config.Maintenance
	Lease       time.Duration
	Progress    func(Progress)
}

// Progress is how far an import has come.
type Progress struct {
	// File is the one that is being read, or empty while the jobs are judged.
	File string
	// Done is the share of all files' bytes that has been read, and then that of the jobs that has been judged.
	Done float64
	Jobs int
}

// Run reads the files that Survey found, and judges their jobs. A file that
// cannot be read is listed in the result; an error is the store's.
func (im *Importer) Run(ctx context.Context, s *store.Store, files []*File) (Result, error) {
	stored, err := s.Clusters(ctx)
	if err != nil {
		return Result{}, err
	}
	r := run{Importer: im, names: newNaming(im.Cluster, files, stored)}
	for _, file := range files {
		r.size += file.size
	}
	leases, ctx := errgroup.WithContext(ctx)
	r.clusters = newClusters(im, s, leases)
	if err = s.Load(ctx, func() error { return r.readAll(ctx, files) }); err == nil {
		err = r.judge(ctx)
	}
	r.clusters.release()
	return r.result, cmp.Or(leases.Wait(), err)
}

type run struct {
	*Importer
	names    *naming
	clusters *clusters
	result   Result

	size, done int64 // bytes of all files, and of those that are finished
	jobs       int
}

func (r *run) readAll(ctx context.Context, files []*File) error {
	files = slices.Clone(files)
	slices.SortStableFunc(files, func(a, b *File) int {
		return cmp.Or(a.begins.Compare(b.begins), cmp.Compare(a.rank, b.rank), cmp.Compare(a.Path, b.Path))
	})
	for _, file := range files {
		report := &FileReport{File: file.Path, Format: file.formatName(), Ignored: file.ignored()}
		r.result.Files = append(r.result.Files, report)
		problem := file.problem
		if problem == nil {
			var err error
			if problem, err = r.read(ctx, file, report); err != nil {
				return err
			}
		}
		report.finish(problem)
		if report.Failed() && file.command != "" {
			report.Error += "; this exports a file that can be read: " + file.command
		}
		r.done += file.size
	}
	r.result.Notes = r.names.notes()
	return nil
}

// judge drains the pipelines, and meanwhile tells how much of their work is done.
func (r *run) judge(ctx context.Context) error {
	all := max(r.clusters.backlog(ctx), 1)
	drained := make(chan error)
	go func() { drained <- r.clusters.drain(ctx) }()
	ticker := time.NewTicker(time.Second)
	defer ticker.Stop()
	for done := 0.0; ; done = max(done, 1-float64(r.clusters.backlog(ctx))/float64(all)) {
		r.Progress(Progress{Done: done, Jobs: r.jobs})
		select {
		case err := <-drained:
			return err
		case <-ticker.C:
		}
	}
}

// batch is facts on their way from a file to the store.
type batch struct {
	cluster string
	facts   model.Facts
	read    int64 // bytes of the file
}

// read parses a file while its earlier batches are stored. The problem is the file's, and the error the store's.
func (r *run) read(ctx context.Context, file *File, report *FileReport) (problem, err error) {
	text, problem := file.open()
	if problem != nil {
		return problem, nil
	}
	defer text.Close()
	batches := make(chan batch)
	group, ctx := errgroup.WithContext(ctx)
	export := r.export(file, text)
	export.Cluster = func(named string) string { return r.names.of(file, named) }
	export.Emit = func(cluster string, facts model.Facts) error {
		select {
		case batches <- batch{cluster, facts, text.consumed()}:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	var held model.ExportReport
	group.Go(func() error {
		defer close(batches)
		problem = isolate.Catch(func() (err error) {
			held, err = file.format.Read(ctx, export)
			return err
		})
		return ctx.Err()
	})
	group.Go(func() error {
		for next := range batches {
			if err := r.store(ctx, file, next, report); err != nil {
				return err
			}
		}
		return nil
	})
	err = group.Wait()
	report.addExport(held)
	return problem, err
}

func (im *Importer) export(file *File, text *content) *model.Export {
	export := im.Hints
	export.Path, export.Modified, export.Head, export.Text = file.Path, file.modified, text.head, text
	return &export
}

func (r *run) store(ctx context.Context, file *File, next batch, report *FileReport) error {
	report.count(&next.facts)
	if !holdsFacts(&next.facts) {
		report.addSkipped(next.facts.Skipped)
		return nil
	}
	p, err := r.clusters.open(ctx, next.cluster, file.scheduler)
	if err != nil {
		return err
	}
	r.jobs += len(next.facts.Attempts)
	next.facts.Backfill = true
	// The name keys a topology: a new copy of a file replaces the old one, and another file adds to it.
	ingested, err := p.Ingest(ctx, "import "+filepath.Base(file.Path), next.facts)
	report.addIngested(next.cluster, ingested)
	progress := Progress{File: file.Path, Jobs: r.jobs}
	if r.size > 0 {
		progress.Done = min(1, float64(r.done+next.read)/float64(r.size))
	}
	r.Progress(progress)
	return err
}

func holdsFacts(f *model.Facts) bool {
	return len(f.Attempts)+len(f.JobEvents)+len(f.NodeEvents)+len(f.Maintenance)+len(f.NodeLogs)+len(f.Signals) > 0 || f.Nodes != nil || f.Topology != nil
}
