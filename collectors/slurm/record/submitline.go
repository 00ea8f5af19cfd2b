package record

import (
	"path"
	"strings"
)

// submission is what a submit line says about a job's output.
type submission struct {
	interactive    bool
	stdout, stderr string
	// script is the file that sbatch was given, and command is what --wrap or srun was.
	script, command string
}

// parseSubmitLine reads the options before the script, whose own -o is no
// business of Slurm's. The line has lost its quoting, so this is a guess.
func parseSubmitLine(line string) submission {
	words := strings.Fields(line)
	if len(words) == 0 {
		return submission{}
	}
	program := path.Base(words[0])
	found := submission{interactive: program == "srun" || program == "salloc"}
	rest := words[1:]
	for len(rest) > 0 && len(rest[0]) > 1 && rest[0][0] == '-' {
		option, value, attached := cutOption(rest[0])
		if rest = rest[1:]; !attached && takesValue(option) && len(rest) > 0 {
			value, rest = rest[0], rest[1:]
		}
		switch {
		case option == "--wrap" || option == "--":
			found.command = value + " " + strings.Join(rest, " ")
			if _, wrapped, ok := strings.Cut(line, "--wrap"); ok && wrapped != "" {
				found.command = wrapped[1:] // with its line breaks
			}
			return found
		case option == "-o" || abbreviates(option, "--output"):
			found.stdout = value
		case option == "-e" || abbreviates(option, "--error"):
			found.stderr = value
		}
	}
	if program == "sbatch" && len(rest) > 0 {
		found.script = rest[0]
	} else {
		found.command = strings.Join(rest, " ")
	}
	return found
}

func cutOption(word string) (option, value string, attached bool) {
	if strings.HasPrefix(word, "--") {
		return strings.Cut(word, "=")
	}
	return word[:2], word[2:], len(word) > 2
}

func abbreviates(option, whole string) bool {
	return len(option) >= len("--out") && strings.HasPrefix(whole, option)
}

func takesValue(option string) bool {
	switch option {
	case "-H", "-k", "-K", "-l", "-O", "-Q", "-s", "-u", "-v", "-W",
		"--contiguous", "--exclusive", "--get-user-env", "--hold", "--ignore-pbs", "--kill-on-bad-exit", "--label",
		"--nice", "--no-kill", "--no-requeue", "--overcommit", "--overlap", "--oversubscribe", "--parsable",
		"--propagate", "--pty", "--quiet", "--reboot", "--requeue", "--spread-job", "--stepmgr", "--unbuffered",
		"--use-min-nodes", "--verbose", "--wait":
		return false
	default:
		return true
	}
}
