// Package rules holds the built-in catalogue of messages. README.md gives the format.
package rules

import "embed"

// Files holds the rule files, one for each family of programs.
//
//go:embed *.yaml
var Files embed.FS
