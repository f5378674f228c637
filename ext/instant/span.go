package instant

import (
	"cmp"
	"regexp"
	"strconv"
)

var (
	spanForm    = regexp.MustCompile(`^(\d*\.?\d*) ?(ms|s|m|h|d|w)$`)
	spanSeconds = map[string]float64{"ms": 1e-3, "s": 1, "m": 60, "h": 3600, "d": 86_400, "w": 7 * 86_400}
)

// ParseSpan reads a length of time such as "5m".
func ParseSpan(text string) (seconds float64, ok bool) {
	match := spanForm.FindStringSubmatch(text)
	if match == nil {
		return 0, false
	}
	count, _ := strconv.ParseFloat(cmp.Or(match[1], "1"), 64)
	return count * spanSeconds[match[2]], true
}
