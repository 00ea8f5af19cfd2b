package nodelog

import (
	"bytes"
	"path/filepath"
	"regexp"
	"strings"

	"inquest/internal/hostnames"
	"inquest/internal/logline"
)

// origin is the file that lines come from, with what it tells of lines that
// name no host: those that slurmd, the fabric manager and dmesg write themselves.
type origin struct {
	logline.Parser
	logline.Clock
	// hosts are the names that the file's node may have, the likeliest first.
	hosts []string
	// named is the node that the file itself names, if it does.
	named string
}

var (
	// logName matches the parts of a file's name that say what it is, or how old.
	logName = regexp.MustCompile(`(?i)(?:^|[-_.])(?:slurmd|(?:nv-)?fabricmanager|dmesg)|(?:\.log|\.txt)(?:[-_.].*)?$|\.gz$`)
	// commonFolder matches the folders on the way to a log that are no host's.
	commonFolder = regexp.MustCompile(`(?i)^(?:var|logs?|slurm(?:d|-llnl)?)$`)
)

// hostsInPath reads n01 in slurmd-n01.log, in n01/slurmd.log and in n01/var/log/slurm/slurmd.log.
func hostsInPath(path string) (hosts []string) {
	if name := strings.Trim(logName.ReplaceAllString(filepath.Base(path), ""), "-_."); hostnames.Plausible(name) {
		hosts = append(hosts, name)
	}
	folder := filepath.Dir(path)
	for commonFolder.MatchString(filepath.Base(folder)) {
		folder = filepath.Dir(folder)
	}
	if name := filepath.Base(folder); hostnames.Plausible(name) {
		hosts = append(hosts, name)
	}
	return hosts
}

// host returns the node of a line that names none. Where the nodes are not
// known, only a name with a digit is taken for one.
func (o *origin) host(nodes hostnames.Index) string {
	if o.named != "" {
		return o.named
	}
	for _, host := range o.hosts {
		if nodes.Resolve(host) != "" || len(nodes) == 0 && strings.ContainsAny(host, "0123456789") {
			return host
		}
	}
	return ""
}

// programOf tells whose file a line without a program is from.
func programOf(e *logline.Entry) []byte {
	switch {
	case len(e.Program) > 0 || len(e.Host) > 0:
		return e.Program
	case bytes.Contains(e.Message, []byte("] [tid ")):
		return []byte("nv-fabricmanager")
	case bytes.HasPrefix(e.Message, []byte("[")): // "[7.batch]"
		return []byte("slurmstepd")
	default:
		return []byte("slurmd")
	}
}

// ownFileLine matches what shows a file to be slurmd's or the fabric manager's, and no job's output.
var ownFileLine = regexp.MustCompile(`^(?:\[\d+(?:\+\d+)?\.(?:\d+|batch|extern|interactive)\S*\] |\[[A-Z]+\] \[tid \d+\] |slurmd (?:version|started) |` +
	`Launching batch |launch task |task/affinity: |error: (?:\[job \d+\]|JobId=\d+.*) (?:prolog|epilog) failed )`)

// fromNode reports whether an entry is certainly of a node's log.
func fromNode(e *logline.Entry) bool {
	return len(e.Program) > 0 || len(e.Host) == 0 && ownFileLine.Match(e.Message)
}

// stepOnNode matches a line of slurmd.log that says which node wrote it.
var stepOnNode = regexp.MustCompile(`\] error: \*\*\* (?:JOB|STEP) \S+ (?:STEPD TERMINATED )?ON ([\w.-]+) `)
