package client_test

import (
	"io"
	"net/http"
	"testing"
	"testing/synctest"

	"inquest/daemon/access"
	"inquest/daemon/client"
)

func TestARequestThatIsRefusedForItsRateIsSentAgainWholeButNotForEver(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		refusals := 0
		c := client.InProcess(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			if refusals--; refusals >= 0 {
				w.WriteHeader(http.StatusTooManyRequests)
			}
			_, _ = w.Write(body)
		}), access.Caller{})
		refusals = 3
		if echo, err := client.Send[string](t.Context(), c, http.MethodPost, "/", nil, "hello"); err != nil || echo != "hello" {
			t.Errorf("got %q, %v", echo, err)
		}
		refusals = 100
		if _, err := client.Get[string](t.Context(), c, "/", nil); !client.HasStatus(err, http.StatusTooManyRequests) {
			t.Errorf("got %v", err)
		}
	})
}
