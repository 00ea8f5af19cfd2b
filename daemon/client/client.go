// Package client is how the command line asks the API: over a socket, over the
// network, or within its own process when it opens the store itself.
package client

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"maps"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"inquest/daemon/api"
	"inquest/daemon/query"
)

// Client asks one daemon.
type Client struct {
	base, place string
	transport   http.RoundTripper
}

// Error is the daemon's own answer that it will not or cannot.
type Error struct {
	Status  int
	Message string
}

func (e *Error) Error() string { return e.Message }

// HasStatus reports whether err is an Error with that HTTP status.
func HasStatus(err error, status int) bool {
	answer, ok := errors.AsType[*Error](err)
	return ok && answer.Status == status
}

// Get fetches one object. The path begins with api.Prefix.
func Get[T any](ctx context.Context, c *Client, path string, params url.Values) (T, error) {
	return do[T](ctx, c, http.MethodGet, path, params, nil)
}

// Send makes a request that has a JSON body.
func Send[T, B any](ctx context.Context, c *Client, method, path string, params url.Values, body B) (result T, err error) {
	encoded, err := json.Marshal(body)
	if err != nil {
		return result, err
	}
	return do[T](ctx, c, method, path, params, encoded)
}

// List yields the items of a paged list, at most limit of them unless that is 0.
// An error ends it.
func List[T any](ctx context.Context, c *Client, path string, params url.Values, limit int) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		paged := url.Values{}
		maps.Copy(paged, params)
		paged.Set("limit", strconv.Itoa(min(cmp.Or(limit, query.MaxLimit), query.MaxLimit)))
		for count := 0; ; {
			page, err := Get[query.Page[T]](ctx, c, path, paged)
			if err != nil {
				yield(*new(T), err)
				return
			}
			for _, item := range page.Items {
				if count++; !yield(item, nil) || count == limit {
					return
				}
			}
			if page.Next == "" {
				return
			}
			paged.Set("after", page.Next)
		}
	}
}

// All returns the whole of a paged list.
func All[T any](ctx context.Context, c *Client, path string, params url.Values) ([]T, error) {
	var items []T
	for item, err := range List[T](ctx, c, path, params, 0) {
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	return items, nil
}

func do[T any](ctx context.Context, c *Client, method, path string, params url.Values, body []byte) (result T, err error) {
	response, err := c.roundTrip(ctx, method, c.base+path+"?"+params.Encode(), body)
	if err != nil {
		return result, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		var failure api.Failure
		_ = json.NewDecoder(response.Body).Decode(&failure) // a proxy answers in HTML
		return result, &Error{Status: response.StatusCode, Message: cmp.Or(failure.Error, c.place+" answered "+response.Status)}
	}
	if err := json.NewDecoder(response.Body).Decode(&result); err != nil {
		return result, fmt.Errorf("%s did not answer as inquest does: %w", c.place, err)
	}
	return result, nil
}

// A request that is refused for its rate is made again, up to rateRetries times.
const (
	rateRetries = 10
	ratePause   = time.Second
)

func (c *Client) roundTrip(ctx context.Context, method, target string, body []byte) (*http.Response, error) {
	for retries := 0; ; retries++ {
		request, err := http.NewRequestWithContext(ctx, method, target, bytes.NewReader(body))
		if err != nil {
			return nil, err
		}
		if body != nil {
			request.Header.Set("Content-Type", "application/json")
		}
		response, err := c.transport.RoundTrip(request)
		if err != nil {
			return nil, fmt.Errorf("no daemon answers at %s: %w", c.place, err)
		}
		if response.StatusCode != http.StatusTooManyRequests || retries == rateRetries {
			return response, nil
		}
		response.Body.Close()
		select {
		case <-time.After(ratePause):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}
