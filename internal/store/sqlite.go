package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/ncruces/go-sqlite3"
	"github.com/ncruces/go-sqlite3/driver"
	"github.com/ncruces/go-sqlite3/vfs/memdb"
	"golang.org/x/sys/unix"
)

const (
	sqliteReaders = 8
	// Readers get SQLite's small default cache; the writer's holds the indexes' hot pages.
	// A long log lets an index page that many commits change be copied back once.
	writerCache   = "cache_size(-16000)"
	writerPragmas = "&_txlock=immediate&_pragma=synchronous(full)&_pragma=" + writerCache +
		"&_pragma=wal_autocheckpoint(12000)&_pragma=journal_size_limit(67108864)"
	busyTimeout = "_pragma=busy_timeout(30000)"
)

type sqliteEngine struct {
	path        string // empty in memory
	read, write *sql.DB
	release     func()

	mu   sync.Mutex
	lock *os.File
}

func openSQLite(path string, options Options) (_ *sqliteEngine, err error) {
	e := &sqliteEngine{release: func() {}}
	if path == Memory {
		name := fmt.Sprintf("%p", e)
		memdb.Create(name, nil)
		e.release = func() { memdb.Delete(name) }
		return e, e.connect("file:/"+name+"?vfs=memdb", "")
	}
	if e.path, err = privateFile(path, options.Create); err != nil {
		return nil, err
	}
	uri := "file:" + (&url.URL{Path: e.path}).EscapedPath() + "?modeof=" + strings.ReplaceAll(url.QueryEscape(e.path), "+", "%20")
	if options.ReadOnly {
		return e, e.connect(uri+readOnlyMode(e.path), "&_pragma=query_only(true)")
	}
	hideSharedMemory(e.path)
	return e, e.connect(uri, "&_pragma=journal_mode(wal)")
}

// connect makes the pools, which open no connection until they are used.
func (e *sqliteEngine) connect(uri, writerPragma string) error {
	var readErr, writeErr error
	e.write, writeErr = driver.Open(uri+"&"+busyTimeout+writerPragma+writerPragmas, registerCRC32)
	e.read, readErr = driver.Open(uri + "&" + busyTimeout + "&_pragma=query_only(true)")
	if err := errors.Join(readErr, writeErr); err != nil {
		return err
	}
	e.write.SetMaxOpenConns(1)
	e.read.SetMaxOpenConns(sqliteReaders)
	e.read.SetMaxIdleConns(sqliteReaders)
	return nil
}

// readOnlyMode picks the way to read a file that leaves its folder as it was.
func readOnlyMode(path string) string {
	switch log, err := os.Stat(path + "-wal"); {
	case err == nil && log.Size() > 0:
		return "&mode=ro" // the log is a daemon's, and not ours to fold into the file
	case unix.Access(path, unix.W_OK) != nil || unix.Access(filepath.Dir(path), unix.W_OK) != nil:
		return "&immutable=1"
	}
	// Reading needs a log and shared memory, and only a connection that may write removes them again.
	if header := make([]byte, 19); readHeader(path, header) == nil && header[18] == walVersion {
		hideSharedMemory(path)
	}
	return "&mode=rw"
}

// walVersion marks, in a file's header, that it is used with a write-ahead log.
const walVersion = 2

func readHeader(path string, header []byte) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = file.ReadAt(header, 0)
	return err
}

// privateFile makes sure that the file exists, and creates it for its owner alone:
// it will quote every user's output.
func privateFile(path string, create bool) (string, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist) && create:
		if err = os.MkdirAll(filepath.Dir(path), 0o700); err == nil {
			err = os.WriteFile(path, nil, 0o600)
		}
	case errors.Is(err, fs.ErrNotExist):
		err = errors.New("there is no such file; `inquest serve` or `inquest import` creates it")
	case err == nil && !info.Mode().IsRegular():
		err = errors.New("it is not a regular file")
	case err == nil && create && info.Size() == 0:
		err = os.Chmod(path, 0o600)
	}
	if err != nil {
		return "", err
	}
	if path, err = filepath.EvalSymlinks(path); err != nil {
		return "", err
	}
	return filepath.Abs(path)
}

// hideSharedMemory creates the file that holds SQLite's locks before SQLite does,
// which would let every user open it, and so hold a lock.
func hideSharedMemory(path string) {
	if file, err := os.OpenFile(path+"-shm", os.O_CREATE|os.O_EXCL, 0o600); err == nil {
		_ = file.Close() // nothing was written
	}
}

func (*sqliteEngine) dialect() *dialect  { return &sqliteDialect }
func (e *sqliteEngine) readers() *sql.DB { return e.read }
func (e *sqliteEngine) writers() *sql.DB { return e.write }

// exclusively locks the file's folder, which leaves no lock file behind.
func (e *sqliteEngine) exclusively(_ context.Context, migrate func() error) error {
	if folder, err := os.Open(filepath.Dir(e.path)); e.path != "" && err == nil {
		defer folder.Close()
		_ = syscall.Flock(int(folder.Fd()), syscall.LOCK_EX) // without it, one of two racers merely fails
	}
	return migrate()
}

func (*sqliteEngine) transient(err error) bool { return errors.Is(err, sqlite3.BUSY) }

func (*sqliteEngine) explain(err error) error {
	switch {
	case errors.Is(err, sqlite3.FULL), errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT):
		return fmt.Errorf("its disk is full; nothing is lost, and work resumes when there is room (%w)", err)
	case errors.Is(err, sqlite3.CORRUPT), errors.Is(err, sqlite3.NOTADB):
		return fmt.Errorf("it is damaged, or no store at all; restore a backup, or move it away to start afresh (%w)", err)
	case errors.Is(err, sqlite3.CANTOPEN), errors.Is(err, sqlite3.READONLY):
		return fmt.Errorf("only its owner can open it; others ask the daemon, with --socket or --server (%w)", err)
	}
	return err
}

func (e *sqliteEngine) acquire(context.Context, claim, time.Duration) error { return e.reserve() }

// reserve takes a lock on the whole file. The kernel frees it when its holder
// dies, so a restart need not wait for a lease to run out.
func (e *sqliteEngine) reserve() error {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.lock != nil || e.path == "" {
		return nil
	}
	lock, err := os.OpenFile(e.path+".lock", os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	if err = syscall.Flock(int(lock.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); errors.Is(err, syscall.EWOULDBLOCK) {
		err = ErrInUse
	}
	if err != nil {
		return errors.Join(err, lock.Close())
	}
	e.lock = lock
	return nil
}

// inUse reports whether a process holds the lock of reserve.
func (e *sqliteEngine) inUse() bool {
	lock, err := os.Open(e.path + ".lock")
	if err != nil {
		return false
	}
	defer lock.Close()
	return errors.Is(syscall.Flock(int(lock.Fd()), syscall.LOCK_SH|syscall.LOCK_NB), syscall.EWOULDBLOCK)
}

func (*sqliteEngine) renew(context.Context, claim, time.Duration) error { return nil }
func (*sqliteEngine) fenced() bool                                      { return false }

func (e *sqliteEngine) close() error {
	err := errors.Join(e.read.Close(), e.write.Close())
	if e.lock != nil {
		err = errors.Join(err, e.lock.Close())
	}
	e.release()
	return err
}
