//go:build !linux

package headroom

func room() int64 { return Unlimited }
