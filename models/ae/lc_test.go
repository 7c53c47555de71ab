package ae_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/exp-runner/exp/experiment"
	design "github.com/exp-runner/exp/experiment/ae"
	"github.com/exp-runner/exp/internal/must"
	"github.com/exp-runner/exp/models"
	"github.com/exp-runner/exp/models/ae"
)

type latentTrial struct {
	alien, choice int
	reward        float64
}

// plainLatentCause is the model as its description gives it, for one set of parameters.
func plainLatentCause(features []design.Features, trials []latentTrial, eta, alpha, beta float64) (logLik float64) {
	values, assigned := [][4]float64{{0.25, 0.25, 0.25, 0.25}}, []int{}
	for now, t := range trials {
		belief, counts, same := make([]float64, len(values)), make([]float64, len(values)), make([][3]float64, len(values))
		belief[len(values)-1] = alpha
		for k, z := range assigned {
			belief[z] += 1 / float64(now-k)
			counts[z]++
			for d := range 3 {
				if features[trials[k].alien][d] == features[t.alien][d] {
					same[z][d]++
				}
			}
		}
		total, margin := 0.0, 0.0
		for z := range belief {
			for d := range 3 {
				belief[z] *= (same[z][d] + 0.1) / (counts[z] + 0.5)
			}
			total += belief[z]
			margin += belief[z] * (values[z][t.choice] - values[z][t.choice^1])
		}
		logLik += math.Log(1/(1+math.Exp(-beta*margin/total)) + 1e-13)
		post := make([]float64, len(values))
		for round := range 10 {
			sum, change := 0.0, 0.0
			for z := range post {
				post[z] = belief[z] * (t.reward*values[z][t.choice] + (1-t.reward)*(1-values[z][t.choice]))
				sum += post[z]
			}
			for z := range post {
				step := eta * post[z] / sum * (t.reward - values[z][t.choice])
				values[z][t.choice] += step
				change += step
			}
			if round > 0 && math.Abs(change) < 1e-5 {
				break
			}
		}
		if assigned = append(assigned, slices.Index(post, slices.Max(post))); assigned[now] == len(values)-1 {
			values = append(values, [4]float64{0.25, 0.25, 0.25, 0.25})
		}
	}
	return logLik
}

// Lanes with few causes and with one on every trial share a batch, and the state is saved and loaded on the way.
func TestLatentCausesMatchAPlainEvaluationOnALongBlock(t *testing.T) {
	random, scenes := rand.New(rand.NewPCG(1, 1)), []string{"a1", "a2", "a3", "a4"}
	var plain []latentTrial
	var rows []experiment.Trial
	for i := range 150 {
		alien, choice := random.IntN(4), random.IntN(4)
		correct, reward := choice&^1+alien/2, 0.0
		if choice == correct {
			reward = 1
		}
		plain = append(plain, latentTrial{alien, choice, reward})
		rows = append(rows, experiment.Trial{
			Block: 1, Trial: i + 1, Condition: design.Conflict, Stage: experiment.Train, Stimulus: []string{"x1", "x2", "y1", "y2"}[alien],
			Details: experiment.Details{{Name: "left", Value: scenes[choice]}, {Name: "right", Value: scenes[choice^1]}},
			Choice:  scenes[choice], CorrectChoice: scenes[correct], Reward: experiment.Some(reward),
		})
	}
	batch, other := models.NewBatch(ae.LC, 40), models.NewBatch(ae.LC, 40)
	var want []float64
	for lane := range batch.Lanes() {
		eta, alpha, beta := 0.9*math.Pow(random.Float64(), 4), math.Exp(12*random.Float64()-5), 8*random.Float64()
		batch.Set(lane, []float64{eta, alpha, beta})
		want = append(want, plainLatentCause(design.FeaturesOf(design.Conflict), plain, eta, alpha, beta))
	}
	got, state := make([]float64, batch.Lanes()), models.State{}
	for i, trial := range must.Get(ae.LC.Encoding.EncodeAll(rows)) {
		for lane, p := range batch.Observe(&trial) {
			got[lane] += math.Log(p)
		}
		if i%37 == 0 {
			batch.Save(&state)
			// Neither going on after a save, nor taking a lane from another state, may disturb what was saved.
			var again models.State
			batch.Save(&again)
			batch.Observe(&trial)
			if i%2 == 1 {
				state.CopyLane(i%40, &again, i%40)
			}
			batch, other = other, batch
			batch.Load(&state)
		}
	}
	require.InDeltaSlice(t, want, got, 1e-8)
}
