package config_test

import (
	"strings"
	"testing"
	"time"

	"inquest/config"
)

func TestParseKeepsDefaultsBesideSettings(t *testing.T) {
	got, err := config.Parse("x.yaml", []byte("\ufeff---\r\npoll: 1.5m\r\nretention: 2w\r\nlog:\r\n  level: debug\r\naccess:\r\n"))
	if err != nil {
		t.Fatal(err)
	}
	if got.Poll.Std() != 90*time.Second || got.Retention != 14*config.Day || got.Log.Format != config.LogText {
		t.Errorf("got poll %v, retention %v, log format %q", got.Poll, got.Retention, got.Log.Format)
	}
}

func TestMistakesGetTheirLineAndASuggestion(t *testing.T) {
	for text, want := range map[string]string{
		"poll: 5s\nretension: 3d":           `x.yaml:2: retension: unknown key; did you mean "retention"?`,
		"admin_group: hpc":                  `x.yaml:1: admin_group: unknown key; did you mean "access.admin_group"?`,
		"log:\n  colour: red":               `x.yaml:2: log.colour: unknown key; want one of format, level`,
		"\npoll: 10":                        `x.yaml:2: poll: "10" is not a length of time`,
		"\n\npoll: 10ms":                    `x.yaml:3: poll: must be at least 1s`,
		"poll: 5s\npoll: 6s":                `x.yaml:2: poll: already set on line 1`,
		"log: debug":                        "x.yaml:1: log: must hold `key: value` lines",
		"log:\n\tlevel: debug":              `x.yaml:2: found character that cannot start any token; indent with spaces`,
		"maintenance:\n  reasons: x":        `x.yaml:2: maintenance.reasons: must be a list`,
		"maintenance:\n  reasons:\n  - '('": `x.yaml:3: maintenance.reasons.0: error parsing regexp`,
		"maintenance:\n  reasons: ['.*']":   `x.yaml:2: maintenance.reasons.0: matches every reason`,
		"poll: 5s\n---\npoll: 6s":           `x.yaml:2: a second YAML document`,
		"listen: 9747":                      `x.yaml:1: listen: "9747" is not HOST:PORT`,
	} {
		if _, err := config.Parse("x.yaml", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave\n  %v\nwant\n  %s", text, err, want)
		}
	}
}

func TestDefaultMaintenanceReasons(t *testing.T) {
	for reason, want := range map[string]bool{
		"planned: BIOS update": true, "Maintenance": true, "kernel upgrade": true, "reimaging": true,
		"unplanned outage": false, "NHC: check_hw_ib: firmware hang": false, "Not responding": false,
	} {
		got := false
		for _, pattern := range config.Default().Maintenance.Reasons {
			got = got || pattern.MatchString(reason)
		}
		if got != want {
			t.Errorf("%q is maintenance: %v; want %v", reason, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("poll: 5s\nmaintenance:\n  reasons: [a]\n  windows:\n  - {start: 2026-01-01T00:00:00Z}")
	for _, notAPattern := range []string{"[{0: }]", "[~]", "[*section]"} {
		f.Add("log: &section {level: info}\nmaintenance: {reasons: " + notAPattern + "}")
	}
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := config.Parse("x.yaml", []byte(text)); err != nil && !strings.HasPrefix(err.Error(), "x.yaml") {
			t.Errorf("the error does not name the file: %v", err)
		}
	})
}
