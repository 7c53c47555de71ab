package setsize

import (
	"strconv"

	"github.com/exp-runner/exp/experiment"
)

// feedback is what follows the answer to a screen.
type feedback int8

const (
	truthful feedback = iota
	misleading
	// withheld is that of the closing test.
	withheld
)

// look is all that a trial's screen is made from, so an edited task never finds a stale one.
type look struct {
	picture                            string
	stimulus, size, correct            int
	stage                              experiment.Stage
	rewards                            Condition
	variation                          variation
	feedback                           feedback
	wrongKeysPay                       bool
	keys                               [MaxKeys]string
	fixationMS, deadlineMS, feedbackMS int
	// learnedIn is the number of the block, if the closing test refers to it.
	learnedIn int
}

// screen returns that of one of the block's pictures.
func (b *block) screen(item int, how feedback) *experiment.Screen {
	l := look{
		picture: b.pictures[item], stimulus: item, size: b.size, correct: int(b.correct[item]), stage: b.stage, rewards: b.rewards(),
		variation: b.variation, feedback: how, wrongKeysPay: b.WrongKeysPay, fixationMS: b.FixationMS, deadlineMS: b.DeadlineMS, feedbackMS: b.FeedbackMS,
	}
	if copy(l.keys[:], b.Keys); b.Test > 0 && b.stage.Main() {
		l.learnedIn = b.number
	}
	return b.screens.Get(l, func() *experiment.Screen { return l.build(b.options()) })
}

func (l *look) build(options []experiment.Option) *experiment.Screen {
	screen := &experiment.Screen{
		Kind: experiment.Choice, Picture: l.picture, Options: options, FixationMS: l.fixationMS, DeadlineMS: l.deadlineMS,
		Trial: &experiment.Trial{
			Task: Name, Condition: l.rewards.Name, Stage: l.stage, Stimulus: strconv.Itoa(l.stimulus + 1),
			Details: l.details(len(options)), CorrectChoice: options[l.correct].Action,
		},
	}
	if l.feedback == withheld {
		screen.Trial.Stage = experiment.Test
		return screen
	}
	screen.FeedbackMS, screen.Points = l.feedbackMS, l.variation.inPoints()
	outcomes := outcomesNamed(l.rewards.Outcomes)
	for i := range options {
		right := i == l.correct
		if options[i].Payoff = outcomes.Worse; l.feedback == truthful && right || l.feedback == misleading && !right && l.wrongKeysPay {
			options[i].Payoff = outcomes.Better
		}
	}
	return screen
}

// details returns the trial's values in the columns that [Task.Columns] declares.
func (l *look) details(keys int) experiment.Details {
	details := experiment.Details{experiment.NumberDetail(SizeColumn, float64(l.size))}
	if keys != Actions {
		details = append(details, experiment.NumberDetail(KeysColumn, float64(keys)))
	}
	if l.variation.losses {
		details = append(details, experiment.TextDetail(OutcomesColumn, l.rewards.Outcomes))
	}
	if l.variation.uncertain {
		details = append(details, experiment.NumberDetail(ProbabilityColumn, l.rewards.RewardProbability))
	}
	if l.learnedIn > 0 {
		details = append(details, experiment.NumberDetail(LearnedColumn, float64(l.learnedIn)))
	}
	return details
}
