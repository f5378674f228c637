package chart

import (
	"math"
	"testing"
)

// Tenths that are all equally common must give level bars of area 1, whatever a glitch or a gap does.
func TestBarsFollowTheRounding(t *testing.T) {
	values := []float64{-9999, math.NaN()}
	for i := range 3000 {
		values = append(values, float64(i%300)/10)
	}
	h := NewHistogram(Channel{Values: values}, Support{})
	for i, height := range h.heights[:len(h.heights)-1] {
		if want := 1.0 / 30 * 3000 / 3001; math.Abs(height-want) > 1e-9 {
			t.Fatalf("bar %d of %d is %v, want %v", i, len(h.heights), height, want)
		}
	}
	if len(h.heights) < 50 {
		t.Fatalf("there are %d bars", len(h.heights))
	}
}

func TestStripsShowStatesAndOutages(t *testing.T) {
	s := &Strips{X: []float64{0, 1, 2, 9, 0, 1}, Path: []int32{0, 0, 1, 1, 2, 2}, Sequences: []Strip{{}, {First: 4}}}
	low, high := s.arrange()
	picture := s.raster(low-0.5, high+0.5, 1)
	white, size := tint(0, 0), picture.Bounds().Size()
	for strip, states := range [][]int{{0, 0, 1, -1, -1, -1, -1, -1, -1, 1}, {2, 2, -1}} {
		for x, state := range states {
			want := white
			if state >= 0 {
				want = tint(state, 1)
			}
			if got := picture.At((2*x+1)*size.X/20, (2*strip+1)*size.Y/4); got != want {
				t.Errorf("strip %d at %d is %v, want %v", strip, x, got, want)
			}
		}
	}
}
