package live

import (
	"math"
	"slices"
)

// Pack halves the memory of the particles until they are next used, by keeping six significant digits
// of each value. Later predictions are as good, but no longer exactly those of a replay.
func (t *Tracker) Pack() {
	for _, p := range t.Predictors {
		c := p.particles
		if c == p.prior.particles || c.packed {
			continue
		}
		c.packedRows, c.packedPoints = pack(c.packedRows, c.state.Rows), pack(c.packedPoints, c.points)
		p.prior.spare.Put(&spare{c.state.Rows, c.points})
		c.state.Rows, c.points, c.packed = nil, nil, true
	}
}

// spare is the room that packed particles have given up.
type spare struct{ rows, points []float64 }

// unpacked returns the particles, ready for use.
func (p *Predictor) unpacked() *particles {
	c := p.particles
	if c.packed {
		room, ok := p.prior.spare.Get().(*spare)
		if !ok {
			room = &spare{}
		}
		c.state.Rows, c.points, c.packed = unpack(room.rows, c.packedRows), unpack(room.points, c.packedPoints), false
	}
	return c
}

// pack rounds each number to its upper 32 bits, and joins those of the two halves of the values, whose count
// is a multiple of the lanes and so even. Unlike a float32, that keeps the whole range, which small probabilities need.
func pack(dst []uint64, values []float64) []uint64 {
	n := len(values) / 2
	if cap(dst) < n {
		dst = make([]uint64, n)
	}
	dst, front, back := dst[:n], values[:n], values[n:][:n]
	for i := range dst {
		dst[i] = (math.Float64bits(front[i])+1<<31)&upperHalf | (math.Float64bits(back[i])+1<<31)>>32
	}
	return dst
}

const upperHalf = math.MaxUint32 << 32

func unpack(dst []float64, packed []uint64) []float64 {
	n := len(packed)
	dst = slices.Grow(dst[:0], 2*n)[:2*n]
	front, back := dst[:n], dst[n:][:n]
	for i, v := range packed {
		front[i], back[i] = math.Float64frombits(v&upperHalf), math.Float64frombits(v<<32)
	}
	return dst
}
