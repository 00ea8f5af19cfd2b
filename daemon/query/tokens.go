package query

import (
	"context"
	"errors"
	"regexp"
	"time"

	"inquest/daemon/access"
	"inquest/internal/model"
	"inquest/internal/store"
)

// TokenRequest asks for a token.
type TokenRequest struct {
	User string `json:"user"`
	Note string `json:"note"`
	// ExpiresAt is null for a token that lasts until it is revoked.
	ExpiresAt *time.Time `json:"expires_at"`
}

// IssuedToken is a new token with its secret, which is never shown again.
type IssuedToken struct {
	model.Token
	Secret string `json:"secret"`
}

var userSyntax = regexp.MustCompile(`^[\pL\pN_][\pL\pN_.@$\\-]*$`)

const maxUserName = 128

// requireKnownAdmin keeps a guest from making a token that would still work once access.anonymous is turned off.
func requireKnownAdmin(ctx context.Context) (access.Caller, error) {
	caller, err := Require(ctx, access.Admin)
	if err == nil && caller.Guest {
		err = Refuse(Unauthenticated, "only an admin whom the daemon knows may manage tokens")
	}
	return caller, err
}

// IssueToken makes a token that stands for one user, with whatever role that user has.
func (s *Service) IssueToken(ctx context.Context, request TokenRequest) (IssuedToken, error) {
	caller, err := requireKnownAdmin(ctx)
	if err != nil {
		return IssuedToken{}, err
	}
	note, err := cleanNote(request.Note)
	if err != nil {
		return IssuedToken{}, err
	}
	secret, hash, id := access.NewSecret()
	token := model.Token{ID: id, User: request.User, Note: note, By: caller.Name, CreatedAt: s.Now().UTC().Truncate(time.Second)}
	if request.ExpiresAt != nil {
		token.ExpiresAt = new(request.ExpiresAt.UTC().Truncate(time.Second))
	}
	switch {
	case len(token.User) > maxUserName || !userSyntax.MatchString(token.User):
		return IssuedToken{}, Refuse(Invalid, "%q is not a user's name", token.User)
	case token.Expired(s.Now()) || token.ExpiresAt != nil && token.ExpiresAt.Year() > maxYear:
		return IssuedToken{}, Refuse(Invalid, "the token must expire in the future, or never")
	}
	return IssuedToken{Token: token, Secret: secret}, s.Store.PutToken(ctx, hash, &token)
}

// maxYear is the last that JSON can spell.
const maxYear = 9999

// Tokens lists the tokens that have not been revoked.
func (s *Service) Tokens(ctx context.Context, paging Paging) (Page[model.Token], error) {
	if _, err := requireKnownAdmin(ctx); err != nil {
		return Page[model.Token]{}, err
	}
	tokens, err := s.Store.Tokens(ctx)
	if err != nil {
		return Page[model.Token]{}, err
	}
	return PageOf(tokens, paging)
}

// RevokeToken ends a token at once, in signed-in browsers too.
func (s *Service) RevokeToken(ctx context.Context, id string) (model.Token, error) {
	if _, err := requireKnownAdmin(ctx); err != nil {
		return model.Token{}, err
	}
	token, err := s.Store.DeleteToken(ctx, id)
	if errors.Is(err, store.ErrNotFound) {
		err = Refuse(NotFound, "no token has that id; `inquest token list` shows them")
	}
	return token, err
}
