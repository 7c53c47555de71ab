package setsize

import (
	design "github.com/exp-runner/exp/experiment/setsize"
	"github.com/exp-runner/exp/models"
	"github.com/exp-runner/exp/models/lanes"
)

// sharpness is the fixed inverse temperature of both policies, as in the published model.
const sharpness = 25

// workingMemory mixes a fast store W that decays with a slow one Q:
//
//	π = lapse/n + (1 − lapse)·(w·softmax 25·(W + stickiness·c) + (1 − w)·softmax 25·(Q + stickiness·c))
//	W += decay·(1/n − W), everywhere
//	W(s, a) += gain·(r − W(s, a))
//	Q(s, a) += alpha·gain·(target − Q(s, a))
//
// where n is the number of keys, w = rho·min(1, k/set size), c marks the previous choice, and gain is 1
// after the better outcome and bias otherwise. A trial without feedback only decays W and moves c.
// In a closing test w and c are 0, and Q is as the picture's own block left it (Collins 2018).
type workingMemory struct {
	*models.Memory
	// habitual makes the slow store's target 1 whatever the reward.
	habitual                                      bool
	alpha, rho, decay, lapse, bias, stickiness, k []float64
	// fast and slow hold logits, 25·(W − 1/n) and 25·(Q − 1/n), so they start at 0. They are sized for the current block, in the memory's tail.
	fast, slow []float64
	keys       int
	// chance is 1/n.
	chance float64
	// previous is one more than the last choice.
	previous *int
	// owed counts, per stimulus, the trials of decay not yet applied to fast.
	// Only the stimulus on show needs them, which spares most of the work.
	owed []int
	// powers holds (1 − decay)ⁿ in row n, for the first known rows, and has a spare row.
	powers []float64
	known  int

	// shares holds the weights of the two policies.
	shares         []float64
	pull, slowBias []float64
	// parts holds the probability from each policy, and from a lapse.
	parts []float64
	// gaps holds, per rival action, the exponential of its lead over the action in each store.
	gaps []float64
}

func newWorkingMemory(habitual bool) func(*models.Memory) models.Learner {
	return func(mem *models.Memory) models.Learner {
		return &workingMemory{
			Memory: mem, habitual: habitual,
			alpha: mem.Param("alpha"), rho: mem.Param("rho"), decay: mem.Param("decay"), lapse: mem.Param("lapse"),
			bias: mem.Param("bias"), stickiness: mem.Param("stickiness"), k: mem.Param("k"),
			previous: &mem.Shared(1)[0], owed: mem.Shared(design.MaxStimuli), powers: mem.Scratch(maxPowers + 1),
			shares: mem.Scratch(2), gaps: mem.Scratch(2 * (design.MaxKeys - 1)),
			parts: mem.Scratch(3), pull: mem.Scratch(1), slowBias: mem.Scratch(1),
		}
	}
}

func (l *workingMemory) Start(t *models.Trial) {
	size, keys := designOf(t)
	l.Grow(2 * size * keys)
}

// Prepare implements [models.Preparer].
func (l *workingMemory) Prepare(t *models.Trial) {
	size, keys := designOf(t)
	l.fast, l.slow = l.Rows(l.Tail(), 0, size*keys), l.Rows(l.Tail(), size*keys, size*keys)
	l.keys, l.chance, l.owed = keys, 1/float64(keys), l.owed[:size]
	l.share(size)
	clear(l.gaps) // With two keys, Predict counts on zeros in place of a second rival.
	lanes.Scale(l.Row(l.parts, 2), l.lapse, l.chance)
	lanes.Scale(l.pull, l.stickiness, sharpness)
	lanes.Fill(l.Row(l.powers, 0), 1)
	lanes.Mul(l.slowBias, l.alpha, l.bias)
	l.known = 1
	if t.Back > 0 {
		clear(l.pull)
		clear(l.Row(l.shares, 0))
		lanes.Affine(l.Row(l.shares, 1), l.lapse, -1, 1)
	}
}

// maxPowers covers the lags of an ordinary block.
const maxPowers = 16

// kept returns the share of working memory that outlasts n trials.
func (l *workingMemory) kept(n int) []float64 {
	row := l.Row(l.powers, min(n, l.known-1))
	for i := l.known; i <= n; i++ {
		next := l.Row(l.powers, min(i, maxPowers))
		lanes.MulSub(next, row, l.decay, row)
		row, l.known = next, min(i+1, maxPowers)
	}
	return row
}

// share divides what lapses leave between the two policies, for a set of this size.
func (l *workingMemory) share(size int) {
	fast, slow := l.Row(l.shares, 0), l.Row(l.shares, 1)
	lanes.Scale(fast, l.k, 1/float64(size))
	lanes.Clamp(fast, fast, 0, 1)
	lanes.Affine(slow, l.lapse, -1, 1)
	lanes.Mul3(fast, fast, l.rho, slow)
	lanes.Sub(slow, slow, fast)
}

func (l *workingMemory) Predict(t *models.Trial, action int, p []float64) {
	first, previous := stimulusOf(t)*l.keys, *l.previous-1
	kept := l.kept(l.owed[stimulusOf(t)])
	for i, b := range rivals[l.keys][action] {
		pulled := 0.0
		if b == previous {
			pulled = 1
		} else if action == previous {
			pulled = -1
		}
		lanes.ExpLead(l.Row(l.gaps, 2*i), l.Row(l.fast, first+b), l.Row(l.fast, first+action), kept, l.pull, pulled)
		lanes.ExpLead(l.Row(l.gaps, 2*i+1), l.Row(l.slow, first+b), l.Row(l.slow, first+action), l.Row(l.powers, 0), l.pull, pulled)
	}
	second := l.Rows(l.gaps, 2, 2)
	// Share takes two rivals, so any further one is added to the second.
	for rival := 2; rival < l.keys-1; rival++ {
		lanes.Add(second, second, l.Rows(l.gaps, 2*rival, 2))
	}
	lanes.Share(l.Rows(l.parts, 0, 2), l.shares, l.Rows(l.gaps, 0, 2), second)
	lanes.Sum(p, l.parts)
}

func (l *workingMemory) Learn(t *models.Trial) {
	for s := range l.owed {
		l.owed[s]++
	}
	if *l.previous = int(t.Choice) + 1; !t.Feedback {
		return
	}
	l.pay(stimulusOf(t))
	cell := stimulusOf(t)*l.keys + int(t.Choice)
	fast, slow, rate := l.Row(l.fast, cell), l.Row(l.slow, cell), l.alpha
	reward := rewardOf(t)
	target := l.logit(reward)
	if reward == 1 {
		lanes.Fill(fast, target)
	} else {
		lanes.Toward(fast, fast, l.bias, target)
		rate = l.slowBias
	}
	if l.habitual {
		target = l.logit(1)
	}
	lanes.Toward(slow, slow, rate, target)
}

// pay applies the decay that a stimulus owes.
func (l *workingMemory) pay(stimulus int) {
	held := l.Rows(l.fast, stimulus*l.keys, l.keys)
	lanes.Mul(held, held, l.kept(l.owed[stimulus]))
	l.owed[stimulus] = 0
}

// Settle implements [models.Settler].
func (l *workingMemory) Settle(int) {
	for stimulus, owed := range l.owed {
		if owed > 0 {
			l.pay(stimulus)
		}
	}
}

func (l *workingMemory) logit(value float64) float64 { return sharpness * (value - l.chance) }
