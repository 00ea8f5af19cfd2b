package logline

import (
	"bytes"
	"encoding/json"
)

// firstUserID is where the ids of people begin, and those of daemons end.
const firstUserID = 1000

// parseJournal reads a line of `journalctl -o json`.
func parseJournal(line []byte) (e Entry, ok bool) {
	e.Stamp, e.Host = journalField(line, `"__REALTIME_TIMESTAMP"`), journalField(line, `"_HOSTNAME"`)
	e.Program, e.Message = programName(journalField(line, `"SYSLOG_IDENTIFIER"`)), journalField(line, `"MESSAGE"`)
	switch transport := journalField(line, `"_TRANSPORT"`); {
	case string(transport) == kernel:
		e.Program = transport
		const fraction = len("999999")
		if micros := journalField(line, `"__MONOTONIC_TIMESTAMP"`); len(micros) > fraction {
			e.Uptime = seconds(micros[:len(micros)-fraction])
		}
	case string(e.Program) == kernel:
		e.Forged = len(transport) > 0
	default:
		e.Forged = number(journalField(line, `"_UID"`)) >= firstUserID
		if len(e.Program) == 0 {
			e.Program = journalField(line, `"_COMM"`)
		}
	}
	return e, len(e.Host) > 0 && bytes.HasSuffix(bytes.TrimRight(line, " \t\r,"), []byte("}"))
}

// journalField returns the value of a key, which is given in its quotes. It
// decodes only that value, and only if it must. An entry is flat, and quotes
// within its values are escaped, so the key cannot be found within one.
func journalField(line []byte, key string) []byte {
	for {
		at := bytes.Index(line, []byte(key[1:])) // a search for the quote would stop at every word
		if at < 0 {
			return nil
		}
		opened := at > 0 && line[at-1] == '"'
		line = line[at+len(key)-1:]
		if value, isKey := bytes.CutPrefix(line[blanks(line):], []byte(":")); opened && isKey {
			return journalValue(value[blanks(value):])
		}
	}
}

func journalValue(text []byte) []byte {
	if n := digits(text); n > 0 {
		return text[:n]
	}
	if inner, quoted := bytes.CutPrefix(text, []byte(`"`)); quoted {
		if value, _, closed := bytes.Cut(inner, []byte(`"`)); closed && bytes.IndexByte(value, '\\') < 0 {
			return value
		}
		var value string
		_ = json.NewDecoder(bytes.NewReader(text)).Decode(&value) // what cannot be read is empty
		return []byte(value)
	}
	// The journal gives text with control characters as a list of its bytes.
	var value []byte
	_ = json.NewDecoder(bytes.NewReader(text)).Decode(&value)
	return value
}
