package access

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"

	"inquest/config"
	"inquest/internal/command"
)

// MUNGEScheme begins an Authorization header that holds a MUNGE credential.
const MUNGEScheme = "MUNGE"

const (
	// credentialLife is also how far two hosts' clocks may differ.
	credentialLife = 2 * time.Minute
	mungeTimeout   = 10 * time.Second
	maxCredential  = 1000
	maxDecoders    = 8
)

// MUNGE makes and checks credentials with the munge and unmunge programs. A
// credential holds for one request, and munged lets it be decoded only once.
type MUNGE struct {
	config   config.MUNGE
	runner   command.Runner
	decoders semaphore
}

// NewMUNGE returns nil if the config turns MUNGE off.
func NewMUNGE(settings config.MUNGE, runner command.Runner) *MUNGE {
	if !settings.Enabled {
		return nil
	}
	return &MUNGE{config: settings, runner: runner, decoders: make(semaphore, maxDecoders)}
}

// Sign puts this process's credential for a request into its header.
func (m *MUNGE) Sign(r *http.Request) error {
	body, err := bufferBody(r)
	if err != nil {
		return err
	}
	args := []string{"--ttl=" + strconv.Itoa(int(credentialLife.Seconds()))}
	if m.config.DaemonUser != "" {
		args = append(args, "--restrict-uid="+m.config.DaemonUser)
	}
	credential, err := m.run(r.Context(), "munge", digestOf(r, body), args...)
	if err == nil {
		r.Header.Set("Authorization", MUNGEScheme+" "+strings.TrimSpace(credential))
	}
	return err
}

var (
	credentialSyntax = regexp.MustCompile(`^MUNGE:[A-Za-z0-9+/=]+:$`)
	// The payload is its sender's to choose, so the uid must be on the very first line.
	decodedSyntax = regexp.MustCompile(`(?s)\AUID: +[^\n]*\((\d+)\)\n\n(.*)\z`)
)

// verify returns the uid that made a credential, and the digest of the request that it is for.
func (m *MUNGE) verify(ctx context.Context, credential string) (uid uint32, digest string, err error) {
	if len(credential) > maxCredential || !credentialSyntax.MatchString(credential) {
		return 0, "", Rejection("that is not a MUNGE credential")
	}
	decoded, err := m.decode(ctx, credential)
	if err != nil {
		return 0, "", err
	}
	match := decodedSyntax.FindStringSubmatch(decoded)
	if match == nil {
		return 0, "", Rejection("the MUNGE credential names no user")
	}
	number, err := strconv.ParseUint(match[1], 10, 32)
	return uint32(number), match[2], err
}

func (m *MUNGE) decode(ctx context.Context, credential string) (string, error) {
	release, err := m.decoders.acquire(ctx)
	if err != nil {
		return "", err
	}
	defer release()
	decoded, err := m.run(ctx, "unmunge", credential, "--keys=UID")
	if err == nil {
		return decoded, nil
	}
	if exit, ok := errors.AsType[*command.ExitError](err); ok {
		if reason, known := unmungeReason(exit.Status); known {
			return "", Rejection("the MUNGE credential " + reason)
		}
	}
	return "", Rejection(fmt.Sprintf("the daemon could not check the MUNGE credential: %v", err))
}

// unmungeReason explains an exit status, which is one of munge.h's error codes.
func unmungeReason(status int) (string, bool) {
	reason, known := map[int]string{
		14: "is invalid: the two hosts may have different keys",
		15: "has expired: the two hosts' clocks may differ",
		16: "is from the future: the two hosts' clocks may differ",
		17: "has been used before",
		18: "is not for the daemon's user: see access.munge.daemon_user",
	}[status]
	return reason, known
}

func (m *MUNGE) run(ctx context.Context, program, input string, args ...string) (string, error) {
	if m.config.Socket != "" {
		args = append(args, "--socket="+m.config.Socket)
	}
	stdout, _, err := command.Output(ctx, m.runner, command.Call{Program: program, Args: args, Stdin: []byte(input), Timeout: mungeTimeout})
	return stdout, err
}

// digestOf hashes a request's method, route, parameters and body. It ignores a proxy's prefix before the route.
func digestOf(r *http.Request, body []byte) string {
	route := r.URL.Path[max(strings.Index(r.URL.Path, "/api/"), 0):]
	sum := sha256.Sum256(fmt.Appendf(nil, "%s %q %q %x", r.Method, route, r.URL.RawQuery, sha256.Sum256(body)))
	return fmt.Sprintf("inquest-1 %x", sum)
}
