package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestMailGoesToTheEarlierProgramWhenTheDaemonIsAway(t *testing.T) {
	const subject = "Slurm Job_id=7 Name=$(x) --help Failed, Run time 00:00:01, FAILED, ExitCode 1"
	dir := t.TempDir()
	chain, got, settings := filepath.Join(dir, "chain"), filepath.Join(dir, "got"), filepath.Join(dir, "inquest.yaml")
	for path, text := range map[string]string{
		chain:    "#!/bin/sh\nprintf '%s|' \"$@\" >>" + got + "\n",
		settings: "mail: {chain: " + chain + "}\n",
	} {
		if err := os.WriteFile(path, []byte(text), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	for recipient, want := range map[string]int{"ana": exitDone, "--version": exitError, "|program": exitError, "a\nBcc: b": exitError} {
		var said strings.Builder
		args := []string{"--config", settings, "--socket", filepath.Join(dir, "absent"), "mail", "-s", subject, recipient}
		if code := run(args, nil, &said, &said); code != want {
			t.Errorf("%q: exit code %d: %s", recipient, code, &said)
		}
	}
	if text, _ := os.ReadFile(got); string(text) != "-s|"+subject+"|ana|" {
		t.Errorf("the earlier program got %q", text)
	}
	if got := strings.Join(asMailProg([]string{"-s", "x", "--config=y"}), " "); got != "mail -s x -- --config=y" {
		t.Errorf("MailProg's arguments became %q", got)
	}
}
