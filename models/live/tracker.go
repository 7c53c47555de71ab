// Package live predicts a participant's choices as they play.
//
// Each model is a particle filter over its parameters: it keeps up to a few hundred
// parameter sets (particles), drawn from its population prior. A prediction is their
// weighted mean. Each answer reweights them, and each then learns from the trial.
// Everything depends on the earlier trials and the seed alone,
// so replaying a log gives exactly what was predicted at the time.
package live

import (
	"cmp"
	"math"
	"slices"

	"github.com/exp-runner/exp/experiment"
	"github.com/exp-runner/exp/models"
	"github.com/exp-runner/exp/models/posterior"
)

// DefaultSeed is the seed of the dashboard, and of "exp predict" by default.
const DefaultSeed = 1

// Tracker follows one participant through one task with one or more models,
// which share one copy of the trials. A model predicts the same whichever
// others run beside it. A Tracker is not safe for concurrent use.
type Tracker struct {
	// Predictors has one entry per model, in the order given to [Priors.Track].
	Predictors []*Predictor
	// Participant and Group, if set, stand in for those of every trial. The trials of a plan have neither, and a model file can read both.
	Participant, Group string
	histories          []*history
}

// Track starts following a participant with models of one task. It costs next to nothing until the first trial.
func (p *Priors) Track(chosen ...*models.Model) (*Tracker, error) {
	if len(chosen) == 0 {
		return nil, experiment.Errorf(experiment.Invalid, "live prediction needs a model")
	}
	t := &Tracker{}
	for _, m := range chosen {
		if m.Task() != chosen[0].Task() {
			return nil, experiment.Errorf(experiment.Invalid, "%s and %s are models of different tasks", chosen[0].Name, m.Name)
		}
		prior, err := p.Of(m)
		if err != nil {
			return nil, err
		}
		i := slices.IndexFunc(t.histories, func(h *history) bool { return h.encoding == m.Encoding })
		if i < 0 {
			i, t.histories = len(t.histories), append(t.histories, &history{encoding: m.Encoding})
		}
		t.Predictors = append(t.Predictors, &Predictor{Model: m, tracker: t, prior: prior, particles: prior.particles, history: t.histories[i]})
	}
	return t, nil
}

// Observe learns from the participant's next trial, missed or not. It ignores
// practice and check trials. An error means that the trial is malformed, and
// changes nothing; a model that cannot describe it stops, and sets its Err.
func (t *Tracker) Observe(from *experiment.Trial) error {
	if !from.Stage.Main() {
		for _, p := range t.Predictors {
			p.Latest = experiment.Number{}
		}
		return nil
	}
	from = t.stamped(from)
	if err := t.histories[0].encoding.Check(from); err != nil {
		return err
	}
	for _, h := range t.histories {
		h.add(from)
	}
	scored := from.Answered()
	for _, p := range t.Predictors {
		if p.Err = cmp.Or(p.Err, p.history.err); p.Err != nil {
			p.Latest = experiment.Number{}
			continue
		}
		if rule := p.Model.Drops; rule != nil && from.Answered() && rule.Matches(from) {
			p.dropped, scored = append(p.dropped, p.history.len()-1), false
		}
		p.observe()
	}
	for _, p := range t.Predictors {
		if scored && p.Err == nil {
			p.LogEvidence += math.Log(p.Latest.Value)
			p.N++
		}
	}
	return nil
}

// stamped returns the trial with the tracker's participant and group.
func (t *Tracker) stamped(from *experiment.Trial) *experiment.Trial {
	if t.Participant == "" || from.Participant == t.Participant && from.Group == t.Group {
		return from
	}
	own := *from
	own.Participant, own.Group = t.Participant, t.Group
	return &own
}

// Shares returns each model's posterior probability, from equal prior odds. A
// model that has stopped gets 0.
func (t *Tracker) Shares() []float64 {
	shares := make([]float64, len(t.Predictors))
	if !slices.ContainsFunc(t.Predictors, func(p *Predictor) bool { return p.Err == nil }) {
		return shares
	}
	for i, p := range t.Predictors {
		if shares[i] = p.LogEvidence; p.Err != nil {
			shares[i] = math.Inf(-1)
		}
	}
	posterior.Normalise(shares)
	return shares
}
