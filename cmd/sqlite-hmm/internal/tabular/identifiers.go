package tabular

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// identifiers is what suggests that a column's digits are names, whose spelling matters.
type identifiers struct {
	padded    bool              // some would lose digits as numbers, as 007 would
	tooLong   place             // the first whose whole part is beyond an INTEGER
	notWhole  bool              // some are not plain whole numbers
	fractions map[string]string // the spelling of each, by its digits without the last zeros

	addresses, rivals int // the cells that can be IP addresses, and those that speak against a column of them

	doubt place
	why   string
}

const (
	// mostFractions bounds the memory of the search for 1.10 beside 1.1.
	mostFractions = 1 << 14
	surelyInt64   = 18 // digits
)

var (
	identifierName = regexp.MustCompile(`(?i:(^|[^a-z])(id|code|key|sku|version|zip))$|[a-z]I[Dd]$`)
	// Programs write such a number as 1e5, 1E+05 or 1.0E5.
	bareExponent = regexp.MustCompile(`^\d+E\d+$`)
	// Devices pad the parts with zeros, which package netip refuses.
	address = regexp.MustCompile(`^((25[0-5]|2[0-4]\d|[01]?\d?\d)(\.|$)){4}$`)
)

func (ids *identifiers) observeLength(at place) {
	if len(at.cell) > surelyInt64 && !ids.tooLong.found() && !strings.ContainsAny(at.cell, "eE") {
		whole, _, _ := strings.Cut(at.cell, ".")
		if _, err := strconv.ParseInt(whole, 10, 64); err != nil {
			ids.tooLong = at
		}
	}
}

// observeAddress looks for those, whose points would pass for separators of thousands. Logs write 0 or -1 for none.
func (ids *identifiers) observeAddress(cell string) {
	if points := strings.Count(cell, "."); points == 3 && address.MatchString(cell) {
		ids.addresses++
	} else if points > 0 || isInteger(cell) && cell != "0" && cell != "-1" {
		ids.rivals++
	}
}

func (ids *identifiers) holdsAddresses() bool { return ids.addresses > ids.rivals }

func (ids *identifiers) observe(at place) {
	if isInteger(at.cell) {
		ids.padded = ids.padded || len(at.cell) > 1 && at.cell[0] == '0'
		ids.observeLength(at)
		return
	}
	ids.notWhole = true
	if ids.doubt.found() {
		return
	}
	if strings.Contains(at.cell, "E") && bareExponent.MatchString(at.cell) {
		ids.doubt, ids.why = at, "may be a number or a code"
	}
	if whole, fraction, _ := strings.Cut(at.cell, "."); !allDigits(whole) || !allDigits(fraction) {
		return
	}
	digits := strings.TrimRight(at.cell, "0")
	switch first, seen := ids.fractions[digits]; {
	case seen && first != at.cell:
		ids.doubt, ids.why = at, fmt.Sprintf("would become the same number as %q above it", first)
	case !seen && len(ids.fractions) < mostFractions:
		if ids.fractions == nil {
			ids.fractions = map[string]string{}
		}
		cell := strings.Clone(at.cell) // or it would keep its whole line alive
		ids.fractions[cell[:len(digits)]] = cell
	}
}

func (c *Column) holdsIdentifiers() bool {
	return !c.numeric && (c.padded || c.tooLong.found() || c.notWhole && identifierName.MatchString(c.Name))
}
