package access

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"
)

// MaxBody is the most bytes that a request's body may have.
const MaxBody = 4 << 20

// ErrBodyTooLarge says that a request's body is longer than MaxBody.
var ErrBodyTooLarge = fmt.Errorf("the request's body is longer than %d MiB", MaxBody>>20)

// ErrBodyUnreadable says that a request's body broke off, or came too slowly.
var ErrBodyUnreadable = errors.New("the request's body could not be read")

// bufferBody returns a request's body, and leaves it to be read again.
func bufferBody(r *http.Request) ([]byte, error) {
	if r.ContentLength > MaxBody {
		return nil, ErrBodyTooLarge
	}
	if r.Body == nil || r.Body == http.NoBody {
		return nil, nil
	}
	body, err := io.ReadAll(io.LimitReader(r.Body, MaxBody+1))
	switch {
	case err != nil:
		return nil, fmt.Errorf("%w: %w", ErrBodyUnreadable, err)
	case len(body) > MaxBody:
		return nil, ErrBodyTooLarge
	}
	r.Body = io.NopCloser(bytes.NewReader(body))
	return body, nil
}

// discardBody sends the answer, and then throws away, for a short while, what the
// client is still sending. Most clients read no answer before they have sent
// everything, and would otherwise see a broken connection in place of the refusal.
func discardBody(w http.ResponseWriter, r *http.Request) {
	const patience, most = time.Second, 16 * MaxBody
	if r.ContentLength == 0 || r.Header.Get("Expect") != "" {
		return
	}
	control := http.NewResponseController(w)
	if errors.Join(control.EnableFullDuplex(), control.SetReadDeadline(time.Now().Add(patience))) == nil && control.Flush() == nil {
		_, _ = io.CopyN(io.Discard, r.Body, most) // the answer has gone out, whatever comes of this
	}
}
