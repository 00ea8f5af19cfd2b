package joblog

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"syscall"
	"time"

	"inquest/internal/model"
	"inquest/internal/scan"
)

var (
	errDiscarded   = errors.New("the job discarded its output")
	errNotRegular  = errors.New("not a regular file")
	errWrongOwner  = errors.New("it does not belong to the job's owner")
	errStale       = errors.New("it was last written before this attempt began")
	errOverwritten = errors.New("it was written after this attempt ended, and nothing in it shows which text is this attempt's")
)

func (t *task) read(target *target, rules Rules, zone *time.Location) fileResult {
	r := fileResult{target: target}
	file, info, err := t.open(target.Path)
	if err != nil {
		r.err = err
		return r
	}
	defer file.Close()
	catalogue, err := rules()
	if err != nil {
		r.err = err
		return r
	}

	modified, end := info.ModTime(), info.Size()
	// Its owner can set any time, which many filesystems cut down to the 25th century.
	if !model.Plausible(modified) || modified.After(time.Now().AddDate(1, 0, 0)) {
		modified = cmp.Or(target.Earliest, time.Now())
	}
	if t.Following {
		end = scan.LineStart(file, end) // the last line may be half written
	}
	r.bookmark = bookmark{Bookmark: bookmarkAt(file, end), Modified: modified}
	if modified.Before(target.Earliest) {
		r.err = errStale
		return r
	}
	from, continues := target.start(file, end)
	if t.OnlyEnd && end-from.Offset > endSize {
		from = model.Bookmark{Offset: scan.LineStart(file, end-endSize)}
	}
	run := target.Run
	overwritten := !target.Latest.IsZero() && modified.After(target.Latest)
	run.Doubtful = run.Doubtful || overwritten

	extent := scan.Extent{From: from.Offset, To: end, LinesBefore: from.Lines, Budget: t.Budget}
	r.result, r.err = catalogue.ScanExtent(file, extent, scan.Options{Path: target.Path, Zone: zone, Run: &run})
	r.result.Kind = target.Kind
	r.resumed, r.bookmark.Lines = from.Offset > 0, r.result.LastLine
	if overwritten && errors.Is(r.err, scan.ErrNotTheirs) {
		r.err = errOverwritten
	}
	if continues {
		r.result.OutputFile = scan.Append(target.Known, r.result.OutputFile)
	}
	if t.Following {
		r.result.Bookmark = r.bookmark.Bookmark
	}
	if !target.Earliest.IsZero() {
		r.result.Modified = modified.UTC().Truncate(time.Second)
	}
	return r
}

// start returns where the unread text begins, and whether it continues what is known.
func (t *target) start(file io.ReaderAt, end int64) (from model.Bookmark, continues bool) {
	if known := t.Known.Bookmark; known.Offset <= end && holds(file, known) {
		return known, true
	}
	// A run that left the file no longer than it found it has rewritten it alike.
	if t.After.Offset < end && holds(file, t.After) {
		return t.After, false
	}
	return model.Bookmark{}, false
}

// open opens a regular file of the task's owner. Its path is the user's to
// change at any moment, so what counts is the check of the open descriptor. The
// one before merely keeps devices and FIFOs from being opened at all.
func (t *task) open(path string) (*os.File, fs.FileInfo, error) {
	if path == os.DevNull {
		return nil, nil, errDiscarded
	}
	if _, err := t.checkFile(os.Stat(path)); err != nil {
		return nil, nil, err
	}
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK|syscall.O_NOCTTY, 0)
	if err != nil {
		return nil, nil, err
	}
	info, err := t.checkFile(file.Stat())
	if err != nil {
		file.Close()
		return nil, nil, err
	}
	return file, info, nil
}

func (t *task) checkFile(info fs.FileInfo, err error) (fs.FileInfo, error) {
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, errNotRegular
	}
	if status, ok := info.Sys().(*syscall.Stat_t); t.Owned && (!ok || status.Uid != t.Owner) {
		return nil, errWrongOwner
	}
	return info, nil
}

func isMissing(err error) bool { return errors.Is(err, fs.ErrNotExist) }

// isTransient reports whether an error is the filesystem's, and not the file's.
func isTransient(err error) bool {
	switch errno, _ := errors.AsType[syscall.Errno](err); errno {
	case syscall.EIO, syscall.ESTALE, syscall.ENOTCONN, syscall.ECONNABORTED, syscall.ESHUTDOWN, syscall.EHOSTDOWN:
		return true
	default:
		return errno.Temporary()
	}
}

// causeOf words an error without the path, which the caller gives.
func causeOf(err error) string {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err.Error()
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return fmt.Sprintf("the compressed file is cut short (%v)", err)
	}
	return err.Error()
}
