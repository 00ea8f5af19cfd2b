package site

import (
	"cmp"
	"os"
	"path/filepath"
)

// Where a daemon that runs as root, or as the packaged service, keeps its things.
const (
	SystemStore  = "/var/lib/inquest/inquest.db"
	SystemSocket = "/run/inquest/inquest.sock"
)

// StoreLocation is the store that this user's daemon uses.
func (s *Site) StoreLocation() string {
	return cmp.Or(s.Config.DB, defaultPath(SystemStore, "STATE_DIRECTORY"))
}

// socketPath is the socket that this user's daemon listens on.
func (s *Site) socketPath() string {
	return cmp.Or(s.Config.Socket, defaultPath(SystemSocket, "RUNTIME_DIRECTORY"))
}

// defaultPath places a file in the folder that systemd names in a variable, at
// the system's path for root, and otherwise under the user's home.
func defaultPath(systemPath, variable string) string {
	name := filepath.Base(systemPath)
	if folder := os.Getenv(variable); folder != "" {
		return filepath.Join(folder, name)
	}
	home, err := os.UserHomeDir()
	if os.Geteuid() == 0 || err != nil {
		return systemPath
	}
	return filepath.Join(cmp.Or(os.Getenv("XDG_STATE_HOME"), filepath.Join(home, ".local", "state")), "inquest", name)
}
