package scan

import (
	"bytes"
	"slices"
)

// isListing knows what cp, mv, rm, tar, zip, rsync, ls, du, md5sum, env and
// scontrol print for each file or variable.
func isListing(message []byte) bool {
	c := cursor{line: message}
	first := c.span(func(b byte) bool { return !isSpace(b) }).of(message)
	c.span(isSpace)
	rest := message[c.at:]
	switch string(first) {
	case "removed", "renamed", "adding:", "updating:", "inflating:", "extracting:", "deleting", "upload:", "copy:", "mkdir:", "declare", "+", "++":
		return true
	}
	name, _, assigns := bytes.Cut(first, []byte("="))
	const modeLength = 10
	switch {
	case len(rest) == 0 && bytes.ContainsFunc(first, isNameOnly), assigns && len(name) > 1 && isVariable(name):
		return true
	case len(first) >= modeLength && len(bytes.Trim(first[:modeLength], "-dlrwxsStT")) == 0 && first[1] == 'r':
		return true
	case bytes.HasPrefix(rest, []byte("-> ")), bytes.Contains(rest, []byte("' -> '")), bytes.Contains(rest, []byte("-- replaced with")):
		return true
	default:
		return bytes.Contains(rest, []byte("(xfr#")) || !bytes.ContainsAny(rest, " \t") && isFileName(rest) && !isStepWord(bytes.TrimSuffix(first, []byte(":")))
	}
}

// isNameOnly reports whether a character has no place in a number.
func isNameOnly(c rune) bool { return c == '/' || c == '_' || isLetter(byte(c)) && c|0x20 != 'e' }

// isVariable takes SLURM_JOB_ID and NumNodes, but not a program's NSTEP or loss.
func isVariable(name []byte) bool {
	isCapital := func(c rune) bool { return c >= 'A' && c <= 'Z' }
	return isCapital(rune(name[0])) && (bytes.IndexByte(name, '_') > 0 || bytes.ContainsFunc(name[1:], isCapital)) && !isStepWord(name)
}

// isFileName takes a word with a folder or an extension, but not 2.1it/s, 3/40 or 1.5e-3.
func isFileName(word []byte) bool {
	word = bytes.TrimRight(word, `.,:;'")`)
	slash, dot := bytes.LastIndexByte(word, '/'), bytes.LastIndexByte(word, '.')
	const longestUnit = len("/step")
	return dot > 0 && dot+1 < len(word) && isLetter(word[dot+1]) || slash == 0 || bytes.HasPrefix(word, []byte("./")) ||
		slash > 0 && (bytes.IndexByte(word, '/') < slash || len(word)-slash > longestUnit) && bytes.ContainsFunc(word[:slash], isNameOnly)
}

// kindByWords tells the output of a program at work from what a script prints
// whatever happened.
func kindByWords(message []byte) lineKind {
	var figure, file, step, accounting bool
	for word := range bytes.FieldsSeq(message) {
		if isFileName(word) {
			file = true
			continue
		}
		for c := (cursor{line: word}); c.at < len(word); {
			if letters := c.span(isLetter).of(word); len(letters) > 0 {
				if isJobWord(letters) {
					return accountingLine
				}
				step, accounting = step || isStepWord(letters), accounting || isAccountingWord(letters)
				c.digits() // of a name
			} else if c.digits().empty() {
				c.at++
			} else {
				figure = true
			}
		}
	}
	switch {
	case step && (figure || file):
		return stepLine
	case accounting || file:
		return accountingLine
	case figure:
		return figureLine
	default:
		return proseLine
	}
}

// lowered returns a short word in lower case, and a long one as no word.
func lowered(word []byte, buffer *[16]byte) []byte {
	if len(word) > len(buffer) {
		return nil
	}
	for i, c := range word {
		buffer[i] = c | 0x20
	}
	return buffer[:len(word)]
}

func isStepWord(word []byte) bool {
	switch string(lowered(word, new([16]byte))) {
	case "step", "steps", "nstep", "timestep", "iter", "iteration", "iterations", "epoch", "cycle", "cycles", "sweep", "trial", "pass",
		"loss", "accuracy", "energy", "residual", "converged", "solving", "timing", "progress", "loop", "it", "checkpoint",
		"processing", "processed", "aligned", "reads", "sample", "samples", "chunk", "wrote", "saved":
		return true
	}
	return false
}

// isJobWord knows the words that only a report on the job has.
func isJobWord(word []byte) bool {
	switch string(lowered(word, new([16]byte))) {
	case "job", "jobid", "stepid", "slurm", "extern", "wandb", "epilog", "epilogue", "partition", "queue", "account", "quota", "walltime",
		"joules", "kwh", "wh", "kj", "consumption", "carbon", "efficiency", "utilized":
		return true
	}
	return false
}

func isAccountingWord(word []byte) bool {
	return slices.Contains(accountingWords, string(lowered(word, new([16]byte))))
}

var accountingWords = []string{
	"cpu", "cpus", "cores", "gpu", "gpus", "mem", "memory", "rss", "node", "nodes", "host", "user", "batch", "usage", "used", "requested",
	"real", "sys", "cluster", "elapsed", "wall", "runtime", "duration", "took", "total", "date", "start", "started", "end", "ended", "done", "finished", "completed",
	"exit", "status", "code", "copying", "copied", "cleaning", "cleanup", "removing", "sending", "sent", "files", "bytes", "kb", "mb", "gb", "mib", "gib",
}
