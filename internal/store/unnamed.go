package store

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/ncruces/go-sqlite3/vfs"
)

// Copies of a store are built in files without a name, which the kernel removes
// however the process ends.

// createUnnamed also reports whether linkUnnamed can give the file a name.
func createUnnamed(folder string) (file *os.File, linkable bool, err error) {
	if file, err = openTmpfile(folder); err == nil {
		return file, true, nil
	}
	if file, err = os.CreateTemp(folder, ".inquest-"); err == nil {
		err = os.Remove(file.Name())
	}
	return file, false, err
}

// copyUnnamed stands in for linkUnnamed on NFS and macOS. A kill during this last
// step leaves path.partial, which the next backup to that path replaces.
func copyUnnamed(file *os.File, path string) error {
	_ = os.Remove(path + ".partial") // if it stays, OpenFile says so
	partial, err := os.OpenFile(path+".partial", os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(partial, file) // SQLite has left the offset at 0
	if err = cmp.Or(err, partial.Sync(), partial.Close()); err != nil {
		return errors.Join(err, os.Remove(partial.Name()))
	}
	return os.Rename(partial.Name(), path)
}

// registerFile returns the URI by which SQLite opens a file, until release closes it.
func registerFile(file *os.File) (uri string, release func()) {
	name := fmt.Sprintf("unnamed-%p", file)
	vfs.Register(name, fileVFS{file})
	return "file:store?vfs=" + name, func() {
		vfs.Unregister(name)
		_ = file.Close() // whoever keeps it has synced it
	}
}

// fileVFS gives SQLite one open file as its database. It takes no locks: the
// file is written by one connection, before any other reads it.
type fileVFS struct{ *os.File }

func (f fileVFS) Open(name string, flags vfs.OpenFlag) (vfs.File, vfs.OpenFlag, error) {
	if name == "store" {
		return f, flags, nil
	}
	return vfs.Find("os").Open("", flags|vfs.OPEN_DELETEONCLOSE) // a journal
}

func (fileVFS) Delete(string, bool) error                   { return nil }
func (fileVFS) Access(string, vfs.AccessFlag) (bool, error) { return false, nil }
func (fileVFS) FullPathname(name string) (string, error)    { return name, nil }

func (f fileVFS) Size() (int64, error) {
	info, err := f.Stat()
	if err != nil {
		return 0, err
	}
	return info.Size(), nil
}

func (fileVFS) Close() error                                    { return nil }
func (fileVFS) Sync(vfs.SyncFlag) error                         { return nil }
func (fileVFS) Lock(vfs.LockLevel) error                        { return nil }
func (fileVFS) Unlock(vfs.LockLevel) error                      { return nil }
func (fileVFS) CheckReservedLock() (bool, error)                { return false, nil }
func (fileVFS) SectorSize() int                                 { return 0 }
func (fileVFS) DeviceCharacteristics() vfs.DeviceCharacteristic { return 0 }
