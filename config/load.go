package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"go.yaml.in/yaml/v3"

	"inquest/internal/strictyaml"
)

// SitePath is read when no file is named.
const SitePath = "/etc/inquest/inquest.yaml"

// Load reads the file at path over the defaults. With an empty path it reads
// SitePath, if that exists.
func Load(path string) (Config, error) {
	optional := path == ""
	if optional {
		path = SitePath
	}
	text, err := os.ReadFile(path)
	if optional && errors.Is(err, fs.ErrNotExist) {
		return Default(), nil
	}
	if err != nil {
		return Config{}, fmt.Errorf("read the config: %w", err)
	}
	return Parse(path, text)
}

// Parse is Load for text that has been read. It reports every mistake at once.
func Parse(file string, text []byte) (Config, error) {
	config := Default()
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	var document yaml.Node
	if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
		return config, nil
	} else if err != nil {
		return Config{}, strictyaml.SyntaxError(file, err)
	}
	var second yaml.Node
	if err := decoder.Decode(&second); err == nil && second.Content[0].Tag != "!!null" {
		return Config{}, fmt.Errorf("%s:%d: a second YAML document begins here; remove the ---", file, second.Line)
	}

	found := &problems{strictyaml.Problems{File: file}}
	strictyaml.Check[Config](&found.Problems, document.Content[0])
	if err := found.Err(); err != nil {
		return Config{}, err
	}
	if err := document.Decode(&config); err != nil {
		return Config{}, strictyaml.SyntaxError(file, err)
	}
	config.validate(found)
	return config, found.Err()
}

type problems struct{ strictyaml.Problems }

func (p *problems) add(key, format string, args ...any) { p.Add(key, format, args...) }

// Validate checks settings that flags have changed.
func (c *Config) Validate() error {
	var found problems
	c.validate(&found)
	return found.Err()
}
