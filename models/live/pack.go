package live

import (
	"slices"

	"github.com/exp-runner/exp/models/lanes"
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

// pack joins the two halves of the values. Unlike a float32, that keeps the whole range, which small
// probabilities need. Particles come in multiples of 16, so each half is a whole number of vectors.
func pack(dst, values []float64) []float64 {
	n := len(values) / 2
	// A model's state can shrink from one block to the next.
	if cap(dst) < n || cap(dst) > n*5/4 {
		dst = make([]float64, n)
	}
	lanes.Pack(dst[:n], values[:n], values[n:])
	return dst[:n]
}

func unpack(dst, packed []float64) []float64 {
	n := len(packed)
	dst = slices.Grow(dst[:0], 2*n)[:2*n]
	lanes.First(dst[:n], packed)
	lanes.Second(dst[n:], packed)
	return dst
}
