package model

import (
	"cmp"
	"fmt"
	"strings"
)

// Matches says in words which alerts the silence holds back.
func (s *Silence) Matches() string {
	var parts []string
	for _, field := range [][2]string{{"key", s.Key}, {"kind", string(s.Kind)}, {"partition", s.Partition}, {"nodes", s.Nodes}} {
		if field[1] != "" {
			parts = append(parts, field[0]+" "+field[1])
		}
	}
	if s.Incident != 0 {
		parts = append(parts, fmt.Sprint("incident ", s.Incident))
	}
	return cmp.Or(strings.Join(parts, ", "), "everything")
}
