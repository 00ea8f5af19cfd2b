package site

import (
	"context"
	"time"

	"inquest/collectors/joblog"
	"inquest/collectors/lsf"
	"inquest/collectors/nodelog"
	"inquest/collectors/slurm/ctldlog"
	"inquest/collectors/slurm/export"
	"inquest/daemon/importer"
	"inquest/daemon/pipeline"
	"inquest/internal/model"
	"inquest/internal/scan"
	"inquest/internal/store"
)

// importFormats lists what `import` reads. The first that recognizes a file gets it, so the strictest come first.
func (s *Site) importFormats(rules *scan.Catalogue) []importer.Formats {
	return []importer.Formats{
		{Scheduler: model.LSF, List: lsf.Formats(s.Config.LSF)},
		{Scheduler: model.Slurm, List: []model.Format{&ctldlog.Format{Now: time.Now()}}},
		{List: []model.Format{nodelog.Format{Rules: rules, Now: time.Now()}, export.Topology()}},
		{Scheduler: model.Slurm, List: export.Formats()},
	}
}

// Importer returns an importer of the site's formats. It finds job output under the folder logs, if that is given.
func (s *Site) Importer(hints model.Export, logs string) (*importer.Importer, error) {
	rules, err := s.Rules()
	if err != nil {
		return nil, err
	}
	im := &importer.Importer{
		Formats: s.importFormats(rules), Advise: export.Advise, Hints: hints, Logs: logs, Cluster: s.Config.Cluster,
		Pipeline: pipeline.Options{Examiner: s.Examiner(rules), Log: s.Log}, Maintenance: s.Config.Maintenance, Lease: s.Config.Lease.Std(),
	}
	if logs != "" {
		im.Pipeline.Reader, err = joblog.NewFolder(logs, rules, hints.Zone)
	}
	return im, err
}

// StoreForImport opens the store, unless there is nothing to put into it: then no empty one is left behind.
func (s *Site) StoreForImport(ctx context.Context, wanted bool) (*store.Store, error) {
	if !wanted {
		return store.Open(ctx, store.Memory, store.Options{Create: true})
	}
	return s.ReserveStore(ctx)
}
