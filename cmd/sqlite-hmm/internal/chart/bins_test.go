package chart

import (
	"reflect"
	"testing"
)

func TestNothingIsDrawnAcrossAnOutage(t *testing.T) {
	s := Series{X: []float64{0, 1, 2, 10, 11}}
	want := [][]bin{{{0, 1, 0, 0.5}, {1, 2, 0.5, 1.5}, {2, 3, 1.5, 2.5}}, {{3, 4, 9.5, 10.5}, {4, 5, 10.5, 11}}}
	if got := s.stretches(mostBins); !reflect.DeepEqual(got, want) {
		t.Errorf("the bins are %v", got)
	}

	s.X = nil
	for step := range 100_000 {
		s.X = append(s.X, float64(step+step/50_001*480))
	}
	got := s.stretches(mostBins)
	if len(got) != 2 || got[1][0].lo != 50_001 || len(got[0])+len(got[1]) > mostBins+2 {
		t.Errorf("a long series has %d stretches", len(got))
	}
}

func TestWeekendsAreNoOutages(t *testing.T) {
	s := Series{X: []float64{1, 2, 3, 4, 5, 8, 9, 10, 11, 15}}
	if got := s.stretches(mostBins); len(got) != 1 {
		t.Errorf("the bins are %v", got)
	}
}
