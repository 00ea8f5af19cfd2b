package joblog

import (
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"time"

	"inquest/internal/scan"
)

// ReaderCommand is the hidden command that calls [Serve].
const ReaderCommand = "reader"

// setup is the first thing that a reader is sent. Tasks follow, one at a time.
type setup struct {
	As    identity
	Rules scan.Packed
}

// Serve is the body of a pool's child process. It gives up its rights before it
// touches a path, and returns when the daemon hangs up.
func Serve(requests io.Reader, replies io.Writer) error {
	decoder, encoder := gob.NewDecoder(requests), gob.NewEncoder(replies)
	var first setup
	if err := decoder.Decode(&first); err != nil {
		return fmt.Errorf("only the daemon runs this command: %w", err)
	}
	if err := switchUser(first.As); err != nil {
		return err
	}
	catalogue := Loaded(first.Rules.Unpack())
	// Tasks run aside, so that a hang-up ends this process even while one is stuck.
	tasks := make(chan task, 1)
	defer close(tasks)
	go func() {
		for t := range tasks {
			_ = encoder.Encode(t.run(catalogue, time.Local)) // it fails only after a hang-up
		}
	}()
	for {
		var t task
		if err := decoder.Decode(&t); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		tasks <- t
	}
}
