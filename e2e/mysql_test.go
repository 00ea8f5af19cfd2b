//go:build e2e

package e2e

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"inquest/e2e/rig"
	"inquest/internal/store/storetest"
)

// sampleHistory unpacks ten simulated days of a 512-node cluster, and returns their folder.
func sampleHistory(t *testing.T) string {
	t.Helper()
	dir := rig.Dir(t)
	rig.Host(t).MustRun("tar", "xf", rig.Path(t, "e2e/testdata/history.tar.gz"), "-C", dir)
	return filepath.Join(dir, "history")
}

func mustInquest(t *testing.T, args ...string) string {
	t.Helper()
	return rig.Host(t).MustRun(append([]string{rig.Binary(t)}, args...)...)
}

func TestTheStoresOwnTestsPassOnMySQL(t *testing.T) {
	t.Parallel()
	server := rig.StartMySQL(t)
	rig.Host(t).WithEnv(storetest.ServerVariable+"="+server.OverSocket("")).
		MustRun("go", "test", "-C", rig.Path(t, "."), "-count=1", "./internal/store/...", "./daemon/pipeline/...", "./daemon/api/...", "./daemon/query/...", "./daemon/actions", "./daemon/mail")
}

func TestBothDatabasesGiveTheSameAnswersAndCopyEachWay(t *testing.T) {
	t.Parallel()
	server, history := rig.StartMySQL(t), sampleHistory(t)
	file, mysql := filepath.Join(rig.Dir(t), "a.db"), server.OverTLS("imported")
	answers := func(db string) string {
		return mustInquest(t, "incidents", "--all", "--json", "--db", db) + mustInquest(t, "jobs", "--all", "--json", "--db", db) +
			mustInquest(t, "nodes", "--all", "--json", "--db", db)
	}
	for _, db := range []string{file, mysql} {
		mustInquest(t, "import", "--db", db, "--timezone", "UTC", "--logs", history+"/logs", history+"/sacct.txt", history+"/events.txt", history+"/topology.conf")
	}
	stamps := regexp.MustCompile(`"updated_at":"[^"]*"`)
	imported := stamps.ReplaceAllString(answers(file), "")
	if strings.Count(imported, `"first_seen"`) < 11 || strings.Count(imported, `"exit_code"`) != 21725 {
		t.Fatalf("the import holds too little: %.300s", imported)
	}
	expectSame(t, "the two imports", imported, stamps.ReplaceAllString(answers(mysql), ""))

	mustInquest(t, "incidents", "dismiss", "1", "--db", file)
	mustInquest(t, "overrule", "4100009", "--cause", "hardware", "--db", file)
	said := answers(file)
	there, back := server.OverTLS("copied"), filepath.Join(rig.Dir(t), "b.db")
	mustInquest(t, "db", "copy", file, there)
	expectSame(t, "the copy to MySQL", said, answers(there))
	mustInquest(t, "db", "copy", there, back)
	expectSame(t, "the copy back", said, answers(back))
	if result := rig.Host(t).Inquest("db", "copy", back, there); result.Code != 1 || !strings.Contains(result.Stderr, "already holds") {
		t.Errorf("a copy over data gave %+v", result)
	}
}

// expectSame reports the first line in which two long outputs differ.
func expectSame(t *testing.T, what, want, got string) {
	t.Helper()
	wantLines, gotLines := strings.Split(want, "\n"), strings.Split(got, "\n")
	for i := range min(len(wantLines), len(gotLines)) {
		if wantLines[i] != gotLines[i] {
			t.Fatalf("%s, line %d:\nwant %s\n got %s", what, i+1, wantLines[i], gotLines[i])
		}
	}
	if len(wantLines) != len(gotLines) {
		t.Fatalf("%s: %d lines; want %d", what, len(gotLines), len(wantLines))
	}
}
