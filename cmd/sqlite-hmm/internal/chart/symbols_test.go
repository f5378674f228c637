package chart

import "testing"

func TestALabelHasTheColourOfItsState(t *testing.T) {
	c, states := Channel{Symbols: []string{"on", "unsure"}}, []string{"off", "on"}
	if label, other := c.colour(0, states), c.colour(1, states); label != stateColour(1) || other == stateColour(0) {
		t.Errorf("the label is %v and the other symbol %v", label, other)
	}
}
