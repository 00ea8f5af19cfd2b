package safetext

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

const (
	minPassword = 8
	// minRandom letters and digits in a row may be a key, even in one case.
	minRandom = 20
	// Random text changes between capitals, small letters and digits more often
	// than once in this many characters, and has a capital as often. Names do not.
	randomSyllable = 4
	// manyDigits are more than a name with both cases has.
	manyDigits = 6
)

var (
	longWord     = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\w+/.~-]{20,}`) })
	alphanumeric = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[A-Za-z0-9]{12,}`) })
	digestName   = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)(?:sha-?\d*|md5|hash|commit|checksum|digest|revision|version|buildid|container|image)\W{1,3}$`)
	})
)

// randomWords finds keys and tokens that have neither a name nor a known form.
// It leaves what errors are told by: paths, addresses, C++ symbols and checksums.
func randomWords(line string) []span {
	const digestNameLength = 16
	var found []span
	for _, at := range longWord().FindAllStringIndex(line, -1) {
		word := line[at[0]:at[1]]
		if isPath(word) || strings.HasPrefix(word, "_Z") || digestName().MatchString(line[max(0, at[0]-digestNameLength):at[0]]) {
			continue
		}
		trimmed := strings.TrimRight(word, ".")
		isAddress, isCompound := strings.Contains(trimmed, "."), strings.ContainsAny(trimmed, "./")
		for _, place := range alphanumeric().FindAllStringIndex(word, -1) {
			switch piece := word[place[0]:place[1]]; {
			case !looksRandom(piece), isCompound && !hasBothCases(piece), isAddress && len(piece) < minRandom:
			case isAddress: // of a URL or a file's name, the rest is worth keeping
				found = append(found, span{at[0] + place[0], at[0] + place[1]})
			default:
				found = append(found, span{at[0], at[0] + len(trimmed)})
			}
		}
	}
	return found
}

func looksRandom(piece string) bool {
	digits, choppy := count(piece, unicode.IsDigit), syllables(piece)*randomSyllable > len(piece)
	switch {
	case strings.HasPrefix(piece, "0x") || digits == len(piece):
		return false
	case !hasBothCases(piece):
		return len(piece) >= minRandom && choppy
	default:
		return choppy && count(piece, unicode.IsUpper)*randomSyllable > len(piece) || len(piece) >= minRandom && digits >= manyDigits
	}
}

// syllables counts the runs of digits, of capitals, and of small letters with the capital before them.
func syllables(piece string) int {
	runs, previous := 0, ' '
	for _, c := range piece {
		switch {
		case unicode.IsDigit(c) && unicode.IsDigit(previous):
		case unicode.IsUpper(c) && unicode.IsUpper(previous):
		case unicode.IsLower(c) && unicode.IsLetter(previous):
		default:
			runs++
		}
		previous = c
	}
	return runs
}

// looksLikeCode tells a value such as "x7Kp20aQ" from a word, a number, an address or a file.
func looksLikeCode(value string) bool {
	return len(value) >= minPassword && !isPath(value) && !strings.HasPrefix(value, "0x") && !strings.ContainsAny(value, "._ ") &&
		count(value, unicode.IsLetter) > 1 && count(value, unicode.IsDigit) > 0
}

// looksLikePassword is stricter, for a value that has no name.
func looksLikePassword(value string) bool {
	return looksLikeCode(value) && hasBothCases(value) && !strings.ContainsAny(value, "/-") &&
		!strings.HasSuffix(value, "Error") && !strings.HasSuffix(value, "Exception")
}

// isNoSetting leaves out switches, numbers, paths and the names of variables.
func isNoSetting(value string) bool {
	return count(value, unicode.IsLetter) > 0 && !isPath(value) && !strings.HasPrefix(value, "$") &&
		!slices.Contains([]string{"true", "false", "yes", "no", "on", "off"}, strings.ToLower(value))
}

func isPath(word string) bool {
	word = strings.TrimLeft(word, ".~")
	return strings.HasPrefix(word, "/") && !strings.HasPrefix(word, "//")
}

func hasBothCases(text string) bool {
	return count(text, unicode.IsUpper) > 0 && count(text, unicode.IsLower) > 0
}

func count(text string, wanted func(rune) bool) int {
	n := 0
	for _, c := range text {
		if wanted(c) {
			n++
		}
	}
	return n
}
