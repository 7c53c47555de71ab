package lanes

import "math"

// piece returns the part of an operand that lines up with dst[at:at+n], where
// dst has the total length.
func piece(operand []float64, at, n, total int) []float64 {
	if len(operand) != total {
		if len(operand) != n || n == 0 {
			panic("lanes: operands do not line up")
		}
		at = 0
	}
	return operand[at:][:n]
}

func abs(a float64) float64   { return math.Abs(a) }
func sqrt(a float64) float64  { return math.Sqrt(a) }
func floor(a float64) float64 { return math.Floor(a) }
func phi(a float64) float64   { return 0.5 * math.Erfc(-a/math.Sqrt2) }

const upperHalf = math.MaxUint32 << 32

func pack(a, b float64) float64 {
	return math.Float64frombits((math.Float64bits(a)+1<<31)&upperHalf | (math.Float64bits(b)+1<<31)>>32)
}

func first(a float64) float64  { return math.Float64frombits(math.Float64bits(a) & upperHalf) }
func second(a float64) float64 { return math.Float64frombits(math.Float64bits(a) << 32) }

// lesser and greater pass on a NaN in a but not in b, as the vector instructions do.
func lesser(a, b float64) float64 {
	if b < a {
		return b
	}
	return a
}

func greater(a, b float64) float64 {
	if b > a {
		return b
	}
	return a
}

// above is written to compile without a branch.
func above(a, b float64) float64 {
	n := 0
	if a > b {
		n = 1
	}
	return [2]float64{0, 1}[n]
}

func sign(a, tolerance float64) float64 { return above(a, tolerance) - above(-tolerance, a) }

func atLeast(a, b float64) float64 {
	n := 0
	if a >= b {
		n = 1
	}
	return [2]float64{0, 1}[n]
}

func equal(a, b float64) float64 {
	n := 0
	if a == b {
		n = 1
	}
	return [2]float64{0, 1}[n]
}

func pick(condition, yes, no float64) float64 {
	if condition != 0 {
		return yes
	}
	return no
}

func goMulExp(dst, a, b []float64, k float64) {
	goScale(dst, b, k)
	goExp(dst, dst)
	goMul(dst, dst, a)
}

func goExpLead(dst, a, b, c, d []float64, k float64) {
	if goSubMul(dst, a, b, c); k != 0 {
		goAddScaled(dst, dst, d, k)
	}
	goExp(dst, dst)
}

func goExpSub(dst, a, b []float64) {
	goSub(dst, a, b)
	goExp(dst, dst)
}

func goExpSubMul(dst, a, b, c []float64) {
	goSubMul(dst, a, b, c)
	goExp(dst, dst)
}

func goExpSubScale(dst, a, b []float64, k float64) {
	goSubScale(dst, a, b, k)
	goExp(dst, dst)
}

func goSoftmax(dst, a []float64, n int) {
	a = piece(a, 0, len(dst), len(dst))
	var buffer [128]float64
	for from := 0; from < n; from += len(buffer) {
		width := min(n-from, len(buffer))
		common := buffer[:width]
		copy(common, a[from:])
		for at := from + n; at < len(a); at += n {
			for i, v := range a[at:][:width] {
				common[i] = max(common[i], v)
			}
		}
		for at := from; at < len(a); at += n {
			dst := dst[at:][:width]
			for i, v := range a[at:][:width] {
				if v -= common[i]; v < -expLimit {
					dst[i] = 0
				} else {
					dst[i] = exp(v)
				}
			}
		}
		copy(common, dst[from:])
		for at := from + n; at < len(a); at += n {
			goAdd(common, common, dst[at:][:width])
		}
		for i, sum := range common {
			common[i] = 1 / sum
		}
		for at := from; at < len(a); at += n {
			goMul(dst[at:][:width], dst[at:][:width], common)
		}
	}
}
