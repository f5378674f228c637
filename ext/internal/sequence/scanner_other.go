//go:build !amd64 || purego

package sequence

func findCommas(c *chunk, size int) int { return findCommasGo(c, size) }

func (t *tokenTable) match(symbols []int32, text *chunk, start uint, commas []uint16) int {
	return t.matchGo(symbols, text, start, commas)
}
