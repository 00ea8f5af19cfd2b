package scan_test

import (
	"testing"

	"inquest/internal/scan"
)

func TestSignature(t *testing.T) {
	for line, want := range map[string]string{
		"./solver: error while loading shared libraries: libhdf5.so.200: cannot open":  "error while loading shared libraries: libhdf5.so.200: cannot open",
		"/var/spool/job17/script: line 12: /apps/bin/solver: No such file":             "/apps/*: No such file",
		"2026-03-01 10:00:00 OSError: [Errno 28] No space: '/scratch/alice/run7/a.h5'": "OSError: [Errno *] No space: '/scratch/*'",
		"ModuleNotFoundError: No module named 'mpi4py' for alice":                      "ModuleNotFoundError: No module named '*' for *",
		"ModuleNotFoundError: No module named 'numpy'":                                 "ModuleNotFoundError: No module named 'numpy'",
		"": "",
	} {
		if got := scan.Signature(line, "alice"); got != want {
			t.Errorf("%q gives %q, want %q", line, got, want)
		}
	}
}
