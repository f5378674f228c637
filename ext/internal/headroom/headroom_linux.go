package headroom

import (
	"io/fs"
	"os"
	"runtime"
	"runtime/metrics"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
)

const (
	// heapStep is how much address space Go takes at a time.
	heapStep = 64 << 20
	// threadStack is the usual size of the stack of a thread, of which Go may yet start one for each core.
	threadStack = 8 << 20
)

var root = os.DirFS("/")

// ownCgroups is looked up once, so that opening a connection reads no files unless there is a cap.
var ownCgroups = sync.OnceValue(func() []cgroup { return cappedCgroups(root) })

func room() int64 {
	least := min(roomUnder(syscall.RLIMIT_DATA, "VmData:"), roomUnder(syscall.RLIMIT_AS, "VmSize:"))
	for _, group := range ownCgroups() {
		_, resident := reusableHeap()
		least = min(least, group.room(root)+resident)
	}
	return least
}

// roomUnder returns that under a resource limit, whose use is a line of the process's status.
func roomUnder(resource int, use string) int64 {
	var limit syscall.Rlimit
	if syscall.Getrlimit(resource, &limit) != nil || limit.Cur >= noCap {
		return Unlimited
	}
	mapped, _ := reusableHeap()
	used := 1024*sumOf(root, "proc/self/status", use) - mapped
	return int64(limit.Cur) - used - heapStep - threadStack*int64(runtime.GOMAXPROCS(0))
}

// reusableHeap returns the free space and the garbage in Go's heap, which the system counts as used.
func reusableHeap() (mapped, resident int64) {
	samples := []metrics.Sample{
		{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/gc/heap/live:bytes"},
		{Name: "/memory/classes/heap/free:bytes"}, {Name: "/memory/classes/heap/released:bytes"},
	}
	metrics.Read(samples)
	bytes := func(i int) int64 { return int64(samples[i].Value.Uint64()) }
	objects, live, free, released := bytes(0), bytes(1), bytes(2), bytes(3)
	resident = objects - live + free
	return resident + released, resident
}

// sumOf adds up the numbers after some keys, in a file with a key and a number on each line.
// What cannot be read counts as 0.
func sumOf(files fs.FS, name string, keys ...string) (sum int64) {
	text, _ := fs.ReadFile(files, name)
	for line := range strings.Lines(string(text)) {
		if fields := strings.Fields(line); len(fields) > 1 && slices.Contains(keys, fields[0]) {
			number, _ := strconv.ParseInt(fields[1], 10, 64)
			sum += number
		}
	}
	return sum
}
