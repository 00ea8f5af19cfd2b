package alerts

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"time"

	"inquest/config"
)

// maxReply is how much of a server's answer is read, in bytes.
const maxReply = 1 << 20

// httpSender is what the destinations that speak HTTP share.
type httpSender struct{ *endpoint }

// response is a server's answer, read and closed.
type response struct {
	host       string
	code       int
	retryAfter string
	body       []byte
}

// post sends JSON to the destination's URL, or to a path below it.
func (p httpSender) post(ctx context.Context, path string, body []byte, header http.Header) error {
	reply, err := p.request(ctx, http.MethodPost, path, body, header)
	if err != nil {
		return err
	}
	return p.classify(reply)
}

// probe shows that a server answers. It asks for nothing on the webhook's own
// path, where any request may count as a message.
func (p httpSender) probe(ctx context.Context) (string, error) {
	a, err := p.credentials()
	if err != nil {
		return "", err
	}
	root := url.URL{Scheme: a.urls[0].Scheme, Host: a.urls[0].Host}
	request, err := http.NewRequestWithContext(ctx, http.MethodOptions, root.String(), nil)
	if err != nil {
		return "", err
	}
	if _, err := roundTrip(request, a); err != nil {
		return "", err
	}
	return root.Host + " answers; only a message can show that it accepts the URL", nil
}

func (httpSender) close() {}

func (p httpSender) request(ctx context.Context, method, path string, body []byte, header http.Header) (response, error) {
	a, err := p.credentials()
	if err != nil {
		return response{}, err
	}
	target := a.urls[0]
	if path != "" {
		target = target.JoinPath(path)
	}
	request, err := http.NewRequestWithContext(ctx, method, target.String(), bytes.NewReader(body))
	if err != nil {
		return response{}, err
	}
	if header != nil {
		request.Header = header
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "inquest")
	if a.token != "" {
		request.Header.Set("Authorization", "Bearer "+a.token)
	} else if p.User != "" {
		request.SetBasicAuth(p.User, a.password)
	}
	return roundTrip(request, a)
}

// roundTrip makes one request on a connection of its own: alerts are too rare to
// keep one open. It follows no redirect, which would turn a POST into a GET and
// lose the message.
func roundTrip(request *http.Request, a credentials) (response, error) {
	client := http.Client{
		Transport:     &http.Transport{Proxy: http.ProxyFromEnvironment, TLSClientConfig: a.tls, DisableKeepAlives: true},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	result, err := client.Do(request)
	if withURL, ok := errors.AsType[*url.Error](err); ok {
		err = withURL.Err
	}
	if err != nil {
		return response{}, fmt.Errorf("%s: %w", request.URL.Host, err)
	}
	defer result.Body.Close()
	body, _ := io.ReadAll(io.LimitReader(result.Body, maxReply)) // the status has said what matters
	return response{host: request.URL.Host, code: result.StatusCode, retryAfter: result.Header.Get("Retry-After"), body: body}, nil
}

// classify turns a response into the error that says what to do next.
func (p httpSender) classify(reply response) error {
	code := reply.code
	if code/100 == 2 {
		return nil
	}
	err := fmt.Errorf("%s answered %d %s", reply.host, code, http.StatusText(code))
	if code/100 == 3 {
		return fmt.Errorf("%w; set the url to where it redirects", err)
	}
	if body := bytes.TrimSpace(reply.body); len(body) > 0 {
		err = fmt.Errorf("%w: %s", err, body)
	}
	if p.blamesMessage(reply) {
		return &refusedError{err}
	}
	return &retryAfterError{error: err, wait: retryAfter(reply.retryAfter, p.now())}
}

// slackPayloadError matches the names that Slack, Mattermost and Rocket.Chat give
// to a bad message. They also answer 400 for a deleted webhook, channel or user.
var slackPayloadError = regexp.MustCompile(`invalid_payload|no_text|missing_text|msg_too_long|incoming_webhook\.(parse|text)|error-message-size-exceeded`)

// blamesMessage reports whether a server refused this one message. Any other
// error, such as 403, 404 or 410, is the destination's: it would refuse them all,
// so they must wait until it is fixed.
func (p httpSender) blamesMessage(reply response) bool {
	switch reply.code {
	case http.StatusConflict, http.StatusRequestEntityTooLarge, http.StatusUnprocessableEntity:
		return true
	case http.StatusBadRequest:
		if p.Type == config.DestinationSlack {
			return slackPayloadError.Match(reply.body)
		}
		return !httpToTLSPort.Match(reply.body)
	default:
		return false
	}
}

// httpToTLSPort matches the 400 with which Go, nginx and Apache answer http:// on a port for https://.
var httpToTLSPort = regexp.MustCompile(`(?i)HTTP (request )?(was sent )?to (an )?(HTTPS|SSL)`)

// maxRetryAfter bounds the wait that a server can ask for.
const maxRetryAfter = time.Hour

// retryAfter reads that header in either form: seconds, or a date.
func retryAfter(header string, now time.Time) time.Duration {
	if seconds, err := strconv.ParseUint(header, 10, 64); err == nil {
		return time.Duration(min(seconds, uint64(maxRetryAfter/time.Second))) * time.Second
	}
	if date, err := http.ParseTime(header); err == nil {
		return min(max(date.Sub(now), 0), maxRetryAfter)
	}
	return 0
}
