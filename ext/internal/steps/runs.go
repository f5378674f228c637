package steps

// A Run is the one that a step is in. Its Number is -1 if the step has no state.
type Run struct{ Number, First int32 }

// RunBytes is the size of a Run.
const RunBytes = 8

// FindRuns fills in the runs of the steps from lo on, which go on across gaps up to a tolerated time. at returns the
// decoding of a step and its position there, or nil. Runs go by the names of the states, and so outlast a change
// of model.
func FindRuns(runs []Run, lo int, tolerated float64, at func(t int) (*Decoding, int)) {
	var before *Decoding
	for t, position, now := lo, 0, (Run{Number: -1}); t < len(runs); t++ {
		d, own := at(t)
		if d == nil || d.Path == nil {
			runs[t].Number, before = -1, nil
			continue
		}
		if before == nil || !d.goesOn(own, before, position, tolerated) {
			now = Run{now.Number + 1, int32(t)}
		}
		runs[t], before, position = now, d, own
	}
}

// BeginsRun reports whether a step has another state than the one before, or follows steps that have no row.
func (d *Decoding) BeginsRun(t int) bool { return t == 0 || !d.goesOn(t, d, t-1, 0) }

// goesOn reports whether step t has the state of the one before, which is at a position in a decoding, and follows it
// within the model's step or a tolerated time.
func (d *Decoding) goesOn(t int, before *Decoding, position int, tolerated float64) bool {
	const rounding = 1 + 1e-9 // as of 0.3 / 0.1
	state, last := d.Path[t], before.Path[position]
	same := state == last
	if d != before {
		same = d.Model.States.List[state] == before.Model.States.List[last]
	}
	if !same || !d.Model.Params.Stepped {
		return same
	}
	steps := d.Seq.Gaps()[t]
	return !(steps > 1 && steps > rounding*tolerated/d.Model.Layout.Clock.Tick())
}

func (dec *Decoder) numberRuns(d *Decoding) error {
	if err := dec.Decode(d); err != nil || d.runs != nil {
		return err
	}
	if err := dec.Hold(d, RunBytes*len(d.Path)); err != nil {
		return err
	}
	d.runs = make([]Run, len(d.Path))
	FindRuns(d.runs, 0, 0, func(t int) (*Decoding, int) { return d, t })
	return nil
}
