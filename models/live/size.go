package live

// Bytes estimates the memory that the tracker holds for its participant alone.
func (t *Tracker) Bytes() int {
	bytes := 0
	for _, h := range t.histories {
		bytes += h.bytes()
	}
	for _, p := range t.Predictors {
		if c := p.particles; c != p.prior.particles {
			bytes += c.state.Bytes() + 8*(cap(c.points)+cap(c.weights)+cap(c.packedRows)+cap(c.packedPoints))
		}
	}
	return bytes
}
