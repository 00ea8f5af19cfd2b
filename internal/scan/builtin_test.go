package scan

import (
	"bytes"
	"encoding/gob"
	"encoding/json"
	"errors"
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"inquest/rules"
)

func precompile(t *testing.T, c *Catalogue) []byte {
	t.Helper()
	header := precompiled{Checksum: checksum(rules.Files)}
	for _, r := range c.rules {
		header.Packed.Rules = append(header.Packed.Rules, r.pack())
	}
	var text bytes.Buffer
	err := gob.NewEncoder(&text).Encode(header)
	for _, r := range c.rules {
		err = errors.Join(err, json.NewEncoder(&text).Encode(r.Rule))
	}
	if err != nil {
		t.Fatal(err)
	}
	return text.Bytes()
}

func TestThePrecompiledRulesAreCurrent(t *testing.T) {
	parsed, text := must(t, loadBuiltIn), precompiledRules
	if os.Getenv("UPDATE_GOLDEN") != "" {
		text = string(precompile(t, parsed))
		if err := os.WriteFile("builtin.bin", []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	saved := newCatalogue(readPrecompiled(text))
	if !cmp.Equal(parsed.Rules(), saved.Rules(), cmpopts.EquateEmpty()) || !cmp.Equal(parsed.Pack(), saved.Pack(), cmpopts.EquateEmpty()) {
		t.Error("builtin.bin is out of date; run `UPDATE_GOLDEN=1 go test ./internal/scan -run Precompiled`")
	}
}

func TestASiteChangesAPrecompiledRule(t *testing.T) {
	catalogue, err := Load(siteDir(t, "- {id: errno.quota, confidence: low}"))
	if err != nil {
		t.Fatal(err)
	}
	if r, _ := catalogue.Rule("errno.quota"); r.Confidence != "low" || r.Explanation == "" || len(r.Advice) == 0 {
		t.Errorf("got %+v", r)
	}
}
