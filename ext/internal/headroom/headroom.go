// Package headroom finds how much more memory the process may take before the system refuses it or ends the
// process. Go survives neither, so work must be refused beforehand.
package headroom

import "math"

// Unlimited is the room of a process with no cap, or on a system whose caps are not read.
const Unlimited = math.MaxInt64

// Bytes returns the room under the tightest cap. It is negative if the process seems to be over one.
func Bytes() int64 { return room() }
