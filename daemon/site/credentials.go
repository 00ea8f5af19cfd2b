package site

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/docker/go-connections/tlsconfig"

	"inquest/daemon/access"
	"inquest/daemon/client"
)

func (s *Site) connectToServer() (Connection, error) {
	secured, tlsErr := tlsconfig.Client(tlsconfig.Options{CAFile: s.Config.Access.TLS.CAFile})
	token, tokenErr := s.token()
	if err := cmp.Or(tlsErr, tokenErr); err != nil {
		return Connection{}, err
	}
	credentials := client.Credentials{Token: token, MUNGE: access.NewMUNGE(s.Config.Access.MUNGE, s.Runner)}
	return Connection{Client: client.OverNetwork(s.Config.Server, secured, credentials), Close: func() {}}, nil
}

// token returns the user's token, or "" if they have none.
func (s *Site) token() (string, error) {
	if token := strings.TrimSpace(os.Getenv("INQUEST_TOKEN")); token != "" {
		return oneWord(token, "$INQUEST_TOKEN")
	}
	named := cmp.Or(os.Getenv("INQUEST_TOKEN_FILE"), s.Config.Access.TokenFile)
	path := cmp.Or(named, usersTokenFile())
	text, err := os.ReadFile(path)
	switch {
	case named == "" && (errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission)):
		return "", nil
	case err != nil:
		return "", fmt.Errorf("your token: %w", err)
	}
	return oneWord(strings.TrimSpace(strings.TrimPrefix(string(text), "\ufeff")), path)
}

func oneWord(token, source string) (string, error) {
	if token == "" || strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return "", fmt.Errorf("%s must hold a token and nothing else", source)
	}
	return token, nil
}

func usersTokenFile() string {
	home, err := os.UserHomeDir()
	if err != nil {
		return ""
	}
	return filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "inquest", "token")
}
