package lanes

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

type operands struct{ a, b, c, d []float64 }

const k, m = -0.75, 1.5

func step(yes bool) float64 {
	if yes {
		return 1
	}
	return 0
}

var elementwise = map[string]struct {
	run  func(dst []float64, o operands)
	want func(a, b, c, d float64) float64
}{
	"Fill":       {func(r []float64, _ operands) { Fill(r, k) }, func(_, _, _, _ float64) float64 { return k }},
	"Add":        {func(r []float64, o operands) { Add(r, o.a, o.b) }, func(a, b, _, _ float64) float64 { return a + b }},
	"Sub":        {func(r []float64, o operands) { Sub(r, o.a, o.b) }, func(a, b, _, _ float64) float64 { return a - b }},
	"Mul":        {func(r []float64, o operands) { Mul(r, o.a, o.b) }, func(a, b, _, _ float64) float64 { return a * b }},
	"Div":        {func(r []float64, o operands) { Div(r, o.a, o.b) }, func(a, b, _, _ float64) float64 { return a / b }},
	"Min":        {func(r []float64, o operands) { Min(r, o.a, o.b) }, func(a, b, _, _ float64) float64 { return min(a, b) }},
	"Max":        {func(r []float64, o operands) { Max(r, o.a, o.b) }, func(a, b, _, _ float64) float64 { return max(a, b) }},
	"MulAdd":     {func(r []float64, o operands) { MulAdd(r, o.a, o.b, o.c) }, func(a, b, c, _ float64) float64 { return a*b + c }},
	"MulSub":     {func(r []float64, o operands) { MulSub(r, o.a, o.b, o.c) }, func(a, b, c, _ float64) float64 { return c - a*b }},
	"Mul3":       {func(r []float64, o operands) { Mul3(r, o.a, o.b, o.c) }, func(a, b, c, _ float64) float64 { return a * b * c }},
	"SubMul":     {func(r []float64, o operands) { SubMul(r, o.a, o.b, o.c) }, func(a, b, c, _ float64) float64 { return (a - b) * c }},
	"SubMul2":    {func(r []float64, o operands) { SubMul2(r, o.a, o.b, o.c, o.d) }, func(a, b, c, d float64) float64 { return (a - b) * c * d }},
	"Scale":      {func(r []float64, o operands) { Scale(r, o.a, k) }, func(a, _, _, _ float64) float64 { return a * k }},
	"Affine":     {func(r []float64, o operands) { Affine(r, o.a, k, m) }, func(a, _, _, _ float64) float64 { return a*k + m }},
	"AddScaled":  {func(r []float64, o operands) { AddScaled(r, o.a, o.b, k) }, func(a, b, _, _ float64) float64 { return a + b*k }},
	"AddProduct": {func(r []float64, o operands) { AddProduct(r, o.a, o.b, o.c, k) }, func(a, b, c, _ float64) float64 { return a + b*c*k }},
	"AddSlope":   {func(r []float64, o operands) { AddSlope(r, o.a, o.b, o.c, o.d, k) }, func(a, b, c, d float64) float64 { return a + b*(1-b)*c*d*k }},
	"MulShifted": {func(r []float64, o operands) { MulShifted(r, o.a, o.b, k) }, func(a, b, _, _ float64) float64 { return a * (b + k) }},
	"Ratio":      {func(r []float64, o operands) { Ratio(r, o.a, o.b, k, m) }, func(a, b, _, _ float64) float64 { return (a*k + m) / (b + m) }},
	"Share":      {func(r []float64, o operands) { Share(r, o.a, o.b, o.c) }, func(a, b, c, _ float64) float64 { return a / (1 + b + c) }},
	"Lerp":       {func(r []float64, o operands) { Lerp(r, o.a, o.b, o.c) }, func(a, b, c, _ float64) float64 { return a + (b-a)*c }},
	"Toward":     {func(r []float64, o operands) { Toward(r, o.a, o.b, k) }, func(a, b, _, _ float64) float64 { return a + (k-a)*b }},
	"Clamp":      {func(r []float64, o operands) { Clamp(r, o.a, k, m) }, func(a, _, _, _ float64) float64 { return min(max(a, k), m) }},
	"Above":      {func(r []float64, o operands) { Above(r, o.a, o.b) }, func(a, b, _, _ float64) float64 { return step(a > b) }},
	"Shrink":     {func(r []float64, o operands) { Shrink(r, o.a, o.b, m) }, func(a, b, _, _ float64) float64 { return a - b*(step(a > m)-step(a < -m)) }},
	"Abs":        {func(r []float64, o operands) { Abs(r, o.a) }, func(a, _, _, _ float64) float64 { return math.Abs(a) }},
	"Sqrt":       {func(r []float64, o operands) { Sqrt(r, o.a) }, func(a, _, _, _ float64) float64 { return math.Sqrt(a) }},
	"Exp":        {func(r []float64, o operands) { Exp(r, o.a) }, func(a, _, _, _ float64) float64 { return math.Exp(a) }},
	"ExpLead":    {func(r []float64, o operands) { ExpLead(r, o.a, o.b, o.c, o.d, k) }, func(a, b, c, d float64) float64 { return math.Exp((a-b)*c + d*k) }},
	"Log":        {func(r []float64, o operands) { Log(r, o.a) }, func(a, _, _, _ float64) float64 { return math.Log(a) }},
	"Logistic":   {func(r []float64, o operands) { Logistic(r, o.a, k) }, func(a, _, _, _ float64) float64 { return 1 / (1 + math.Exp(-k*a)) }},
	"NormalCDF":  {func(r []float64, o operands) { NormalCDF(r, o.a) }, func(a, _, _, _ float64) float64 { return (1 + math.Erf(a/math.Sqrt2)) / 2 }},
}

func random(seed uint64, n int, sd float64) []float64 {
	rng, row := rand.New(rand.NewPCG(seed, 0)), Make(n)
	for i := range row {
		row[i] = sd * rng.NormFloat64()
	}
	return row
}

func onEachPath(t *testing.T, test func(*testing.T)) {
	defer Use(Path())
	for _, name := range Paths() {
		Use(name)
		t.Run(name, test)
	}
}

// agrees allows for rounding and, unlike assert.InDelta, compares infinities and NaN.
func agrees(got, want float64) bool {
	return got == want || math.IsNaN(got) && math.IsNaN(want) ||
		!math.IsInf(want, 0) && math.Abs(got-want) <= 2e-13*max(1, math.Abs(want))
}

func TestElementwiseKernelsRepeatShortOperands(t *testing.T) {
	const short, long = 24, 72
	onEachPath(t, func(t *testing.T) {
		for name, kernel := range elementwise {
			for shape := range 16 {
				row := func(i int) []float64 { return random(uint64(i), []int{long, short}[shape>>i&1], 3) }
				o, dst := operands{row(0), row(1), row(2), row(3)}, Make(long)
				kernel.run(dst, o)
				for i, got := range dst {
					if want := kernel.want(o.a[i%len(o.a)], o.b[i%len(o.b)], o.c[i%len(o.c)], o.d[i%len(o.d)]); !agrees(got, want) {
						t.Fatalf("%s, shape %04b, element %d: got %v, want %v", name, shape, i, got, want)
					}
				}
			}
		}
	})
}

func TestFunctionsOverTheirWholeRange(t *testing.T) {
	inputs := []float64{0, 1, -1, math.Inf(1), math.Inf(-1), math.NaN(), 1e308, -1e308}
	for _, x := range random(1, 4000, 150) {
		inputs = append(inputs, x, x/30, math.Exp(x), 1+x/1e5)
	}
	inputs = slices.DeleteFunc(inputs, func(x float64) bool { return x > 709 && x < 710 })
	inputs = inputs[:len(inputs)/Width*Width]
	onEachPath(t, func(t *testing.T) {
		for _, name := range []string{"Exp", "Log", "Logistic", "NormalCDF"} {
			dst := slices.Clone(inputs)
			elementwise[name].run(dst, operands{a: dst})
			for i, x := range inputs {
				want := elementwise[name].want(x, 0, 0, 0)
				if !agrees(dst[i], want) || name == "Exp" && want > 1e-300 && want < 1 && !agrees(dst[i]/want, 1) {
					t.Fatalf("%s(%v) = %v, want %v", name, x, dst[i], want)
				}
			}
		}
	})
}

func TestKernelsOverRows(t *testing.T) {
	const n, rows = 136, 5
	a, b := random(1, n*rows, 3), random(2, n*rows, 1)
	onEachPath(t, func(t *testing.T) {
		sum, dot, rest, slope, soft := Make(n), Make(n), Make(n), Make(n), Make(n*rows)
		Sum(sum, a)
		Dot(dot, a, b)
		DotRest(rest, a, b)
		DotSlope(slope, a, b)
		Affine(soft, a, 1, 1000) // would overflow a plain exponential
		Softmax(soft, soft, n)
		for i := range n {
			var wantSum, wantDot, wantRest, wantSlope, total float64
			for j := i; j < len(a); j += n {
				wantSum, wantDot, total = wantSum+a[j], wantDot+a[j]*b[j], total+math.Exp(a[j])
				wantRest, wantSlope = wantRest+(1-a[j])*b[j], wantSlope+a[j]*(1-a[j])*b[j]
			}
			assert.InDeltaSlice(t, []float64{wantSum, wantDot, wantRest, wantSlope, math.Exp(a[i+2*n]) / total},
				[]float64{sum[i], dot[i], rest[i], slope[i], soft[i+2*n]}, 2e-13, "lane %d", i)
		}
	})
}

func TestOperandsThatDoNotLineUpPanic(t *testing.T) {
	onEachPath(t, func(t *testing.T) {
		for i, call := range []func(){
			func() { Add(Make(16), Make(16), Make(24)) },
			func() { Add(Make(24), Make(24), Make(16)) },
			func() { Add(Make(32), Make(16), Make(8)) },
			func() { Add(Make(8), Make(8), nil) },
			func() { Add(Make(4), Make(4), Make(4)) },
			func() { Exp(Make(8), Make(16)) },
			func() { Dot(Make(8), Make(16), Make(8)) },
			func() { Softmax(Make(24), Make(24), 16) },
		} {
			assert.Panics(t, call, "call %d", i)
		}
	})
}

func BenchmarkKernels(b *testing.B) {
	o, dst := operands{random(1, 256, 3), random(2, 256, 3), random(3, 64, 3), nil}, Make(256)
	Abs(o.a, o.a)
	for name, run := range map[string]func(){
		"Add8":     func() { Add(dst[:8], o.a[:8], o.b[:8]) },
		"Add":      func() { Add(dst, o.a, o.b) },
		"SubMul":   func() { SubMul(dst, o.a, o.c, o.b) },
		"Exp":      func() { Exp(dst, o.b) },
		"Log":      func() { Log(dst, o.a) },
		"Logistic": func() { Logistic(dst, o.b, 1) },
		"Dot":      func() { Dot(dst[:64], o.a, o.b) },
		"Softmax":  func() { Softmax(dst, o.b, 64) },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				run()
			}
		})
	}
}

func TestMulExp(t *testing.T) {
	onEachPath(t, func(t *testing.T) {
		a, b, got := random(1, 40, 2), random(2, 40, 30), Make(40)
		MulExp(got, a, b, k)
		for i := range got {
			assert.InEpsilon(t, a[i]*math.Exp(b[i]*k), got[i], 1e-14)
		}
	})
}

func TestPackingKeepsSixDigitsOverTheWholeRange(t *testing.T) {
	onEachPath(t, func(t *testing.T) {
		a, b, packed, got := random(1, 40, 1e-290), random(2, 40, 1e290), Make(40), Make(40)
		Pack(packed, a, b)
		First(got, packed)
		assert.InEpsilonSlice(t, a, got, 5e-7)
		Second(got, packed)
		assert.InEpsilonSlice(t, b, got, 5e-7)
	})
}
