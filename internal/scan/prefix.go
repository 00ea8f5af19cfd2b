package scan

import "bytes"

// starts are the places in a line where a pattern's ^ can match.
type starts struct {
	// tagged is past the prefixes that are surely none of the message. A tag such
	// as "n01:" may follow, which could as well be a program's name.
	tagged  int
	message int // past the tags too
}

// skipPrefixes finds where a line's own message begins, past what launchers,
// loggers and mail programs put before it. It notes the rank, node and time
// that those give.
func skipPrefixes(line []byte, found *captures) starts {
	c, tagged := cursor{line: line}, -1
	for {
		for isSpace(c.peek()) || c.peek() == '>' {
			c.at++
		}
		if end := prefixEnd(c, found); end > 0 {
			c.at = end
			continue
		}
		if tagged < 0 {
			tagged = c.at
		}
		end := tagEnd(c, found)
		if end == 0 {
			return starts{tagged: tagged, message: c.at}
		}
		c.at = end
	}
}

// stepdName is what slurmstepd put before its errors until Slurm 25.05.
const stepdName = "slurmstepd:"

// stepdWithNode begins that name where Slurm is built for several slurmd on a host, as Debian's is.
const stepdWithNode = "slurmstepd-"

// stepdNode returns the node in "slurmstepd-n01:".
func stepdNode(line []byte, message int) span {
	c := cursor{line, message}
	if !c.skip(stepdWithNode) {
		return span{}
	}
	if node := c.span(isNameByte); c.skip(":") {
		return node
	}
	return span{}
}

// stepdStamp returns the bracketed time that slurmstepd has put before its errors
// since then, if the line has one. Other loggers part the date and the time with a blank.
func stepdStamp(line []byte, stamp span, message int) span {
	start, end := int(stamp.start)-1, int(stamp.end)+1
	if stamp.empty() || start < 0 || end+1 != message || line[start] != '[' {
		return span{}
	}
	text, time := cursor{line, message}, cursor{line, start + 1}
	if (text.skip("error: ") || text.skip("fatal: ")) && (time.shape("9999-99-99T") || time.shape("Aaa 99 ")) {
		return span{int32(start), int32(end)}
	}
	return span{}
}

// prefixEnd returns the end of the one prefix at c, or 0.
func prefixEnd(c cursor, found *captures) int {
	if end := timePrefix(c, found); end > 0 {
		return end
	}
	if c.peek() == '[' {
		return bracketPrefix(c, found)
	}
	// srun --label
	if rank := c.digits(); !rank.empty() && c.skip(":") && c.atSpace() {
		found[captureRank] = rank
		return c.at
	}
	return 0
}

// bracketPrefix knows "[3] " (Hydra), "[1,3]<stderr>:" (Open MPI), and
// "[rank3]:" and "[default3]:" (PyTorch).
func bracketPrefix(c cursor, found *captures) int {
	c.skip("[")
	local := c.skip("default")
	named := local || c.skip("rank")
	rank := c.digits()
	if c.skip(",") {
		rank = c.digits()
	}
	if rank.empty() || !c.skip("]") {
		return 0
	}
	if c.skip("<std") {
		c.span(isLetter)
		c.skip(">")
	}
	if !c.skip(":") && (named || !c.atSpace()) {
		return 0
	}
	if !local {
		found[captureRank] = rank
	}
	return c.at
}

// tagEnd returns the end of the one tag at c, or 0.
func tagEnd(c cursor, found *captures) int {
	switch {
	case c.skip("["):
		return bracketedHost(c, found)
	case c.skip("("):
		return actorTag(c)
	case isLetter(c.peek()):
		return bareHost(c, found)
	default:
		return 0
	}
}

// bracketedHost knows "[n01:123]" (Open MPI), "[n01:123 :0:124]" (UCX) and
// "[n01:mpi_rank_3]" (MVAPICH).
func bracketedHost(c cursor, found *captures) int {
	host := c.span(isNameByte)
	if host.empty() || !isLetter(c.line[host.start]) || !c.skip(":") {
		return 0
	}
	ranked := c.skip("mpi_rank_")
	number := c.digits()
	c.span(func(b byte) bool { return isDigit(b) || b == ':' || b == ' ' })
	if number.empty() || !c.skip("]") || isSourceFile(host.of(c.line)) {
		return 0
	}
	found[captureNode] = host
	if ranked {
		found[captureRank] = number
	}
	return c.at
}

// bareHost knows "n01:123:124 [3]" (NCCL) and "n01:" (pdsh, DeepSpeed).
func bareHost(c cursor, found *captures) int {
	host := c.span(isNameByte)
	if !c.skip(":") || bytes.HasPrefix(host.of(c.line), []byte(stepdWithNode)) {
		return 0
	}
	if c.atSpace() && looksLikeHost(host.of(c.line)) ||
		!c.digits().empty() && c.skip(":") && !c.digits().empty() && c.skip(" [") && !c.digits().empty() && c.skip("]") {
		found[captureNode] = host
		return c.at
	}
	return 0
}

// looksLikeHost tells "n01" and "gpu-3" from "python3", "python3.11" and "mlx5_10".
func looksLikeHost(name []byte) bool {
	last := len(name) - 1
	return last >= 2 && isDigit(name[last]) && (isDigit(name[last-1]) || name[last-1] == '-' || isDigit(name[last-2])) &&
		!bytes.ContainsAny(name, "._")
}

// actorTag knows "(Worker pid=123)" and "(Worker pid=123, ip=10.0.0.1)" (Ray, vLLM).
func actorTag(c cursor) int {
	const maxLength = 120
	inside, _, closed := bytes.Cut(c.line[c.at:min(len(c.line), c.at+maxLength)], []byte(")"))
	if !closed || !bytes.Contains(inside, []byte("pid=")) {
		return 0
	}
	return c.at + len(inside) + 1
}

// isSourceFile tells "[solver.cpp:212]" from a host and a process id.
func isSourceFile(name []byte) bool {
	dot := bytes.LastIndexByte(name, '.')
	switch string(name[dot+1:]) {
	case "c", "cc", "cpp", "cxx", "cu", "h", "hpp", "py", "f", "F", "f90", "F90", "go", "rs", "jl", "java":
		return dot >= 0
	default:
		return false
	}
}

// timePrefix knows ISO dates, times of day, date(1)'s format and Unix
// seconds, each bare or in brackets.
func timePrefix(c cursor, found *captures) int {
	bracketed := c.skip("[")
	start := c.at
	switch {
	case c.shape("9999-99-99") || c.shape("9999/99/99"):
		if !c.shape("T99:99:99") && !c.shape(" 99:99:99") {
			return 0
		}
		c.fraction()
		_ = c.skip("Z") || c.shape("+99:99") || c.shape("-99:99") || c.shape("+9999") || c.shape("-9999")
	case c.shape("99:99:99"), bracketed && c.shape("9999999999"):
		c.fraction()
	case c.shape("Aaa Aaa _9 99:99:99"):
		_ = c.shape(" 9999") || c.shape(" AAA 9999") || c.shape(" AAAA 9999")
	case c.shape("Aaa _9 99:99:99"):
	default:
		return 0
	}
	stamp := span{int32(start), int32(c.at)}
	if bracketed && !c.skip("]") {
		return 0
	}
	if !c.skip(":") && !bracketed && !c.atSpace() && c.peek() != '[' {
		return 0
	}
	found[captureTime] = stamp
	return c.at
}
