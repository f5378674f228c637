package kernel

import "testing"

// BenchmarkPeak gives the processor's limit, as the time for one entry of a matrix.
func BenchmarkPeak(b *testing.B) {
	for name, viterbi := range map[string]bool{"forward": false, "viterbi": true} {
		b.Run(name, func(b *testing.B) {
			entries := 0
			for b.Loop() {
				entries += Peak(viterbi, 100_000)
			}
			b.ReportMetric(1000*float64(b.Elapsed())/float64(max(1, entries)), "ps/entry")
		})
	}
}
