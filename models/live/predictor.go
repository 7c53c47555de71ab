package live

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/exp-runner/exp/experiment"
	"github.com/exp-runner/exp/models"
	"github.com/exp-runner/exp/models/posterior"
)

// minProbability is the lowest probability that a prediction gives to an action,
// so that no choice is infinitely surprising.
const minProbability = 1e-13

// Predictor is one model's particle filter for one participant. Its [Tracker] updates it.
type Predictor struct {
	Model *models.Model
	// Latest is the probability that was given to the last trial's choice,
	// from earlier trials alone. It is absent if that trial had no choice.
	Latest experiment.Number
	// LogEvidence sums the log of those probabilities over N trials: the
	// answered ones that no model of the tracker treats as missed.
	LogEvidence float64
	N           int
	// Err says why the model has stopped, if it cannot describe the trials.
	Err error

	tracker *Tracker
	prior   *Prior
	// particles is shared with the prior until the first trial.
	particles *particles
	// history is shared with the tracker's other predictors of the same encoding.
	history *history
	// dropped lists, in order, the trials that the model treats as missed.
	dropped []int
	// replayed counts the trials stepped through again to rejuvenate the particles.
	replayed int
}

// Option is an action on offer, with its predicted probability.
type Option struct {
	Action      string
	Probability float64
}

// Predict returns the probability of each action in a coming trial, whose choice it
// ignores. A reward only says that there will be feedback. A trial that asks for no answer has none.
func (p *Predictor) Predict(coming *experiment.Trial) ([]Option, error) {
	shown := *p.tracker.stamped(coming)
	shown.Choice, shown.Reward.Value = "", 0
	trial, err := p.Model.Encoding.Encode(&shown)
	if err == nil {
		err = p.check(&trial)
	}
	if err != nil {
		return nil, err
	}
	options := make([]Option, len(trial.Shown.Offered()))
	p.Inspect(func(batch *models.Batch, weights []float64) {
		for i, action := range trial.Shown.Offered() {
			options[i] = Option{p.Model.Encoding.Actions[action], meanProbability(weights, batch.Predict(&trial, action))}
		}
		err = batch.Err()
	})
	if err != nil {
		return nil, err
	}
	return options, nil
}

func meanProbability(weights, probabilities []float64) float64 {
	return min(max(floats.Dot(weights, probabilities), minProbability), 1)
}

func (p *Predictor) check(t *models.Trial) error {
	if p.Err != nil || p.Model.Check == nil {
		return p.Err
	}
	return p.Model.Check(t)
}

// Inspect calls look with a batch that has one particle in each lane, and with their weights,
// which sum to one. The batch is a copy, so look may change it. It must not change
// the weights, or keep either after it returns. A lane of weight 0 may hold NaN.
// Before the first trial no block is under way: see [models.Batch.Enter].
func (p *Predictor) Inspect(look func(batch *models.Batch, weights []float64)) {
	w := p.prior.borrow()
	w.batch.Load(&p.unpacked().state)
	look(w.batch, p.particles.weights)
	p.prior.workspaces.Put(w)
}

// Estimates returns each parameter's posterior mean and 90% interval, as
// [posterior.Summarise] does.
func (p *Predictor) Estimates() []posterior.Estimate { return p.unpacked().estimates(p.Model) }

// Prior returns what the predictor started from.
func (p *Predictor) Prior() *Prior { return p.prior }

// ESS returns the effective number of particles, out of [Predictor.Lanes]. With
// only a few, the intervals are too narrow.
func (p *Predictor) ESS() float64 { return posterior.ESS(p.particles.weights) }

// Lanes returns the number of particles.
func (p *Predictor) Lanes() int { return len(p.particles.weights) }

// observe learns from the last trial of the history.
func (p *Predictor) observe() {
	trial, seen := &p.history.latest, p.history.len()
	p.Latest = experiment.Number{}
	if p.Err = p.check(trial); p.Err != nil {
		return
	}
	w := p.prior.borrow()
	defer p.prior.workspaces.Put(w)
	w.batch.Load(&p.unpacked().state)
	if p.particles == p.prior.particles {
		p.particles = &particles{points: slices.Clone(p.particles.points), weights: slices.Clone(p.particles.weights)}
	}
	c := p.particles
	if _, dropped := slices.BinarySearch(p.dropped, seen-1); dropped {
		p.Latest = experiment.Some(meanProbability(c.weights, w.batch.Predict(trial, int(trial.Choice))))
		w.batch.Save(&c.state)
		return
	}
	likelihood := w.batch.Observe(trial)
	if p.Err = w.batch.Err(); p.Err != nil {
		return
	}
	w.batch.Save(&c.state)
	if likelihood == nil {
		return
	}
	p.Latest = experiment.Some(meanProbability(c.weights, likelihood))
	c.reweight(likelihood)
	if p.ESS() < minEffectiveShare*float64(p.Lanes()) && p.replayed+seen <= replayBudget(p.Model)*seen {
		p.replayed += seen
		p.rejuvenate(w)
	}
}
