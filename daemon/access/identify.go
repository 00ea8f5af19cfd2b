package access

import (
	"net/http"
	"strings"
)

// identity is who a request's headers and connection say that it is from.
type identity struct {
	Caller
	// A MUNGE credential holds only for the request that has its digest.
	byMUNGE bool
	digest  string
}

// identify prefers a credential to what the connection implies. It does not read the body.
func (g *Gate) identify(r *http.Request) (identity, error) {
	scheme, credential, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	credential = strings.TrimSpace(credential)
	if !strings.EqualFold(scheme, MUNGEScheme) {
		caller, err := g.callerOf(r, scheme, credential)
		return identity{Caller: caller}, err
	}
	if g.MUNGE == nil {
		return identity{}, Rejection("this daemon does not accept MUNGE; ask an admin for a token")
	}
	uid, digest, err := g.MUNGE.verify(r.Context(), credential)
	if err != nil {
		return identity{}, err
	}
	return identity{Caller: g.byUID(r.Context(), uid), byMUNGE: true, digest: digest}, nil
}

func (g *Gate) callerOf(r *http.Request, scheme, credential string) (Caller, error) {
	ctx, proxied := r.Context(), g.fromProxy(r)
	// A proxy may pass on a bearer token of its own identity provider.
	if strings.EqualFold(scheme, BearerScheme) && (!proxied || strings.HasPrefix(credential, secretPrefix)) {
		return g.ByToken(ctx, credential)
	}
	if names := r.Header.Values(g.Config.Proxy.Header); proxied && len(names) > 1 {
		return Caller{}, Rejection("the proxy named several users; it must replace the header, not add to it")
	} else if proxied && len(names) == 1 && names[0] != "" {
		return g.byName(ctx, names[0]), nil
	}
	if caller, err := g.byCookie(r); err != nil || caller.SignedIn {
		return caller, err
	}
	if uid, known := kernelUID(r); known && !proxied {
		return g.byUID(ctx, uid), nil
	}
	return Caller{}, nil
}
