package record

import (
	"errors"
	"hash/crc32"
	"path"
	"slices"
	"strings"

	"inquest/internal/model"
	"inquest/internal/safetext"
)

// Resubmission is a recorded sbatch line, without the options that were about its first run.
type Resubmission struct {
	Args []string
	// Throttle is the "%4" that the array had, if any.
	Throttle string
}

// ResubmissionOf rebuilds an attempt's arguments, or says why that cannot be done safely.
func ResubmissionOf(a *model.Attempt) (Resubmission, error) {
	var r Resubmission
	switch program, _, _ := strings.Cut(a.SubmitLine, " "); {
	case a.SubmitLine == "":
		return r, errors.New("its submit line is not recorded")
	case path.Base(program) != "sbatch":
		return r, errors.New("it was not submitted with sbatch")
	case !path.IsAbs(a.WorkDir):
		return r, errors.New("its directory is not recorded")
	case strings.Contains(a.SubmitLine, safetext.Redacted):
		return r, errors.New("its submit line held what may be a secret, which was not stored")
	case safetext.Printable(a.SubmitLine+a.WorkDir) != a.SubmitLine+a.WorkDir:
		return r, errors.New("its submit line or directory has line breaks or control characters")
	}
	line, wrap, wrapped := strings.Cut(a.SubmitLine, " --wrap")
	moved := false
	rest := eachOption(argumentsOf(line, a.WorkDir, a.Name), func(option, value string, words []string) {
		switch {
		case option == "-a" || abbreviates(option, "--array"):
			if _, limit, limited := strings.Cut(value, "%"); limited {
				r.Throttle = "%" + limit
			}
		case option == "-D" || abbreviates(option, "--chdir"):
			moved = true
		case !aboutOneRun(option):
			r.Args = append(r.Args, words...)
		}
	})
	r.Args = append(r.Args, rest...)
	switch {
	case wrapped && (len(rest) > 0 || len(wrap) < 2 || slices.ContainsFunc(strings.Fields(wrap[1:]), mayBeOption)):
		return r, errors.New("the record does not show where the command of its --wrap ends")
	case wrapped:
		r.Args = append(r.Args, "--wrap="+wrap[1:])
	case len(rest) == 0:
		return r, errors.New("its script came from standard input")
	case moved && !path.IsAbs(rest[0]):
		return r, errors.New("it used --chdir, so the directory of its script is not recorded")
	}
	return r, nil
}

// argumentsOf splits a submit line. It has lost its quoting, but the record
// tells which blanks are within known values, such as the job's name.
func argumentsOf(line string, known ...string) []string {
	const blank = "\x00"
	_, line, _ = strings.Cut(line, " ")
	for _, value := range known {
		line = strings.ReplaceAll(line, value, strings.ReplaceAll(value, " ", blank))
	}
	words := strings.Fields(line)
	for i := range words {
		words[i] = strings.ReplaceAll(words[i], blank, " ")
	}
	return words
}

// eachOption hands visit each option with the words that spell it, and returns the words after the options.
func eachOption(words []string, visit func(option, value string, words []string)) []string {
	for len(words) > 0 && len(words[0]) > 1 && words[0][0] == '-' && words[0] != "--" {
		option, value, attached := cutOption(words[0])
		used := 1
		if !attached && takesValue(option) && len(words) > 1 {
			value, used = words[1], 2
		}
		visit(option, value, words[:used])
		words = words[used:]
	}
	return words
}

// aboutOneRun reports whether an option would hold up a later run, or the script that submits it.
func aboutOneRun(option string) bool {
	switch option {
	case "-d", "-b", "-H", "-W", "--deadline", "--hold", "--wait", "--parsable":
		return true
	default:
		return abbreviates(option, "--dependency") || abbreviates(option, "--begin")
	}
}

// mayBeOption reports whether a word after --wrap could be sbatch's own.
func mayBeOption(word string) bool {
	if !strings.HasPrefix(word, "--") {
		return len(word) > 1 && word[0] == '-'
	}
	return slices.ContainsFunc(strings.Fields(sbatchOptions), func(option string) bool { return strings.HasPrefix(word[2:], option) })
}

// sbatchOptions begin the names of sbatch's long options.
const sbatchOptions = `account acctg array batch bb begin chdir cluster comment constraint container contiguous core cpu deadline delay-boot
	dependency distribution error exclu export extra get-user-env gid gpu gres hint hold ignore-pbs input job-name kill-on licenses mail mcs mem
	mincpus network nice no-kill no-requeue node ntasks oom-kill open-mode output over parsable partition prefer priority profile propagate qos quiet
	reboot requeue reservation resv segment signal sockets spread stepmgr switches test-only thread time tmp tres uid use-min verbose wait wckey`

// submissionHash is the same for a job and for its rerun, which may choose other tasks and other nodes.
func (l *Launch) submissionHash(name string) uint32 {
	if l.SubmitLine == "" {
		return 0
	}
	text := append(make([]byte, 0, 256), l.WorkDir...)
	add := func(words ...string) {
		for _, word := range words {
			text = append(append(text, ' '), word...)
		}
	}
	add(eachOption(argumentsOf(l.SubmitLine, l.WorkDir, name), func(option, value string, _ []string) {
		switch option {
		case "-a", "--array", "-x", "--exclude", "-w", "--nodelist", "-D", "--chdir":
		default:
			if !aboutOneRun(option) {
				add(option, value)
			}
		}
	})...)
	return crc32.ChecksumIEEE(text)>>10 + 1 // 22 bits, which the row of a successful job can spare
}
