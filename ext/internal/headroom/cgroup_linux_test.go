package headroom

import (
	"slices"
	"testing"
	"testing/fstest"
)

func TestRoomInCgroups(t *testing.T) {
	for name, c := range map[string]struct {
		own   string
		files map[string]string
		want  []int64
	}{
		"version 2, capped by an ancestor": {"0::/pods/one\n", map[string]string{
			"pods/one/memory.max": "max\n", "pods/memory.max": "1000\n",
			"pods/memory.stat": "anon 300\nfile 650\nshmem 50\nanon_thp 200\n",
		}, []int64{650}},
		"version 2, in a container": {"0::/\n", map[string]string{"memory.max": "500\n", "memory.stat": "anon 20\n"},
			[]int64{480}},
		"version 1, mounted as the root": {"5:cpu:/other\n4:blkio,memory:/docker/a\n0::/\n", map[string]string{
			"memory/memory.limit_in_bytes": "900\n", "memory/memory.stat": "rss 1\ntotal_rss 100\ntotal_cache 700\n",
			"memory/other/memory.limit_in_bytes": "1\n",
		}, []int64{800}},
		"version 1, with no cap": {"4:memory:/a\n",
			map[string]string{"memory/a/memory.limit_in_bytes": "9223372036854771712\n"}, nil},
		"no cgroups": {},
	} {
		files := fstest.MapFS{"proc/self/cgroup": {Data: []byte(c.own)}}
		for file, text := range c.files {
			files["sys/fs/cgroup/"+file] = &fstest.MapFile{Data: []byte(text)}
		}
		var got []int64
		for _, group := range cappedCgroups(files) {
			got = append(got, group.room(files))
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: the room is %v, want %v", name, got, c.want)
		}
	}
}
