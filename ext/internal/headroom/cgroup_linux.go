package headroom

import (
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"
)

// noCap is below the numbers near 2⁶³ with which the kernel says that there is none.
const noCap = 1 << 60

// A hierarchy is where a version of cgroups is mounted, and what it calls things.
type hierarchy struct {
	controller, mount, limitFile string
	// used are the lines of memory.stat for what the kernel cannot reclaim, as it can the cache of files.
	used []string
}

var hierarchies = []hierarchy{
	{"memory", "sys/fs/cgroup/memory", "memory.limit_in_bytes", []string{"total_rss", "total_shmem"}},
	{"", "sys/fs/cgroup", "memory.max", []string{"anon", "shmem"}},
}

type cgroup struct {
	hierarchy
	folder string
	limit  int64
}

// cappedCgroups returns those with a cap among the process's own and their ancestors. In a container the
// process's own may be mounted as the root, and the folders below that then do not exist.
func cappedCgroups(files fs.FS) (capped []cgroup) {
	memberships, _ := fs.ReadFile(files, "proc/self/cgroup") // without it there is no cap to be found
	for line := range strings.Lines(string(memberships)) {
		_, rest, _ := strings.Cut(strings.TrimSpace(line), ":")
		controllers, own, _ := strings.Cut(rest, ":")
		for _, h := range hierarchies {
			if slices.Contains(strings.Split(controllers, ","), h.controller) {
				capped = append(capped, h.capsFrom(files, path.Join("/", own))...)
			}
		}
	}
	return capped
}

func (h hierarchy) capsFrom(files fs.FS, group string) (capped []cgroup) {
	folder := path.Join(h.mount, group)
	text, _ := fs.ReadFile(files, path.Join(folder, h.limitFile))
	if limit, err := strconv.ParseInt(strings.TrimSpace(string(text)), 10, 64); err == nil && limit < noCap {
		capped = append(capped, cgroup{h, folder, limit})
	}
	if group == "/" {
		return capped
	}
	return append(capped, h.capsFrom(files, path.Dir(group))...)
}

func (c cgroup) room(files fs.FS) int64 {
	return c.limit - sumOf(files, path.Join(c.folder, "memory.stat"), c.used...)
}
