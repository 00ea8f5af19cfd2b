package scan

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"inquest/internal/model"
)

var (
	loadBuiltIn = sync.OnceValues(func() (*Catalogue, error) {
		rules, err := parseBuiltIn()
		return newCatalogue(rules), err
	})
	loadFixtures = sync.OnceValues(func() (*Catalogue, error) { return LoadOnly("testdata/rules") })
)

func must(t testing.TB, load func() (*Catalogue, error)) *Catalogue {
	t.Helper()
	catalogue, err := load()
	if err != nil {
		t.Fatal(err)
	}
	return catalogue
}

func siteDir(t *testing.T, rules string) string {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "site.yaml"), []byte(rules), 0o644); err != nil {
		t.Fatal(err)
	}
	return dir
}

// scanText scans with the rules in testdata.
func scanText(t testing.TB, text string) model.OutputFile {
	t.Helper()
	file, err := must(t, loadFixtures).Scan(strings.NewReader(text), Options{Zone: time.UTC})
	if err != nil {
		t.Fatal(err)
	}
	return file
}

// outline lists a file's findings as "rule×count@line".
func outline(file model.OutputFile) string {
	var found []string
	for _, f := range file.Findings {
		found = append(found, fmt.Sprintf("%s×%d@%d", f.Rule, f.Count, f.First.Number))
	}
	return strings.Join(found, " ")
}

func steps(n int) string { return strings.Repeat("step 7 done, all is well\n", n) }
