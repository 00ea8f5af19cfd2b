package joblog

import (
	"errors"
	"fmt"
	"os"
	"syscall"
)

// switchUser takes on an identity for good, and gives up all other rights.
func switchUser(id identity) error {
	if id.Change {
		groups := make([]int, len(id.Groups))
		for i, group := range id.Groups {
			groups[i] = int(group)
		}
		if err := syscall.Setgroups(groups); err != nil {
			return fmt.Errorf("taking the groups of uid %d: %w", id.UID, err)
		}
		if err := syscall.Setgid(int(id.GID)); err != nil {
			return fmt.Errorf("taking gid %d: %w", id.GID, err)
		}
		if err := syscall.Setuid(int(id.UID)); err != nil {
			return fmt.Errorf("taking uid %d: %w", id.UID, err)
		}
	}
	if os.Getuid() == 0 || os.Geteuid() == 0 {
		return errors.New("output is never read as root")
	}
	return dropCapabilities()
}
