// Command gen writes the kernels of package lanes: AVX2 and AVX-512 assembly,
// and the portable loops, all from the formulas below. It is a module of its
// own so that building exp does not need avo. Run go generate in ../.
package main

import (
	"errors"
	"fmt"
	"log"
	"os"
	"regexp"
	"strings"

	"github.com/mmcloughlin/avo/build"
)

// kernel is an element-wise formula over rows a, b, c, d and numbers k, m.
type kernel struct {
	name, rows, numbers string
	formula             string
	// note continues the doc comment.
	note string
	// manual marks a kernel whose portable loop is written by hand.
	manual bool
}

var kernels = []kernel{
	{name: "Fill", numbers: "k", formula: "k"},
	{name: "Add", rows: "ab", formula: "a + b"},
	{name: "Sub", rows: "ab", formula: "a - b"},
	{name: "Mul", rows: "ab", formula: "a * b"},
	{name: "Div", rows: "ab", formula: "a / b"},
	{name: "Min", rows: "ab", formula: "min(a, b)"},
	{name: "Max", rows: "ab", formula: "max(a, b)"},
	{name: "MulAdd", rows: "abc", formula: "a*b + c"},
	{name: "MulSub", rows: "abc", formula: "c - a*b"},
	{name: "Mul3", rows: "abc", formula: "a * b * c"},
	{name: "SubMul", rows: "abc", formula: "(a - b) * c"},
	{name: "SubMul2", rows: "abcd", formula: "(a - b) * c * d"},
	{name: "Scale", rows: "a", numbers: "k", formula: "a * k"},
	{name: "Affine", rows: "a", numbers: "km", formula: "a*k + m"},
	{name: "AddScaled", rows: "ab", numbers: "k", formula: "a + b*k"},
	{name: "AddProduct", rows: "abc", numbers: "k", formula: "a + b*c*k"},
	{name: "AddSlope", rows: "abcd", numbers: "k", formula: "a + (b-b*b)*(c*d*k)", note: "b-b*b is the slope of a logistic curve at height b."},
	{name: "MulShifted", rows: "ab", numbers: "k", formula: "a * (b + k)"},
	{name: "Ratio", rows: "ab", numbers: "km", formula: "(a*k + m) / (b + m)"},
	{name: "Share", rows: "abc", formula: "a / (1 + b + c)"},
	{name: "Lerp", rows: "abc", formula: "a + (b-a)*c"},
	{name: "Toward", rows: "ab", numbers: "k", formula: "a + (k-a)*b"},
	{name: "Clamp", rows: "a", numbers: "km", formula: "min(max(a, k), m)"},
	{name: "Above", rows: "ab", formula: "above(a, b)", note: "That is 1 where a > b, else 0."},
	{name: "Shrink", rows: "ab", numbers: "k", formula: "a - sign(a, k)*b", note: "The sign of a is 0 within k of zero."},
	{name: "Abs", rows: "a", formula: "abs(a)"},
	{name: "Sqrt", rows: "a", formula: "sqrt(a)"},
	{name: "Exp", rows: "a", formula: "exp(a)", manual: true, note: "Results below 1e-307 may be 0, and those above 1e308 infinite."},
	{name: "MulExp", rows: "ab", numbers: "k", formula: "a * exp(b*k)", manual: true, note: "Unlike in other kernels, dst must not overlap a."},
	{name: "ExpLead", rows: "abcd", numbers: "k", formula: "exp((a-b)*c + d*k)", manual: true, note: "Unlike in other kernels, dst must not overlap d."},
	{name: "Log", rows: "a", formula: "log(a)", manual: true, note: "Subnormal numbers count as 0."},
	{name: "Logistic", rows: "a", numbers: "k", formula: "1 / (1 + exp(a*(0-k)))", manual: true},
	{name: "Pack", rows: "ab", formula: "pack(a, b)", note: "That is the upper 32 bits of each, rounded, side by side in the bits of one number."},
	{name: "First", rows: "a", formula: "first(a)", note: "That is the first of the two numbers that [Pack] has joined."},
	{name: "Second", rows: "a", formula: "second(a)", note: "That is the second of the two numbers that [Pack] has joined."},
	{name: "NormalCDF", rows: "a", formula: "phi(a)", note: "That is the standard normal distribution function, to within 1e-15."},
}

// reductions sum a formula over the pieces of their operands.
var reductions = []kernel{
	{name: "Sum", rows: "a", formula: "a"},
	{name: "Dot", rows: "ab", formula: "a * b"},
	{name: "DotRest", rows: "ab", formula: "(1 - a) * b"},
	{name: "DotSlope", rows: "ab", formula: "(a - a*a) * b"},
}

var softmax = kernel{name: "Softmax", rows: "a"}

func (k kernel) signature() string {
	s := strings.Join(append([]string{"dst"}, strings.Split(k.rows, "")...), ", ") + " []float64"
	if k.numbers != "" {
		s += ", " + strings.Join(strings.Split(k.numbers, ""), ", ") + " float64"
	}
	if k == softmax {
		s += ", n int"
	}
	return "(" + s + ")"
}

// portable is the name of the kernel's Go loop.
func (k kernel) portable() string { return "go" + k.name }

func main() {
	build.ConstraintExpr("!purego")
	for _, k := range kernels {
		elementwise(k)
	}
	for _, k := range reductions {
		reduction(k)
	}
	rowSoftmax(softmax)
	interpreter()
	build.Generate()
	if err := errors.Join(checkRegisters(), writeGo()); err != nil {
		log.Fatal(err)
	}
}

// checkRegisters refuses assembly in which avo has given an AVX2 kernel one of
// the registers that only AVX-512 has. Tests on a newer processor would not notice.
func checkRegisters() error {
	assembly, err := os.ReadFile("../kernels_amd64.s")
	if name := regexp.MustCompile(`\b[XY](1[6-9]|[23]\d)\b`).Find(assembly); name != nil {
		return fmt.Errorf("an AVX2 kernel needs more than 16 registers: it uses %s", name)
	}
	return err
}
