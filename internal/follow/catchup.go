package follow

import (
	"context"
	"errors"
	"io/fs"
	"slices"
)

// readArchives reads what is new in the rotated files.
func (p *pass) readArchives(ctx context.Context, live *file) error {
	archives, err := p.log.Folders.archives(p.log.Path)
	if err != nil {
		return err
	}
	archives = slices.DeleteFunc(archives, func(a Archive) bool { return a.Modified.Unix() < p.position.Since })
	for _, archive := range archives {
		p.wantedBytes += archive.Size
	}
	for _, archive := range archives {
		budget := p.budget
		err := p.readArchive(ctx, archive.Path, live)
		if p.budget < budget {
			p.position.Oldest = max(p.position.Oldest, archive.generation())
		}
		switch {
		case errors.Is(err, fs.ErrNotExist):
			p.disturbed = true
		case errors.Is(err, fs.ErrPermission):
			p.skip(archive.Path, 0, "permission denied")
		case err != nil:
			return err
		case p.result.Behind:
			p.position.Quiet = 0
			return nil
		}
		p.doneBytes += archive.Size
	}
	p.hole = skipsANumber(archives, p.position.Oldest)
	return nil
}

func (p *pass) readArchive(ctx context.Context, path string, live *file) error {
	f, err := openFile(path)
	if err != nil {
		return err
	}
	defer func() {
		if p.log.parked == nil || p.log.parked.source != f {
			f.close()
		}
	}()
	p.stamps = append(p.stamps, f.stamp)
	finished := slices.ContainsFunc(p.position.Marks, func(mark Mark) bool { return mark.Stamp == f.stamp })
	if finished || live != nil && f.begins(live) {
		return nil
	}
	if !f.gzipped && f.size > 0 && compressed.MatchString(path) {
		p.giveUp(f, "of compressed archives, only gzip is read")
		return nil
	}
	// Until the new file has content, its writer may still hold the old one.
	abandoned := f.gzipped || live != nil && live.size > 0
	err = p.finish(ctx, f, abandoned)
	switch {
	case errors.Is(err, errShorter): // a copy in the making, of what has been read
		return nil
	case isDamage(ctx, err):
		p.giveUp(f, "the archive is damaged: "+err.Error())
		return nil
	}
	return err
}

// finish reads an archive towards its end.
func (p *pass) finish(ctx context.Context, f *file, abandoned bool) error {
	s := p.unpark(f)
	if s == nil {
		var err error
		if s, err = p.resume(f, true); err != nil {
			return err
		}
	}
	err := p.deliver(ctx, s)
	finished := err == nil && !p.result.Behind && abandoned
	if finished {
		if record, ok := s.Rest(); ok {
			p.each(record)
		}
	}
	mark := s.mark()
	if finished {
		mark.Stamp = f.stamp
	}
	p.disturbed = p.disturbed || mark.Offset > s.origin.Offset
	p.position.advance(s.origin, mark)
	p.found = append(p.found, mark)
	if p.result.Behind && f.gzipped {
		s.origin, p.log.parked = mark, s
	} else if s.source != f {
		s.source.close()
	}
	return err
}

// unpark returns the parked stream, if it stands where f is to be resumed.
func (p *pass) unpark(f *file) *stream {
	s := p.log.parked
	if s == nil {
		return nil
	}
	p.log.parked = nil
	if s.source.stamp == f.stamp && slices.Contains(p.position.Marks, s.origin) {
		s.file = f.handle.Name()
		return s
	}
	s.source.close()
	return nil
}

// isDamage tells an error in a file's content from one that may pass.
func isDamage(ctx context.Context, err error) bool {
	var system *fs.PathError
	return err != nil && ctx.Err() == nil && !errors.As(err, &system)
}

// giveUp reports an archive, and leaves it alone until it changes.
func (p *pass) giveUp(f *file, reason string) {
	p.skip(f.handle.Name(), 0, reason)
	p.position.advance(Mark{}, Mark{Stamp: f.stamp})
}
