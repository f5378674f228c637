package hmm

import (
	"math/rand/v2"
	"testing"
	"syscall"
	"github.com/sqlite-hmm/sqlite-hmm/hmm/internal/vec"
)
func cpu() float64 { var r syscall.Rusage; syscall.Getrusage(0,&r); return float64(r.Utime.Nano()+r.Stime.Nano())/1e9 }
func lv(n int) Params { return sticky(n,0.95,normals(vec.Generate(n,func(i int)float64{return 4*float64(i)}),vec.Filled(n,1))) }
func cov(n,c int) Params { r:=rand.New(rand.NewPCG(1,1)); return sticky(n,0.95,Normals(vec.Generate(n,func(int)Normal{
 f:=vec.Generate(c,func(int)float64{return 0.8*r.NormFloat64()})
 return Normal{Mean:vec.Generate(c,func(int)float64{return r.NormFloat64()}),Covariance:vec.Generate(c,func(i int)[]float64{ return vec.Generate(c,func(j int)float64{ if i==j {return 1+f[i]*f[j]}; return f[i]*f[j]})})}})...)) }
func TestZ(t *testing.T) {
 tp,_:=hardFits["one telling channel"](0)
 for _,c:=range []struct{name string;p Params;n,rep int;auto,full bool}{
  {"ten",lv(10),20000,1,false,false},{"c13",cov(5,13),20000,1,false,true},{"c40",cov(4,40),20000,1,false,true},
  {"tiny",lv(2),50,200,false,false},{"tell",tp,2000,1,true,false},{"k3",lv(3),50000,1,false,false},{"k3auto",lv(3),50000,1,true,false},{"mil",lv(3),1000000,1,false,false},{"milauto",lv(3),1000000,1,true,false}} {
  t.Run(c.name,func(t*testing.T){ var total,ll float64
   for s:=range c.rep { seq:=rowsOf(c.p,c.n,uint64(s)); sh:=Shape{Family:GaussianFamily,Channels:len(seq)}
    o:=DefaultOptions(len(c.p.Start),sh); o.Threads=1; if c.full{o.Covariance=Full}; if c.auto{o.States,o.UpToStates,o.Patience=1,12,2}
    b:=cpu(); _,r,err:=Fit([]Sequence{seq},o); total+=cpu()-b; must(0,err); ll+=r.LogLikelihood }
   t.Logf("%s %.3f s %.2f",c.name,total,ll)})
 }
}
