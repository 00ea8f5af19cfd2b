// Package command runs other programs, with a deadline and without a shell.
package command

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"
)

// Call is one run of a program.
type Call struct {
	Program string // looked up on PATH, unless it holds a slash
	Args    []string
	Env     []string // NAME=value, over the daemon's own
	Unset   []string // names to remove from the daemon's own
	Stdin   []byte
	Timeout time.Duration // one minute if 0
}

// Runner runs calls. Tests replace it with recorded output.
type Runner interface {
	// Run hands the program's standard output to read as it comes, and returns
	// the start of its standard error. If the program exits with another status
	// than 0, read has still seen everything, and the error is an *ExitError.
	Run(ctx context.Context, call Call, read func(io.Reader) error) (stderr string, err error)
}

// ExitError is a program's own report of failure.
type ExitError struct {
	Program string
	Status  int // -1 if a signal ended it
	Stderr  string
}

func (e *ExitError) Error() string {
	said, _, _ := strings.Cut(strings.TrimSpace(e.Stderr), "\n")
	return strings.TrimSuffix(fmt.Sprintf("%s exited with status %d: %s", e.Program, e.Status, said), ": ")
}

// Output runs a call whose output is small, and returns all of it.
func Output(ctx context.Context, runner Runner, call Call) (stdout, stderr string, err error) {
	var text strings.Builder
	stderr, err = runner.Run(ctx, call, func(r io.Reader) error {
		_, err := io.Copy(&text, r)
		return err
	})
	return text.String(), stderr, err
}

// System is the Runner that starts real processes. They inherit none of the daemon's capabilities.
type System struct{}

// Run implements Runner.
func (System) Run(ctx context.Context, call Call, read func(io.Reader) error) (string, error) {
	if call.Timeout == 0 {
		call.Timeout = time.Minute
	}
	limited, cancel := context.WithTimeout(ctx, call.Timeout)
	defer cancel()

	var stderr head
	cmd := prepare(limited, call)
	cmd.Stderr = &stderr
	stdout, err := cmd.StdoutPipe()
	if err == nil {
		err = start(cmd)
	}
	if err != nil {
		return "", fmt.Errorf("run %s: %w", call.Program, err)
	}
	// A process that survives the kill could hold the pipe open for ever.
	defer context.AfterFunc(limited, func() { _ = stdout.Close() })()

	readErr := read(stdout)
	if readErr == nil {
		_, readErr = io.Copy(io.Discard, stdout)
	}
	if readErr != nil {
		cancel()
	}
	waitErr := cmd.Wait()

	var exit *exec.ExitError
	switch {
	case ctx.Err() != nil:
		err = fmt.Errorf("run %s: %w", call.Program, ctx.Err())
	case errors.Is(limited.Err(), context.DeadlineExceeded):
		err = fmt.Errorf("%s did not finish within %v: %w", call.Program, call.Timeout, context.DeadlineExceeded)
	case errors.As(waitErr, &exit) && (readErr == nil || exit.Exited()):
		err = &ExitError{Program: call.Program, Status: exit.ExitCode(), Stderr: string(stderr)}
	default:
		err = readErr
	}
	return string(stderr), err
}

func prepare(ctx context.Context, call Call) *exec.Cmd {
	cmd := exec.CommandContext(ctx, call.Program, call.Args...)
	cmd.Env = append(slices.DeleteFunc(os.Environ(), func(setting string) bool {
		name, _, _ := strings.Cut(setting, "=")
		return slices.Contains(call.Unset, name)
	}), call.Env...)
	if call.Stdin != nil {
		cmd.Stdin = bytes.NewReader(call.Stdin)
	}
	// Sites wrap these tools in scripts, so end the whole group.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = time.Second
	return cmd
}

// head keeps the start of what is written to it.
type head []byte

const headSize = 16 << 10

func (h *head) Write(p []byte) (int, error) {
	*h = append(*h, p[:min(len(p), headSize-len(*h))]...)
	return len(p), nil
}
