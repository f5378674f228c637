package stats

import (
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/work"
)

// Reachable says for each pair of n nodes whether any number of edges leads from the one to the other, by Warshall's
// algorithm. Each node reaches itself.
func Reachable(m *work.Meter, n int, edge func(from, to int) bool) [][]bool {
	leads := vec.Generate(n, func(from int) []bool {
		return vec.Generate(n, func(to int) bool { return from == to || edge(from, to) })
	})
	for via, onward := range leads {
		for _, row := range leads {
			for to := 0; row[via] && to < n; to++ {
				row[to] = row[to] || onward[to]
			}
		}
		m.AddNumbers(n * n)
	}
	return leads
}
