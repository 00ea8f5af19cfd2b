package alerts

import (
	"context"
	"net/http"
)

// webhookSender posts each alert as its documented JSON.
type webhookSender struct{ httpSender }

func (w *webhookSender) send(ctx context.Context, m message) error {
	body, err := m.json()
	if err != nil {
		return &refusedError{err}
	}
	return w.post(ctx, "", body, http.Header{"Idempotency-Key": {m.id()}})
}
