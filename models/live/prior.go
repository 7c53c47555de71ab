package live

import (
	"maps"
	"math/rand/v2"
	"sync"
	"weak"

	"github.com/exp-runner/exp/models"
	"github.com/exp-runner/exp/models/lanes"
	"github.com/exp-runner/exp/models/posterior"
)

// Prior is the particles that every participant starts from, under one model
// and seed. Share one among all who use that model. It is safe for concurrent use.
type Prior struct {
	space     *models.Space
	seed      uint64
	particles *particles
	// sequence gives the quasi-random points for these particles and for every later set.
	sequence *posterior.Sequence
	// workspaces holds the ones that no predictor is using.
	workspaces sync.Pool
	// spare holds each [*spare] that packing has freed.
	spare sync.Pool
}

// workspace is the scratch space that a predictor borrows for one call.
type workspace struct {
	batch *models.Batch
	// fresh holds newly drawn particles until they are merged with the old ones.
	fresh  models.State
	trials []models.Trial
}

// NewPrior draws particles from the model's population prior.
func NewPrior(m *models.Model, seed uint64) (*Prior, error) {
	space, err := m.Space(nil)
	if err != nil {
		return nil, err
	}
	n := particleCount(m)
	sequence := posterior.NewSequence(n, len(space.Axes))
	start := &particles{weights: make([]float64, n), points: sequence.FromPrior(rand.New(rand.NewPCG(seed, 0)))}
	lanes.Fill(start.weights, 1/float64(n))
	batch := models.NewBatch(m, n)
	posterior.Place(batch, space, start.points)
	batch.Save(&start.state)
	return &Prior{space: space, seed: seed, particles: start, sequence: sequence}, nil
}

// Priors makes the priors of one seed as they are needed, and shares each for as long as
// anyone uses it, so that the models of old versions of a study can be freed. It is safe for concurrent use.
type Priors struct {
	seed uint64
	mu   sync.Mutex
	made map[weak.Pointer[models.Model]]weak.Pointer[Prior]
}

// NewPriors returns an empty set of priors.
func NewPriors(seed uint64) *Priors {
	return &Priors{seed: seed, made: map[weak.Pointer[models.Model]]weak.Pointer[Prior]{}}
}

// Of returns a model's prior.
func (p *Priors) Of(m *models.Model) (*Prior, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	key := weak.Make(m)
	if prior := p.made[key].Value(); prior != nil {
		return prior, nil
	}
	prior, err := NewPrior(m, p.seed)
	if err == nil {
		maps.DeleteFunc(p.made, func(_ weak.Pointer[models.Model], old weak.Pointer[Prior]) bool { return old.Value() == nil })
		p.made[key] = weak.Make(prior)
	}
	return prior, err
}

// Estimates returns what is believed of each parameter before any trial.
func (p *Prior) Estimates() []posterior.Estimate { return p.particles.estimates(p.space.Model) }

// particleCount gives a model more particles the more parameters it has, and more again if
// its likelihood is rough. The counts keep each task's default models within 150 kB a participant,
// and their predictions close to those of the generating parameters (accuracy_test.go).
func particleCount(m *models.Model) int {
	switch dim := len(m.Params); {
	case dim == 1:
		return 32
	case dim == 2:
		return 96
	case m.Rough:
		return 320
	case dim <= 4:
		return 96
	}
	return 192
}

// replayBudget limits the trials that rejuvenation steps through again to this multiple of the
// trials so far, which bounds the mean cost of a trial however long the study is. A rough
// likelihood gets less, because its effective sample stays small however much is spent.
func replayBudget(m *models.Model) int {
	if m.Rough {
		return 3
	}
	return 10
}

func (p *Prior) borrow() *workspace {
	if w, ok := p.workspaces.Get().(*workspace); ok {
		return w
	}
	return &workspace{batch: models.NewBatch(p.space.Model, len(p.particles.weights))}
}
