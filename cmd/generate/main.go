// Command generate writes the assembly of package kernel. It is a module of
// its own so that users of the library do not depend on avo.
package main

import . "github.com/mmcloughlin/avo/build"

func main() {
	ConstraintExpr("!purego")
	for _, v := range []vector{2, 4, 8} {
		for states := max(3, int(v)/2+1); states <= int(v); states++ {
			v.sumSmall(states)
			v.sumBoth(states)
			v.maxSmall(states)
		}
		v.combine()
		v.outer(v.name("outer"), int(v))
		v.scatter()
		v.quadratic()
		v.normalize()
		v.moments()
	}
	sumOfTwo()
	vector(2).sumBoth(2)
	maxOfTwo()
	vector(4).outer("outerTiled4", 8)
	for _, v := range []vector{4, 8} {
		v.sumTiled()
		v.maxTiled()
		v.trace()
		v.band()
		v.flow()
		v.exp()
		v.log()
		for states := 2; states <= 8; states++ {
			l := lanes{v, states}
			l.forward()
			l.backward()
			l.normals()
			l.normalize()
			l.moments()
		}
		v.peak("peakSum", v.multiplyAdd)
		v.peak("peakMax", v.addMax)
	}
	Generate()
}
