package solve

import (
	"slices"

	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/param"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
)

// Number sets the unknowns of the lines of some states, and gives them one value for each slope that they share.
// A shared slope that is frozen in one is so in all.
func Number(lines []*Line, key func(line, slope int) param.Key, role param.Freeze, mask *param.Mask) {
	count := 0
	for j := range lines[0].Slopes {
		frozen := func(i int) bool { return mask.Frozen(key(i, j), role) }
		shared := mask.Shared(key(0, j), role)
		source := max(0, slices.IndexFunc(vec.Identity(len(lines)), frozen)) // whose value the others take
		for i, l := range lines {
			if shared && !frozen(i) {
				if !l.Anchored { // the line turns about its own data, wherever the center is
					l.Intercept += (l.Slopes[j] - lines[source].Slopes[j]) * l.Mean[j]
				}
				l.Slopes[j] = lines[source].Slopes[j]
			}
			switch {
			case frozen(i) || shared && frozen(source):
				l.Unknowns = append(l.Unknowns, Frozen)
			case shared && i > 0:
				l.Unknowns = append(l.Unknowns, lines[0].Unknowns[j])
			default:
				l.Unknowns = append(l.Unknowns, count)
				count++
			}
		}
	}
}
