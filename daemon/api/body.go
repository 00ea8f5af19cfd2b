package api

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"slices"

	"inquest/daemon/access"
	"inquest/daemon/query"
)

// Limits on what a body may decode to. Its length does not bound that: two bytes
// of a list can stand for a struct of hundreds.
const (
	maxListItems = 10_000
	maxTokens    = 200_000
	maxDepth     = 32
)

// bodyOf reads a request's JSON.
func bodyOf[T any](r *request) (body T, err error) {
	text, err := io.ReadAll(io.LimitReader(r.Body, access.MaxBody+1))
	if len(text) > access.MaxBody {
		return body, access.ErrBodyTooLarge
	}
	if err == nil {
		err = checkSize(text)
	}
	if err == nil {
		err = json.NewDecoder(bytes.NewReader(text)).Decode(&body)
	}
	if _, refused := errors.AsType[*query.Refusal](err); err != nil && !refused {
		err = query.Refuse(query.Invalid, "the request's body: %v", err)
	}
	return body, err
}

// noBody refuses a body on a route that would ignore it, and so do more than the caller meant.
func (r *request) noBody() error {
	if text, _ := io.ReadAll(io.LimitReader(r.Body, 8)); !slices.Contains([]string{"", "{}", "null"}, string(bytes.TrimSpace(text))) {
		return query.Refuse(query.Invalid, "this route takes its parameters in the URL, and no body")
	}
	return nil
}

// checkSize walks the first JSON value of text, and stops at the first limit that it passes.
func checkSize(text []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	var open []json.Delim
	for tokens, items := 0, 0; tokens == 0 || len(open) > 0; tokens++ {
		token, err := decoder.Token()
		if err != nil {
			return err
		}
		delim, _ := token.(json.Delim)
		if delim == ']' || delim == '}' {
			open = open[:len(open)-1]
			continue
		}
		if len(open) > 0 && open[len(open)-1] == '[' {
			items++
		}
		if delim != 0 {
			open = append(open, delim)
		}
		switch {
		case items > maxListItems:
			return query.Refuse(query.TooLarge, "the lists in the request's body have more than %d items", maxListItems)
		case tokens > maxTokens:
			return query.Refuse(query.TooLarge, "the request's body has more than %d keys and values", maxTokens)
		case len(open) > maxDepth:
			return query.Refuse(query.TooLarge, "the request's body is nested more than %d deep", maxDepth)
		}
	}
	return nil
}
