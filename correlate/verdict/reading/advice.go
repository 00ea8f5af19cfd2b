package reading

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"inquest/internal/model"
	"inquest/internal/safetext"
)

const maxAdvice = 4

// advice is the best candidate's, then that of the specific messages that agree with it.
func (a *assessment) advice(best *candidate) []model.Advice {
	if best.overflowed {
		return overflowAdvice(best.cause)
	}
	var advice []model.Advice
	for _, c := range a.agreeing(best) {
		if c != best && len(advice) > 0 && (c.weak() || c.priority < best.priority) {
			continue
		}
		for _, item := range slices.Concat(c.advice, c.rule.Doubt) {
			if item = fill(item, c.match); len(advice) < maxAdvice && !slices.Contains(advice, item) {
				advice = append(advice, item)
			}
		}
	}
	return advice
}

func overflowAdvice(cause model.Cause) []model.Advice {
	if cause == model.CauseCommLibrary {
		return []model.Advice{{Text: "More memory will not help. Keep each transfer under 2 GiB, or try a newer version of the library."}}
	}
	return []model.Advice{{Text: "More memory will not help. Look for a size that is computed in 32 bits, is negative, or is read before it is set."}}
}

var (
	// pathPatterns find the file that a message is about, the surest first.
	pathPatterns = sync.OnceValue(func() []*regexp.Regexp {
		return []*regexp.Regexp{
			regexp.MustCompile("(?:^|[\\s:=(])['\"‘`]([^'\"’`\\s]*(?:/|\\w\\.\\w)[^'\"’`\\s]*)['\"’]"),
			regexp.MustCompile(`(?:^|\s)([\w.~/+=@%-]*[\w/]): (?:No such|No space|Permission|Stale|Input/|Read-only|Disk quota|Not a dir|Is a dir|cannot execute)`),
			regexp.MustCompile(`.*[^:]\s(/[\w.+=@%-]+/[\w./+=@%-]*\w)`),
		}
	})
	// programPattern finds the name that the loader or a shell puts first, or a shell last.
	programPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`([\w./+-]+): (?:error while loading|symbol lookup|cannot execute|Text file busy)|\(core dumped\) +([\w./+-]+)|\(required by ([^\s)]+)\)`)
	})
)

// fill puts a match's values into a rule's advice.
func fill(advice model.Advice, match model.Match) model.Advice {
	replace := func(template string, quote func(string) string) string {
		return model.FillPlaceholders(template, func(name string) string {
			value := valueOf(name, match)
			if value == "" || value[0] == '-' || strings.Contains(value, safetext.Redacted) {
				return ""
			}
			return quote(value)
		})
	}
	return model.Advice{Text: replace(advice.Text, safetext.Printable), Command: replace(advice.Command, safetext.ShellWord)}
}

func valueOf(name string, match model.Match) string {
	switch name {
	case "node":
		return match.Node
	case "peer":
		return match.Peer
	case "program":
		if parts := programPattern().FindStringSubmatch(match.Text); parts != nil {
			return cmp.Or(parts[1:]...)
		}
		return ""
	case "path":
		return pathIn(match.Text)
	case "dir":
		if file := pathIn(match.Text); file != "" {
			return path.Dir(file)
		}
		return ""
	default:
		return strings.Trim(match.Detail, "'\"‘’`.,")
	}
}

func pathIn(line string) string {
	for _, pattern := range pathPatterns() {
		if parts := pattern.FindStringSubmatch(line); parts != nil && strings.ContainsAny(parts[1], "./") {
			return parts[1]
		}
	}
	return ""
}
