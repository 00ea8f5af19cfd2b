package logline

import "time"

// field returns the first word of text, and what follows the blanks after it.
func field(text []byte) (word, rest []byte) {
	text = text[blanks(text):]
	end := 0
	for end < len(text) && !isBlank(text[end]) {
		end++
	}
	return text[:end], text[end+blanks(text[end:]):]
}

func isBlank(c byte) bool { return c == ' ' || c == '\t' }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// blanks counts the blanks that text begins with.
func blanks(text []byte) (n int) {
	for n < len(text) && isBlank(text[n]) {
		n++
	}
	return n
}

// digits counts the digits that text begins with.
func digits(text []byte) (n int) {
	for n < len(text) && isDigit(text[n]) {
		n++
	}
	return n
}

// number reads the digits that text begins with. It returns 0 for too many.
func number(text []byte) (n int64) {
	const maxDigits = 18
	if size := digits(text); size <= maxDigits {
		for _, c := range text[:size] {
			n = 10*n + int64(c-'0')
		}
	}
	return n
}

func seconds(text []byte) time.Duration { return time.Duration(number(text)) * time.Second }

// hasShape reports whether text begins as shape does, in which 9 stands for any
// digit and A for any letter.
func hasShape(text []byte, shape string) bool {
	if len(text) < len(shape) {
		return false
	}
	for i := range len(shape) {
		c := text[i]
		switch want := shape[i]; {
		case want == '9' && isDigit(c), want == 'A' && 'a' <= c|0x20 && c|0x20 <= 'z', want == c:
		default:
			return false
		}
	}
	return true
}
