package experiment

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
)

// Gamble is what one action pays: Win with probability P, or else Lose.
type Gamble struct {
	Action       string
	P, Win, Lose float64
}

// Terms are what sets a trial apart from others that look the same. Keeping
// them out of the [Screen] lets all those trials share it. They are never modified.
type Terms struct {
	// Gambles has one for each of up to 16 actions, in any order, or none in a trial that pays nothing.
	Gambles []Gamble
	// Details, if set, replace those of the screen's trial.
	Details Details
	// PayoffsColumn, if set, names a column for the drawn outcome of each gamble, separated by bars.
	PayoffsColumn string
}

// On returns the step on these terms, with the outcome of every gamble drawn.
func (s Step) On(terms *Terms, r *rand.Rand) Step {
	s.Terms, s.wins = terms, 0
	for i, gamble := range terms.Gambles {
		if r.Float64() < gamble.P {
			s.wins |= 1 << i
		}
	}
	return s
}

// drawn returns the outcome of one of the step's gambles.
func (s Step) drawn(gamble int) float64 {
	if s.wins>>gamble&1 == 1 {
		return s.Terms.Gambles[gamble].Win
	}
	return s.Terms.Gambles[gamble].Lose
}

func (s Step) gambles() bool { return s.Terms != nil && len(s.Terms.Gambles) > 0 }

// Pays reports whether the step's options have payoffs, whether or not feedback shows them.
func (s Step) Pays() bool { return s.Trial != nil && (s.gambles() || s.Points || s.Trial.Scored()) }

// Payoff returns the points for choosing an option. A miss gets the worst.
func (s Step) Payoff(chosen int) float64 {
	switch {
	case chosen == Missed:
		worst, _ := s.extremes()
		return worst
	case s.gambles():
		action := s.Options[chosen].Action
		return s.drawn(slices.IndexFunc(s.Terms.Gambles, func(g Gamble) bool { return g.Action == action }))
	case s.FeedbackMS == 0 && !s.Points && s.Options[chosen].Action == s.Trial.CorrectChoice:
		return 1
	}
	return s.Options[chosen].Payoff
}

// extremes returns the least and the most that an option pays.
func (s Step) extremes() (worst, best float64) {
	for i := range s.Options {
		if payoff := s.Payoff(i); i == 0 {
			worst, best = payoff, payoff
		} else {
			worst, best = min(worst, payoff), max(best, payoff)
		}
	}
	return worst, best
}

// Payoffs lists what each option pays, from left to right, or is nil on a screen without feedback.
func (s Step) Payoffs() []float64 {
	if s.FeedbackMS == 0 {
		return nil
	}
	payoffs := make([]float64, len(s.Options))
	for i := range payoffs {
		payoffs[i] = s.Payoff(i)
	}
	return payoffs
}

// details returns the values of the task's own columns.
func (s Step) details() Details {
	details := s.Trial.Details
	if s.Terms != nil && s.Terms.Details != nil {
		details = s.Terms.Details
	}
	if !s.gambles() || s.Terms.PayoffsColumn == "" {
		return details
	}
	outcomes := make([]string, len(s.Terms.Gambles))
	for i := range outcomes {
		outcomes[i] = strconv.FormatFloat(s.drawn(i), 'f', -1, 64)
	}
	return append(slices.Clip(details), TextDetail(s.Terms.PayoffsColumn, strings.Join(outcomes, "|")))
}

// MaxPoints bounds what one trial can win or lose, so that no sum overflows.
const MaxPoints = 1_000_000

// Micropoints are millionths of a point. Sums of them are exact.
type Micropoints int64

func micropoints(points float64) Micropoints { return Micropoints(math.Round(points * 1e6)) }

// Points returns the amount in points.
func (m Micropoints) Points() float64 { return float64(m) / 1e6 }

// Winnings sums, over the main trials that pay, the points won and each trial's worst and best outcome.
type Winnings struct {
	Won, Worst, Best Micropoints
	// InPoints says that some of those trials are played for points, and are not just right or wrong.
	InPoints bool
}
