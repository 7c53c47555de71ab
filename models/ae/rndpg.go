package ae

import (
	"math"
	"math/rand/v2"
	"sync"
	"sync/atomic"

	"gonum.org/v1/gonum/floats"

	"github.com/exp-runner/exp/models"
	"github.com/exp-runner/exp/models/lanes"
)

// draws is the number of samples of the noise on each trial, as in the authors' code.
const draws = 50

// rndpg is cpg with Gaussian noise, of SD lambda, on each entry of θ. The policy
// and both updates are means over fresh draws on each trial. The block and
// trial numbers seed the draws, so the likelihood is a function.
type rndpg struct {
	*cpg
	lambda []float64
	// Over the draws, total sums ψ(z|s) and expected sums ψ(z|s)·π(a).
	total, expected, noisy []float64
	// plain is ψ(z|s) without noise, and share is 1 over the sum of noisy.
	plain, share, ones []float64
}

// noise holds a trial's standard normal draws. A softmax ignores a common shift, so each has its largest subtracted.
type noise [draws][Latents]float64

// remembered holds the noise of each block and trial number, since a fit goes through them thousands of times.
var remembered struct {
	sync.Map
	count atomic.Int32
}

// maxRemembered bounds that memory, at about 16 MB.
const maxRemembered = 10_000

func newRNDPG(mem *models.Memory) models.Learner {
	l := &rndpg{
		cpg: makeCPG(mem), lambda: mem.Param("lambda"),
		total: mem.Scratch(Latents), expected: mem.Scratch(Latents), noisy: mem.Scratch(Latents),
		plain: mem.Scratch(Latents), share: mem.Scratch(1), ones: mem.Scratch(1),
	}
	lanes.Fill(l.ones, 1)
	return l
}

func noiseOf(t *models.Trial) *noise {
	key := [2]int32{t.Block, t.Number}
	if n, ok := remembered.Load(key); ok {
		return n.(*noise)
	}
	n, rng := new(noise), rand.New(rand.NewPCG(uint64(t.Block), uint64(t.Number)))
	for i := range n {
		for z := range Latents {
			n[i][z] = rng.NormFloat64()
		}
		floats.AddConst(-floats.Max(n[i][:]), n[i][:])
	}
	if remembered.count.Load() < maxRemembered {
		remembered.count.Add(1)
		remembered.Store(key, n)
	}
	return n
}

// Predict uses that softmax(θ + noise) is ψ·exp(noise), normalised, which needs no exponential for the largest noise.
func (l *rndpg) Predict(t *models.Trial, action int, p []float64) {
	l.decode(t, action)
	// The floor keeps the sum above 0. Only noise of more than 650 could lift it into view.
	lanes.Clamp(l.plain, l.encode(stimulusOf(t)), 1e-300, 1)
	// A logit sums one entry of θ per dimension.
	sd := math.Sqrt(float64(l.coding.dims))
	clear(l.total)
	clear(l.expected)
	noise := noiseOf(t)
	for i := range noise {
		for z, shift := range noise[i] {
			if shift == 0 {
				copy(l.Row(l.noisy, z), l.Row(l.plain, z))
			} else {
				lanes.MulExp(l.Row(l.noisy, z), l.Row(l.plain, z), l.lambda, sd*shift)
			}
		}
		lanes.Sum(l.share, l.noisy)
		lanes.Div(l.share, l.ones, l.share)
		lanes.MulAdd(l.total, l.noisy, l.share, l.total)
		if t.Feedback {
			lanes.Dot(l.mean, l.noisy, l.rho)
			lanes.Mul3(l.mean, l.mean, l.share, l.share)
			lanes.MulAdd(l.expected, l.noisy, l.mean, l.expected)
		}
	}
	lanes.Dot(p, l.total, l.rho)
	lanes.Scale(p, p, 1.0/draws)
}

func (l *rndpg) Learn(t *models.Trial) {
	if !t.Feedback {
		return
	}
	lanes.MulSub(l.step, l.total, l.rho, l.expected)
	lanes.Mul(l.step, l.step, l.alphaPsi)
	l.updateDecoder(t, l.total, advantage(t)/draws)
	l.updateEncoder(t, -advantage(t)/draws)
}
