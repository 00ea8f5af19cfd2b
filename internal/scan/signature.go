package scan

import (
	"strings"
)

// longestSignature is how many bytes of a line tell its error from others.
const longestSignature = 160

// Signature returns what different users' lines with the same error have in common. It
// leaves out the prefixes, the program's name and the user's, numbers, and all of a path
// but its first folder. Unlike Shape it keeps names, such as a missing library's.
func Signature(line, user string) string {
	words := strings.Fields(line[skipPrefixes([]byte(line), new(captures)).message:])
	if len(words) > 2 && namesProgram(words[0]) {
		if words = words[1:]; len(words) > 3 && words[0] == "line" {
			words = words[2:]
		}
	}
	for i, word := range words {
		words[i] = masked(word, user)
	}
	signature := strings.Join(words, " ")
	return strings.ToValidUTF8(signature[:min(len(signature), longestSignature)], "")
}

// namesProgram reports whether a word is the "name:" with which a program or a shell begins its errors.
func namesProgram(word string) bool {
	return strings.HasSuffix(word, ":") && (strings.Contains(word, "/") || word == strings.ToLower(word) && word != "error:" && word != "fatal:")
}

func masked(word, user string) string {
	core := strings.Trim(word, `"'()[]{}<>,:;.`+"`")
	before, after, _ := strings.Cut(word, core)
	numbered := strings.ContainsAny(core, "0123456789")
	switch top, _, nested := strings.Cut(strings.TrimPrefix(core, "/"), "/"); {
	case strings.HasPrefix(core, "/") && nested && !strings.HasPrefix(word, "."):
		core = "/" + masked(top, user) + "/*"
	case nested, strings.HasPrefix(core, "/"), user != "" && strings.Contains(core, user) && (len(user) > 3 || core == user):
		core = "*"
	case numbered && !strings.Contains(core, ".so"):
		core = "*"
	}
	return before + core + after
}
