package live

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/exp-runner/exp/models"
	"github.com/exp-runner/exp/models/lanes"
	"github.com/exp-runner/exp/models/posterior"
)

// The particles are rejuvenated when their effective sample size falls below this share of their
// number. It is lower than the customary half, because each rejuvenation replays every trial.
const minEffectiveShare = 0.2

// particles is a weighted sample of the posterior, each in a lane with what it has learned.
type particles struct {
	state models.State
	// points are the particles' parameters as normal scores, as in package posterior.
	points []float64
	// weights sum to one. Times exp(logMass) they are importance weights, which
	// sum to an estimate of the evidence.
	weights []float64
	logMass float64
	// While the particles are packed, these stand in for the state's rows and the points.
	packed                   bool
	packedRows, packedPoints []float64
}

func (c *particles) estimates(m *models.Model) []posterior.Estimate {
	row := func(i int) []float64 { return c.state.Rows[i*c.state.Lanes:][:c.state.Lanes] }
	return posterior.Summarise(m, row, c.weights)
}

// reweight applies Bayes' rule. If no particle allowed the choice, the weights stay as
// they are but logMass becomes −Inf, so the next rejuvenation replaces them all.
func (c *particles) reweight(likelihood []float64) {
	total := floats.Dot(c.weights, likelihood)
	c.logMass += math.Log(total)
	if total > 1e-300 {
		lanes.Mul(c.weights, c.weights, likelihood)
		lanes.Scale(c.weights, c.weights, 1/total)
	}
}

// rejuvenate restores the diversity of the particles. Parameters never change, so resampling alone
// would only copy the heavy ones. As in the resample-move step of iterated batch importance sampling
// (Chopin 2002), it fits a proposal to the weighted particles, draws a new set from it, and steps
// that set through all trials so far. Unlike there, the new set is importance-weighted in place of
// a Metropolis step; it is pooled with the old one, and [prune] resamples the pool to its former size.
func (p *Predictor) rejuvenate(w *workspace) {
	c, n := p.particles, p.Lanes()
	dim := len(c.points) / n
	rng := rand.New(rand.NewPCG(p.prior.seed, uint64(p.history.len())))
	proposal := posterior.Cover(c.points, c.weights)
	points := proposal.Draw(p.prior.sequence, rng)
	posterior.Place(w.batch, p.prior.space, points)
	fresh := slices.Clone(w.batch.LogLik(p.arrange(w)))
	w.batch.Save(&w.fresh)
	for i := range fresh {
		z := points[i*dim:][:dim]
		fresh[i] += posterior.LogPrior(z) - math.Log(float64(n)*proposal.Density(z))
	}
	freshMass := posterior.Normalise(fresh)
	if math.IsInf(freshMass, -1) {
		return
	}

	// Both sets estimate the same posterior, so each is weighted by its effective sample size.
	oldESS, freshESS := posterior.ESS(c.weights), posterior.ESS(fresh)
	mix := []float64{c.logMass + math.Log(oldESS), freshMass + math.Log(freshESS)}
	c.logMass = posterior.Normalise(mix) - math.Log(oldESS+freshESS)
	floats.Scale(mix[0], c.weights)
	floats.Scale(mix[1], fresh)
	all := slices.Concat(c.weights, fresh)
	prune(all, n, rng.Float64())

	// The new particles that survive take the lanes of the old ones that do not.
	copy(c.weights, all)
	free := 0
	for i, weight := range all[n:] {
		for free < n && c.weights[free] > 0 {
			free++
		}
		if weight > 0 && free < n {
			c.weights[free] = weight
			c.state.CopyLane(free, &w.fresh, i)
			copy(c.points[free*dim:], points[i*dim:][:dim])
		}
	}
	floats.Scale(1/floats.SumCompensated(c.weights), c.weights)
}

// arrange returns the history as the model has seen it.
func (p *Predictor) arrange(w *workspace) *models.Data {
	w.trials = p.history.appendTo(w.trials[:0])
	for _, i := range p.dropped {
		w.trials[i].Choice = models.None
	}
	return p.Model.Arrange(w.trials)
}

// prune sets all but keep of the weights to zero, leaving each one's expected
// value as it was (the optimal resampling of Fearnhead and Clifford 2003). Weights above a threshold
// stay; the rest survive in proportion to their size, and rise to it. offset,
// in [0, 1), places the systematic sample.
func prune(weights []float64, keep int, offset float64) {
	sorted := slices.Clone(weights)
	slices.Sort(sorted)
	sums := floats.CumSum(make([]float64, len(sorted)), sorted)
	light := len(sorted) - 1
	for ; keep > 1 && sorted[light]*float64(keep) > sums[light]; light-- {
		keep--
	}
	threshold := sums[light] / float64(keep)
	for i, w := range weights {
		if w > sorted[light] || w == 0 {
			continue
		}
		weights[i] = 0
		if offset += w / threshold; offset >= 1 {
			offset, weights[i] = offset-1, threshold
		}
	}
}
