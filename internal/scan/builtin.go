package scan

import (
	_ "embed" // for the precompiled rules
	"encoding/gob"
	"encoding/json"
	"hash/crc32"
	"io"
	"io/fs"
	"strings"
	"sync"

	"inquest/internal/model"
	"inquest/rules"
)

// precompiledRules spares every start the parsing of the built-in rules, which takes
// most of a short command's time. `make golden` rewrites it.
//
//go:embed builtin.bin
var precompiledRules string

type precompiled struct {
	Checksum uint32 // of the rule files that it was made from
	Packed   Packed
}

// builtInRules parses the rule files only if they have been edited since they were precompiled.
func builtInRules() ([]*rule, error) {
	if rules := readPrecompiled(precompiledRules); rules != nil {
		return rules, nil
	}
	return parseBuiltIn()
}

// readPrecompiled returns nil unless the text is current. It holds a header in
// gob, and then each rule as a line of JSON, which is decoded if it is looked up.
func readPrecompiled(text string) []*rule {
	var header precompiled
	reader := strings.NewReader(text)
	if err := gob.NewDecoder(reader).Decode(&header); err != nil || header.Checksum != checksum(rules.Files) {
		return nil
	}
	unpacked, lines := header.Packed.unpack(), strings.Split(text[len(text)-reader.Len():], "\n")
	for i, r := range unpacked {
		r.decode = sync.OnceValue(func() (whole *model.Rule) {
			_ = json.Unmarshal([]byte(lines[i]), &whole) // a test decodes every one
			return whole
		})
	}
	return unpacked
}

func parseBuiltIn() ([]*rule, error) {
	entries, err := readFolder(rules.Files, ".", model.RuleOrigin{})
	if err != nil {
		return nil, err
	}
	return amend(nil, entries)
}

func checksum(files fs.FS) uint32 {
	sum := crc32.NewIEEE()
	buffer := make([]byte, maxLine)
	listing, _ := fs.ReadDir(files, ".") // embedded files can always be read
	for _, entry := range listing {
		file, _ := files.Open(entry.Name())
		_, _ = io.CopyBuffer(sum, file, buffer)
	}
	return sum.Sum32()
}
