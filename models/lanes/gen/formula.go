package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"log"
	"math"
	"slices"
	"strconv"
)

// node is a value in a formula: an input (no op), a constant, or an operation.
// Both instruction sets do the same operations, so they give the same bits.
type node struct {
	op   string
	args []*node
	name string
	bits uint64
}

func op(name string, args ...*node) *node { return &node{op: name, args: args} }
func bits(b uint64) *node                 { return &node{op: "const", bits: b} }
func number(v float64) *node              { return bits(math.Float64bits(v)) }
func input(name string) *node             { return &node{name: name} }

func mul(a, b *node) *node { return op("mul", a, b) }

func add(a, b *node) *node {
	switch {
	case b.op == "mul":
		return op("fma", b.args[0], b.args[1], a)
	case a.op == "mul":
		return op("fma", a.args[0], a.args[1], b)
	}
	return op("add", a, b)
}

func sub(a, b *node) *node {
	if b.op == "mul" {
		return op("fnma", b.args[0], b.args[1], a)
	}
	return op("sub", a, b)
}

// ifLess gives the value yes in the lanes where a < b, and no in the others.
func ifLess(a, b, yes, no *node) *node { return op("ifless", a, b, yes, no) }

// pick gives the value yes in the lanes where the condition is not 0, and no in the others. It tests a comparison directly.
func pick(condition, yes, no *node) *node {
	if condition.op == "ifequal" {
		return op("ifequal", condition.args[0], condition.args[1], yes, no)
	}
	return op("ifequal", condition, number(0), no, yes)
}

var upperHalf = bits(math.MaxUint32 << 32)

func abs(a *node) *node { return op("and", a, bits(1<<63-1)) }

// polynomial evaluates its terms in pairs, which halves the chain of dependent operations.
func polynomial(x *node, coefficients ...float64) *node {
	square := mul(x, x)
	var sum *node
	for _, pair := range slices.Backward(slices.Collect(slices.Chunk(coefficients, 2))) {
		term := number(pair[0])
		if len(pair) == 2 {
			term = op("fma", number(pair[1]), x, term)
		}
		if sum != nil {
			term = op("fma", sum, square, term)
		}
		sum = term
	}
	return sum
}

// exp splits x into n·ln 2 + r. Adding a large number rounds n and leaves it,
// biased, in the low bits. The polynomials here interpolate at Chebyshev nodes.
func exp(x *node) *node {
	const ln2Low = 2.3190468138462996e-17
	shifter := number(0x1.8p52 + 1023)
	// The limits give 0 and +Inf. These instructions keep a NaN only if it is their second operand.
	x = op("min", number(709.7), op("max", number(-709.1), x))
	biased := add(shifter, mul(x, number(math.Log2E)))
	n := sub(biased, shifter)
	r := sub(sub(x, mul(n, number(math.Ln2))), mul(n, number(ln2Low)))
	return op("product", op("shl52", biased), polynomial(r,
		1, 1.0000000000000013, 0.5000000000000001, 0.16666666666615615, 0.041666666666624136,
		0.008333333367327151, 0.001388888891720967, 0.00019841190623382567, 2.4801521302241082e-05,
		2.763265216957956e-06, 2.762008545501842e-07))
}

// logarithm splits x into 2ⁿ·m with m near 1, and takes ln m as 2·atanh((m−1)/(m+1)).
func logarithm(x *node) *node {
	low, one := math.Float64bits(math.Sqrt2/2), number(1)
	shifted := op("iadd", x, bits(one.bits-low))
	n := sub(op("or", op("shr52", shifted), number(0x1p52)), number(0x1p52+1023))
	m := op("iadd", op("and", shifted, bits(1<<52-1)), bits(low))
	s := op("div", sub(m, one), add(m, one))
	y := add(mul(n, number(math.Ln2)), mul(s, polynomial(mul(s, s),
		2, 0.6666666666666208, 0.4000000001121182, 0.2857142413663627, 0.22222862463799065,
		0.18140185772958126, 0.16621938471804512)))
	y = ifLess(x, number(math.Inf(1)), y, x)
	y = ifLess(x, number(0x1p-1022), number(math.Inf(-1)), y)
	return ifLess(x, number(0), number(math.NaN()), y)
}

// phi takes the normal tail as exp(−x²/2) times a polynomial in (|x|−5)/(|x|+5).
func phi(x *node) *node {
	a := op("min", number(40), abs(x))
	u := op("div", sub(a, number(5)), add(a, number(5)))
	tail := op("product", exp(mul(mul(a, a), number(-0.5))), polynomial(u,
		0.07691930497500678, -0.14345755526402243, 0.11606881188574748, -0.08088387726296223,
		0.04785535230787217, -0.02341390048803217, 0.00899136979481646, -0.0023788462429259432,
		0.00021955800725737866, 0.0001343179021380814, -6.038555351005119e-05, 7.933382420376243e-07,
		5.987826147615457e-06, -2.353759006410116e-06, -1.6778728441325982e-06, -2.568529372903987e-07))
	return ifLess(x, number(0), tail, sub(number(1), tail))
}

func parse(formula string) *node {
	e, err := parser.ParseExpr(formula)
	if err != nil {
		log.Fatal(err)
	}
	return convert(e)
}

func convert(e ast.Expr) *node {
	switch e := e.(type) {
	case *ast.Ident:
		return input(e.Name)
	case *ast.ParenExpr:
		return convert(e.X)
	case *ast.BasicLit:
		v, err := strconv.ParseFloat(e.Value, 64)
		if err != nil {
			log.Fatal(err)
		}
		return number(v)
	case *ast.BinaryExpr:
		div := func(a, b *node) *node { return op("div", a, b) }
		operators := map[token.Token]func(a, b *node) *node{token.ADD: add, token.SUB: sub, token.MUL: mul, token.QUO: div}
		return operators[e.Op](convert(e.X), convert(e.Y))
	case *ast.CallExpr:
		name, a := e.Fun.(*ast.Ident).Name, convert(e.Args[0])
		switch name {
		case "sqrt", "floor":
			return op(name, a)
		case "min", "max":
			return op(name, convert(e.Args[1]), a)
		case "pick":
			return pick(a, convert(e.Args[1]), convert(e.Args[2]))
		case "equal":
			return op("ifequal", a, convert(e.Args[1]), number(1), number(0))
		case "atLeast":
			return op("ifatmost", convert(e.Args[1]), a, number(1), number(0))
		case "sign":
			return ifLess(convert(e.Args[1]), abs(a), op("or", op("and", a, bits(1<<63)), number(1)), number(0))
		case "pack":
			return op("or", op("and", op("iadd", a, bits(1<<31)), upperHalf), op("shr32", op("iadd", convert(e.Args[1]), bits(1<<31))))
		case "first":
			return op("and", a, upperHalf)
		case "second":
			return op("shl32", a)
		case "above":
			return ifLess(convert(e.Args[1]), a, number(1), number(0))
		}
		return map[string]func(*node) *node{"abs": abs, "exp": exp, "log": logarithm, "phi": phi}[name](a)
	}
	log.Fatalf("cannot translate %T", e)
	return nil
}
