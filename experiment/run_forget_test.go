package experiment_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/exp-runner/exp/experiment"
	"github.com/exp-runner/exp/internal/builtin"
	"github.com/exp-runner/exp/internal/must"
	"github.com/exp-runner/exp/internal/property"
)

func answer(run *experiment.Run, right bool) []experiment.Response {
	step := run.Pending()[0]
	response := experiment.Response{Seq: run.Next(), Screen: step.Fingerprint(), Answers: experiment.SampleAnswers(step.Questions)}
	if step.Kind == experiment.Choice {
		response.Choice, response.Input, response.RT = new(0), "key", new(500.0)
		for i, option := range step.Pressed() {
			if (option.Action == step.Trial.CorrectChoice) == right {
				response.Choice = new(i)
			}
		}
	}
	return []experiment.Response{response}
}

func TestARunThatForgetsScoresAndPaysAsOneThatDoesNot(t *testing.T) {
	for _, study := range builtin.Studies() {
		property.CheckTimes(t, 3, func(t *rapid.T) {
			a := experiment.Assignment{Seed: rapid.Uint64().Draw(t, "seed"), Arm: study.ArmsOrNone()[0]}
			errsEvery, behind := rapid.IntRange(2, 12).Draw(t, "errs every"), rapid.IntRange(0, 40).Draw(t, "behind")
			whole, short := study.Start(a), study.Start(a)
			facts := func(r *experiment.Run) []any {
				return []any{r.Next(), r.Done(), len(r.Pending()), r.Progress(), r.Winnings(), r.Total(), r.MinimumMS(), r.FailedCheck(study), r.TrialsFrom(r.Next())}
			}
			for !whole.Done() {
				responses := answer(whole, whole.Next()%errsEvery > 0)
				require.Equal(t, must.Get(whole.Accept(responses, time.Time{})), must.Get(short.Accept(responses, time.Time{})))
				short.Forget(short.Next() - behind)
				require.LessOrEqual(t, short.First(), max(0, short.Next()-behind))
				require.Equal(t, facts(whole), facts(short))
			}
		})
	}
}

func TestARunThatForgetsDoesNotGrow(t *testing.T) {
	run, longest := must.Get(builtin.Kinds.Preset("setsize")).Start(experiment.Assignment{Seed: 1}), 0
	for !run.Done() {
		must.Get(run.Accept(answer(run, true), time.Time{}))
		run.Forget(run.Next() - 1)
		longest = max(longest, len(run.Steps()))
	}
	require.Less(t, longest, run.Next()/2)
}
