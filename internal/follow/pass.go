package follow

import (
	"context"
	"errors"
	"io"
	"slices"

	"inquest/internal/model"
)

// pass is one call of Read.
type pass struct {
	log      *Log
	each     func(Record)
	position Position
	result   Result
	budget   int64

	stamps                 []uint64 // of the archives that exist
	found                  []Mark   // those that belong to a file that exists
	hole                   bool     // a numbered archive that was still to be read is missing
	disturbed              bool     // an archive had news, or vanished
	wantedBytes, doneBytes int64
}

// run reads what is new. live is nil if there is no live file.
func (p *pass) run(ctx context.Context, live *file) error {
	known := Mark{}
	if live != nil {
		s, err := p.resume(live, false)
		if err != nil {
			return err
		}
		known, p.wantedBytes, p.found = s.origin, live.size, []Mark{s.origin}
	}
	if known.Offset == 0 {
		p.position.Quiet = 0
	}
	if p.position.Quiet < quietPasses || known.Offset < distinctSize {
		if err := p.readArchives(ctx, live); err != nil || p.result.Behind {
			return err
		}
		if live != nil {
			if err := p.checkForLoss(ctx, live); err != nil || p.result.Behind {
				return err
			}
		}
		p.settle(known)
	}
	if live == nil {
		return nil
	}
	s, err := p.resume(live, false)
	if err != nil {
		return err
	}
	err = p.deliver(ctx, s)
	p.position.advance(s.origin, s.mark())
	return err
}

// settle counts a look at the archives, and in the end forgets those that are gone.
func (p *pass) settle(live Mark) {
	if p.disturbed {
		p.position.Quiet = 0
		return
	}
	if p.position.Quiet = min(p.position.Quiet+1, quietPasses); p.position.Quiet == quietPasses {
		p.position.Marks = slices.DeleteFunc(p.position.Marks, func(mark Mark) bool {
			return mark != live && !slices.Contains(p.stamps, mark.Stamp)
		})
	}
}

// resume returns f's content after the furthest mark that fits it, or all of it.
func (p *pass) resume(f *file, archived bool) (*stream, error) {
	for _, mark := range p.position.candidates(f.head) {
		s, err := f.streamAt(mark, p.log.Split)
		truncated := errors.Is(err, errShorter) && (!archived || f.head[0] == 0)
		if !truncated && !errors.Is(err, errOtherContent) {
			return s, err
		}
	}
	return f.streamAt(Mark{}, p.log.Split)
}

// deliver hands over whole records until the stream or the budget ends.
func (p *pass) deliver(ctx context.Context, s *stream) error {
	for start := s.offset; ctx.Err() == nil; start = s.offset {
		if p.budget <= 0 {
			p.result.Behind = true
			p.doneBytes += s.consumed()
			return nil
		}
		record, err := s.Next()
		var overlong OverlongError
		switch {
		case err == nil:
			p.each(record)
		case errors.As(err, &overlong):
			p.skip(s.file, overlong.Line, overlong.Error())
		case errors.Is(err, io.EOF):
			return nil
		default:
			return err
		}
		p.budget -= s.offset - start
	}
	return ctx.Err()
}

func (p *pass) skip(path string, line int64, reason string) {
	if skipped := (model.Skipped{File: path, Line: line, Reason: reason}); !slices.Contains(p.result.Skipped, skipped) {
		p.result.Skipped = append(p.result.Skipped, skipped)
	}
}
