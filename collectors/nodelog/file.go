package nodelog

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"inquest/internal/follow"
	"inquest/internal/logline"
)

// positionLifetime is how long the position in a file that no pattern matches
// is kept: its file server may only be away.
const positionLifetime = 24 * time.Hour

// file is one live log.
type file struct {
	log follow.Log
	origin
	// listed is when a pattern last matched it, and caughtUp when it last held nothing unread.
	listed, caughtUp time.Time
	// idle is how it looked when a read last found nothing new. While it looks
	// so, it need not be opened, which matters with a file for each node.
	idle fs.FileInfo
}

func (s *Source) file(path string, now time.Time) *file {
	if s.files[path] == nil {
		s.files[path] = &file{log: follow.Log{Path: path, Split: logline.Split}, listed: now}
		s.files[path].Zone, s.files[path].hosts = s.zone, hostsInPath(path)
	}
	return s.files[path]
}

func (s *Source) readFile(ctx context.Context, path string, r *pollState) error {
	f := s.file(path, r.Now)
	f.listed = r.Now
	info, err := inspect(path)
	if err != nil {
		return err
	}
	if info != nil {
		r.existing++
	}
	if f.unchanged(info) {
		f.caughtUp, r.share = r.Now, r.share+1
		return nil
	}
	f.setClock(info, r.Now)
	f.log.Folders = &r.folders
	defer func() { f.log.Folders = nil }() // or an idle file would keep this poll's listings
	result, err := f.log.Read(ctx, s.cursor.Positions[path], r.Since, func(record follow.Record) {
		r.bytes += len(record.Text)
		s.reader.read(&record, &f.origin)
	})
	if err != nil {
		return err
	}
	s.cursor.Positions[path], f.idle = result.Position, nil
	r.moved, r.behind, r.share = r.moved || result.Moved, r.behind || result.Behind, r.share+result.Share
	r.facts.Skipped = append(r.facts.Skipped, result.Skipped...)
	if !result.Behind {
		f.caughtUp = r.Now
	}
	if !result.Behind && !result.Moved {
		f.idle = info
	}
	return nil
}

func (f *file) unchanged(info fs.FileInfo) bool {
	return f.idle != nil && info != nil && os.SameFile(f.idle, info) && f.idle.Size() == info.Size() && f.idle.ModTime().Equal(info.ModTime())
}

func (f *file) setClock(info fs.FileInfo, now time.Time) {
	f.Now, f.Written, f.Watched = now, now, time.Time{}
	if now.Sub(f.caughtUp) <= MaxWatchGap {
		f.Watched = f.caughtUp
	} else if info != nil && info.ModTime().Before(now) {
		f.Written = info.ModTime()
	}
}

func (s *Source) dropVanished(now time.Time) {
	for path := range s.cursor.Positions {
		if now.Sub(s.file(path, now).listed) > positionLifetime {
			delete(s.files, path)
			delete(s.cursor.Positions, path)
		}
	}
}

// inspect returns nil for a file that does not exist. Opening a pipe could block for ever.
func inspect(path string) (fs.FileInfo, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file", path)
	default:
		return info, nil
	}
}
