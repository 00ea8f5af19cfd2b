package hostlist

import (
	"strconv"
	"strings"
)

// Ranges spells ascending, distinct numbers as 1-3,7, as schedulers take the indexes of an array.
func Ranges(numbers []int) string {
	var parts []string
	for first, i := 0, 0; i < len(numbers); i++ {
		if i+1 < len(numbers) && numbers[i+1] == numbers[i]+1 {
			continue
		}
		part := strconv.Itoa(numbers[first])
		if i > first {
			part += "-" + strconv.Itoa(numbers[i])
		}
		parts, first = append(parts, part), i+1
	}
	return strings.Join(parts, ",")
}
