package joblog

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
)

// reader runs tasks as one identity, one at a time.
type reader interface {
	// run returns when ctx ends, at the latest. After an error the reader must be stopped.
	run(ctx context.Context, t task) (outcome, error)
	// stop ends the reader, and returns once it is gone. That takes as long as a
	// filesystem keeps it in an uninterruptible call.
	stop()
}

// child is a reader in a process of its own.
type child struct {
	process  *exec.Cmd
	hangUp   io.Closer
	requests *gob.Encoder
	replies  *gob.Decoder
	first    *setup // until it is sent
	stderr   bytes.Buffer
	gone     chan struct{}
}

func startChild(first setup) (reader, error) {
	binary, err := ownBinary()
	if err != nil {
		return nil, err
	}
	c := &child{first: &first, gone: make(chan struct{})}
	c.process = &exec.Cmd{
		Path: binary, Args: []string{"inquest", ReaderCommand}, Dir: "/", Env: childEnvironment(), Stderr: &c.stderr,
		// A session of its own keeps it from the daemon's terminal.
		SysProcAttr: &syscall.SysProcAttr{Setsid: true},
	}
	requests, inErr := c.process.StdinPipe()
	replies, outErr := c.process.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return nil, err
	}
	if err := c.process.Start(); err != nil {
		return nil, err
	}
	c.hangUp, c.requests, c.replies = requests, gob.NewEncoder(requests), gob.NewDecoder(replies)
	go func() {
		_ = c.process.Wait() // run reports an early end, with what the child said
		close(c.gone)
	}()
	return c, nil
}

// childEnvironment holds none of the daemon's, where its secrets may be.
func childEnvironment() []string {
	environment := []string{"GOMAXPROCS=1"}
	if zone, set := os.LookupEnv("TZ"); set {
		environment = append(environment, "TZ="+zone)
	}
	return environment
}

func (c *child) run(ctx context.Context, t task) (outcome, error) {
	var out outcome
	done := make(chan error, 1)
	go func() { done <- c.exchange(t, &out) }()
	select {
	case <-ctx.Done():
		return outcome{}, ctx.Err()
	case err := <-done:
		if err != nil {
			return outcome{}, c.exitError(ctx, err)
		}
		return out, nil
	}
}

func (c *child) exchange(t task, out *outcome) error {
	if c.first != nil {
		if err := c.requests.Encode(c.first); err != nil {
			return err
		}
		c.first = nil
	}
	if err := c.requests.Encode(t); err != nil {
		return err
	}
	return c.replies.Decode(out)
}

// exitError explains a broken exchange with what the child printed.
func (c *child) exitError(ctx context.Context, err error) error {
	select {
	case <-ctx.Done():
		return err
	case <-c.gone:
	}
	if said, _, _ := strings.Cut(c.stderr.String(), "\n"); said != "" {
		return errors.New(strings.TrimPrefix(said, "inquest: "))
	}
	return fmt.Errorf("it ended with %s", c.process.ProcessState)
}

func (c *child) stop() {
	// A daemon without CAP_KILL may not signal another user's process, so it hangs
	// up too, upon which the child ends itself.
	_ = c.process.Process.Kill()
	_ = c.hangUp.Close()
	<-c.gone
}
