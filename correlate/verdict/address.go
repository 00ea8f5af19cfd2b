package verdict

import (
	"regexp"
	"strconv"
)

var printedLID = regexp.MustCompile(`(?i)^[dr]?lid[ =:]*(0x[0-9a-f]+|\d+)$`)

// addressKey spells a peer from job output as a topology's addresses do.
func addressKey(peer string) string {
	if match := printedLID.FindStringSubmatch(peer); match != nil {
		if lid, err := strconv.ParseUint(match[1], 0, 16); err == nil {
			return "lid:" + strconv.FormatUint(lid, 10)
		}
	}
	return peer
}
