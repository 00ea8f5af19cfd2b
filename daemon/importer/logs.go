package importer

import (
	"context"
	"encoding/json"
	"path/filepath"

	"inquest/internal/store"
)

const logFolderState = "log-folder"

// LogFolder is where an import found job output, and the zone of the times in it.
type LogFolder struct {
	Root string `json:"root"`
	Zone string `json:"zone"`
}

// LogFolderOf returns that of a cluster's last import with output. It is empty if there was none.
func LogFolderOf(ctx context.Context, v *store.View) (folder LogFolder, err error) {
	state, err := v.State(ctx, logFolderState)
	if err == nil && state != nil {
		err = json.Unmarshal(state, &folder)
	}
	return folder, err
}

func (im *Importer) rememberLogs(ctx context.Context, cluster *store.Cluster) error {
	if im.Logs == "" {
		return nil
	}
	root, err := filepath.Abs(im.Logs)
	if err != nil {
		return err
	}
	state, _ := json.Marshal(LogFolder{root, im.Hints.Zone.String()}) // of two strings
	return cluster.Update(ctx, func(tx *store.Tx) error { return tx.PutState(ctx, logFolderState, state) })
}
