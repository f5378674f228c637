// Command generate writes the assembly of package kernel. It is a module of
// its own so that users of the library do not depend on avo.
package main

import (
	"flag"
	mathbits "math/bits"

	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/pass"
	"github.com/sqlite-hmm/sqlite-hmm/cmd/generate/neon"
)

var forNEON = flag.Bool("neon", false, "translate the kernels for arm64")

func main() {
	flag.Parse()
	ConstraintExpr("!purego")
	widest := vector(8)
	if *forNEON {
		widest, pass.Compile = 4, neon.Compile
	}
	for v := vector(2); v <= widest; v *= 2 {
		for states := max(3, int(v)/2+1); states <= int(v); states++ {
			v.sumSmall(states)
			v.sumBoth(states)
			v.maxSmall(states)
		}
		v.combine()
		v.outer(v.name("outer"), int(v))
		v.gather()
		v.scatter()
		v.quadratic()
		v.normalize()
		v.moments()
	}
	sumOfTwo()
	vector(2).sumBoth(2)
	maxOfTwo()
	for states := 2; states <= 8 && !*forNEON; states++ {
		varying{vector(1 << mathbits.Len(uint(states-1))), states}.all()
	}
	vector(4).outer("outerTiled4", 8)
	for v := vector(4); v <= widest; v *= 2 {
		v.sumTiled()
		v.maxTiled()
		v.trace()
		v.exp()
		v.log()
		v.series()
		if !*forNEON {
			v.onlyOnAMD64()
		}
	}
	Generate()
}

func (v vector) onlyOnAMD64() {
	v.band()
	v.flow()
	v.dot()
	v.credit()
	v.digits()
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
