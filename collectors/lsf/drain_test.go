package lsf

import (
	"context"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"inquest/collectors/lsf/lsftest"
	"inquest/config"
	"inquest/internal/command"
	"inquest/internal/model"
)

// answers is a Runner that prints each program's text, and keeps the calls of badmin.
type answers struct {
	text   map[string]string
	badmin []string
}

func (a *answers) Run(_ context.Context, call command.Call, read func(io.Reader) error) (string, error) {
	program := filepath.Base(call.Program)
	if program == "badmin" {
		a.badmin = append(a.badmin, strings.Join(call.Args, "|"))
	}
	return "", read(strings.NewReader(a.text[program]))
}

func TestHostsAreReadClosedAndOpened(t *testing.T) {
	const reason = "inquest: incident 3"
	runner := &answers{text: map[string]string{"bhosts": lsftest.ClosedHost("h1", reason)}}
	c := New(config.LSF{EnvDir: lsftest.New(t, "big").EnvDir}, runner)
	nodes, err := c.ReadNodes(t.Context(), []string{"h1"})
	if err != nil || len(nodes) != 1 || nodes[0].Availability != model.NodeDrained || nodes[0].Reason != reason {
		t.Errorf("got %+v, %v", nodes, err)
	}
	for _, err := range []error{c.DrainNodes(t.Context(), []string{"h1", "h2"}, reason), c.DrainNodes(t.Context(), nil, reason), c.UndrainNodes(t.Context(), []string{"h2"})} {
		if err != nil {
			t.Error(err)
		}
	}
	if want := []string{"hclose|-C|" + reason + "|h1|h2", "hopen|h2"}; !slices.Equal(runner.badmin, want) {
		t.Errorf("badmin got %q", runner.badmin)
	}
	runner.text["bhosts"] = ""
	if _, err := c.ReadNodes(t.Context(), []string{"h1"}); err == nil {
		t.Error("an empty answer was believed")
	}
}

func TestOnlyAnLSFAdministratorMayCloseHosts(t *testing.T) {
	site := lsftest.New(t, "big")
	site.Answer("badmin", "hclose", "")
	for admins, may := range map[string]bool{"lsfadmin inquest": true, "lsfadmin inquest2": false} {
		c := New(config.LSF{EnvDir: site.EnvDir, BinDir: site.BinDir}, &answers{text: map[string]string{
			"getent": "inquest:x:900:900::/:/bin/false", "id": "900", "lsclusters": "CLUSTER_NAME STATUS\nbig ok\nLSF administrators: " + admins + "\n",
		}})
		if err := c.mayCloseHosts(t.Context(), 900); (err == nil) != may {
			t.Errorf("with %q: %v", admins, err)
		}
	}
}
