// Command generator writes the assembly of package kernel. It is a module of
// its own so that users of the library do not depend on avo.
package main

import . "github.com/mmcloughlin/avo/build"

func main() {
	ConstraintExpr("!purego")
	for _, v := range []vector{2, 4, 8} {
		v.sumSmall()
		v.maxSmall()
		v.combine()
		v.outer(v.name("outer"), int(v))
		v.scatter()
		v.quadratic()
		v.normalize()
		v.moments()
	}
	vector(4).outer("outerTiled4", 8)
	for _, v := range []vector{4, 8} {
		v.sumTiled()
		v.maxTiled()
		v.exp()
		v.peak("peakSum", v.multiplyAdd)
		v.peak("peakMax", v.addMax)
	}
	Generate()
}
