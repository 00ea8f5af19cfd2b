package alerts

import (
	"slices"
	"strings"
	"unicode"

	"inquest/internal/hostlist"
	"inquest/internal/model"
)

// jobText is phrases that a job printed. They are compared word by word, so that
// one is also found where it was quoted for a shell, shortened or split.
type jobText []string

const (
	// A word of a captured value is telling by itself from this many bytes on.
	minTellingWord = 5
	// A line is recognised by this many words from its start.
	wordsOfLine = 5
)

func wordsOf(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func (t *jobText) add(words ...string) {
	if len(words) > 0 {
		*t = append(*t, " "+strings.Join(words, " ")+" ")
	}
}

func (t *jobText) addLine(line string) {
	words := wordsOf(line)
	t.add(words[:min(len(words), wordsOfLine)]...)
	for field := range strings.FieldsSeq(line) {
		if words := wordsOf(field); strings.Contains(field, "/") && len(words) > 1 {
			t.add(words[:2]...) // a path, or its folder
		}
	}
}

func (t *jobText) addValue(value string) {
	t.addLine(value)
	for _, word := range wordsOf(value) {
		if len(word) >= minTellingWord {
			t.add(word)
		}
	}
}

// addOutput leaves out figures and the job's own nodes: the scheduler knows those too.
func (t *jobText) addOutput(output *model.Output, nodes hostlist.Set) {
	if output == nil {
		return
	}
	addName := func(name string) {
		if !nodes.Has(name) && strings.Trim(name, "0123456789") != "" {
			t.addValue(name)
		}
	}
	for _, file := range output.Files {
		for _, line := range file.Notable {
			t.addLine(line.Text)
		}
		for _, finding := range file.Findings {
			for _, match := range []model.Match{finding.First, finding.Last} {
				t.addLine(match.Text)
				for _, line := range match.Context {
					t.addLine(line.Text)
				}
				t.addValue(match.Detail)
				for _, name := range []string{match.Device, match.Node, match.Peer, match.Rank, match.Job} {
					addName(name)
				}
			}
			for _, tally := range slices.Concat(finding.Nodes, finding.Peers) {
				addName(tally.Name)
			}
		}
	}
}

func (t jobText) occursIn(text string) bool {
	text = " " + strings.Join(wordsOf(text), " ") + " "
	return slices.ContainsFunc(t, func(phrase string) bool { return strings.Contains(text, phrase) })
}
