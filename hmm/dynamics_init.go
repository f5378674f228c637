package hmm

import "github.com/sqlite-hmm/sqlite-hmm/hmm/internal/transit"

// extendInit gives a starting model whose dynamics are not plain the further ones that the options ask for.
// It then acts as it did, so that a fit with inputs can start from one without.
func (o *Options) extendInit() (err error) {
	p, n := o.Init.given, o.Init.States()
	if p.IsPlain() {
		return nil
	}
	changed := o.Time == Stepped && !p.Timed()
	p.Stepped = p.Stepped || changed
	if o.TransitionOn != nil && p.TransitionOn == nil {
		p.TransitionOn, p.TransitionCoef, changed = o.TransitionOn, transit.NoSlopes(n, len(o.TransitionOn)), true
		if p.Inputs = max(p.Inputs, o.Inputs); p.Center != nil {
			p.Center = append(make([]float64, 0, p.Inputs), p.Center...)[:p.Inputs]
		}
	}
	if o.Cycles != nil && p.Cycles == nil {
		p.Cycles, changed = o.Cycles, true
	}
	if o.Durations && p.Durations == nil && p.Stepped && !p.hasSlopes() {
		p.setTransitions(transit.Durations{Ongoing: o.FirstStay == OngoingFirstStay, Stepped: true}.Like(
			o.Init.compiled.Step.Prob, 1))
		changed = true
	}
	if changed {
		o.Init, err = Adopt(p)
	}
	return err
}
