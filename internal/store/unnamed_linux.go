package store

import (
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

func openTmpfile(folder string) (*os.File, error) {
	return os.OpenFile(folder, os.O_RDWR|unix.O_TMPFILE, 0o600)
}

// linkUnnamed fails if the path exists.
func linkUnnamed(file *os.File, path string) error {
	if err := unix.Linkat(unix.AT_FDCWD, fmt.Sprint("/proc/self/fd/", file.Fd()), unix.AT_FDCWD, path, unix.AT_SYMLINK_FOLLOW); err != nil {
		return &os.PathError{Op: "write", Path: path, Err: err}
	}
	return nil
}
