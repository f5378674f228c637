//go:build !amd64 || purego

package sequence

func findCommas(c *chunk, size int) int { return findCommasGo(c, size) }
