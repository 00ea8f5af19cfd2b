//go:build e2e

package e2e

import (
	"fmt"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"inquest/e2e/rig"
)

// expect is nil if a command succeeded and printed some text.
func expect(result rig.Result, text string) error {
	if err := result.Err(); err != nil || strings.Contains(result.Stdout, text) {
		return err
	}
	return fmt.Errorf("%s did not print %q:\n%s%s", strings.Join(result.Args, " "), text, result.Stdout, result.Stderr)
}

func TestThePackageOfAFreshCloneInstallsAndServesAsItsOwnUser(t *testing.T) {
	t.Parallel()
	host, clone := rig.Host(t), rig.Dir(t)
	// A tree from a source archive has nothing to clone.
	host.MustRun("sh", "-c", `if git -C "$0" ls-files --error-unmatch go.mod; then git clone --quiet "$0" "$1"; else cp -R "$0/." "$1"; fi`, rig.Path(t, "."), clone)
	host.MustRun("make", "-C", clone, "dist", "PLATFORMS=linux-"+runtime.GOARCH)
	packages, _ := filepath.Glob(clone + "/dist/inquest?0*.[dr][ep][bm]")
	if len(packages) != 2 {
		t.Fatalf("the packages are %q", packages)
	}

	// The lab has its own mounts, so overlays keep the installation off this host.
	lab := rig.StartLab(t)
	lab.MustRun("sh", "-ec", `layers=$1; mount -t tmpfs tmpfs "$layers"; mount -t tmpfs tmpfs /run
		for dir in etc usr var; do
			mkdir "$layers/$dir" "$layers/work-$dir"
			if [ $dir = etc ]; then cp /etc/passwd /etc/group /etc/hosts "$layers/etc"; fi
			mount -t overlay overlay -o "lowerdir=/$dir,upperdir=$layers/$dir,workdir=$layers/work-$dir" "/$dir"
		done
		dpkg --path-include='*' --install "$2"/dist/*.deb; rm -r "$2/cmd" "$2/internal"`, "sh", rig.Dir(t), clone)
	if result := lab.Run("systemd-analyze", "verify", "--man=no", "/usr/lib/systemd/system/inquest.service"); result.Code != 0 || strings.Contains(result.Stderr, "inquest") {
		t.Errorf("systemd-analyze: %+v", result)
	}
	for file, text := range map[string]string{
		"/usr/share/man/man1/inquest-why.1.gz": "inquest why", "/usr/share/doc/inquest/THIRD-PARTY-NOTICES": "github.com/spf13/cobra",
		"/usr/share/man/man1/inquest.1.gz": "inquest-why(1)", "/usr/share/bash-completion/completions/inquest": "__start_inquest",
		"/usr/share/inquest/grafana/dashboards/inquest-nodes.json": "inquest_nodes", "/usr/share/doc/inquest/docs/configuration.md": "backfill",
	} {
		if err := expect(lab.As("alice").Run("zcat", "--force", file), text); err != nil {
			t.Error(err)
		}
	}
	if err := expect(lab.As("alice").Run("/usr/bin/inquest", "demo", "--once", "--db", "demo.db"), "incidents"); err != nil {
		t.Error(err)
	}

	// What systemd makes of the unit's user, folders and capabilities.
	lab.MustRun("install", "-d", "-o", "inquest", "/var/lib/inquest", "/run/inquest")
	const capabilities = "-all,+setuid,+setgid"
	lab.Background("setpriv", "--reuid=inquest", "--regid=inquest", "--init-groups", "--no-new-privs",
		"--inh-caps="+capabilities, "--ambient-caps="+capabilities, "--bounding-set="+capabilities,
		"env", "-C", "/", "STATE_DIRECTORY=/var/lib/inquest", "RUNTIME_DIRECTORY=/run/inquest", "/usr/bin/inquest", "serve")
	lab.Submit("alice", "chmod 600 slurm-*; "+missingSolver)
	rig.Eventually(t, "the daemon to read a file that only alice can", func() error {
		return expect(lab.As("alice").Run("/usr/bin/inquest", "jobs"), "environment")
	})
}
