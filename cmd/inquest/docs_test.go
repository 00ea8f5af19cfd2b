package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"inquest/collectors/slurm/export"
	"inquest/config"
	"inquest/internal/model"
)

const projectRoot = "../.."

// manual returns the text of each page, by its path.
func manual(t *testing.T) map[string]string {
	paths, _ := filepath.Glob(projectRoot + "/docs/*.md")
	pages := map[string]string{}
	for _, path := range append(paths, projectRoot+"/README.md", projectRoot+"/CONTRIBUTING.md", projectRoot+"/SECURITY.md") {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		pages[path] = string(text)
	}
	return pages
}

func TestTheManualNamesEveryKeyMetricAndCause(t *testing.T) {
	pages := manual(t)
	var whole strings.Builder
	for _, text := range pages {
		whole.WriteString(text)
	}
	require := func(text, line string) {
		path, _, _ := strings.Cut(line, " ")
		if name := strings.TrimSuffix(path[strings.LastIndexByte(path, '.')+1:], "[]"); !regexp.MustCompile("[`.]" + name + "[`:{]").MatchString(text) {
			t.Errorf("the manual lacks %s", path)
		}
	}
	for _, line := range append(configKeys(), metricsAndLabels()...) {
		require(whole.String(), line)
	}
	for _, line := range ruleKeys() {
		require(pages[projectRoot+"/docs/rules.md"], line)
	}
	if !strings.Contains(pages[projectRoot+"/docs/import.md"], export.Commands) {
		t.Error("the manual's export commands are not those that are tested")
	}
	for _, cause := range model.Causes() {
		require(pages[projectRoot+"/docs/causes.md"], string(cause))
	}
}

func TestTheManualDashboardsAndRulesNameOnlyMetricsThatExist(t *testing.T) {
	texts := manual(t)
	boards, _ := filepath.Glob(projectRoot + "/deploy/grafana/dashboards/*.json")
	for _, path := range append(boards, projectRoot+"/deploy/prometheus/rules.yaml") {
		text, _ := os.ReadFile(path)
		texts[path] = string(text)
	}
	exported := "\n" + strings.Join(metricsAndLabels(), "\n")
	for path, text := range texts {
		for _, match := range regexp.MustCompile(`[^:\w](inquest_\w+?)(?:_sum)?\b`).FindAllStringSubmatch(text, -1) {
			if !strings.Contains(exported, "\n"+match[1]+" ") {
				t.Errorf("%s names %s", path, match[1])
			}
		}
	}
}

func TestTheManualsLinksLeadSomewhereAndItsConfigsLoad(t *testing.T) {
	example, _ := os.ReadFile(projectRoot + "/deploy/inquest.yaml")
	_, commented, _ := strings.Cut(string(example), "\n\n")
	configs := map[string]string{regexp.MustCompile(`(?m)^# `).ReplaceAllString(commented, ""): "the example config"}
	for path, text := range manual(t) {
		for _, link := range regexp.MustCompile(`\]\(([^):#]+)(?:#[\w-]+)?\)`).FindAllStringSubmatch(text, -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(path), link[1])); err != nil {
				t.Errorf("%s: %v", path, err)
			}
		}
		for _, block := range regexp.MustCompile("(?s)```yaml\n(\\w.*?)```").FindAllStringSubmatch(text, -1) {
			configs[block[1]] = path
		}
	}
	for text, origin := range configs {
		path := filepath.Join(t.TempDir(), "inquest.yaml")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := config.Load(path); err != nil {
			t.Errorf("%s: %v", origin, err)
		}
	}
}
