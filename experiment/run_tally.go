package experiment

// tally sums a run's answered steps as they come, since the run may forget them.
type tally struct {
	winnings Winnings
	shown    Micropoints
	// minimumMS lacks the feedback of the latest step, which is feedbackMS.
	minimumMS, feedbackMS int
}

func (t *tally) add(step Step) {
	t.minimumMS, t.feedbackMS = t.minimumMS+t.feedbackMS+step.FixationMS+step.SoundsMS, step.FeedbackMS
	if step.ResetsTotal {
		t.shown = 0
	} else if step.ShowsTotal && step.FeedbackMS > 0 {
		t.shown += micropoints(step.Payoff(int(step.Chosen)))
	}
	if w := &t.winnings; step.Pays() && step.Trial.Stage.Main() {
		worst, best := step.extremes()
		w.Won += micropoints(step.Payoff(int(step.Chosen)))
		w.Worst += micropoints(worst)
		w.Best += micropoints(best)
		w.InPoints = w.InPoints || step.Points
	}
}

// Winnings returns those of the run so far.
func (r *Run) Winnings() Winnings { return r.tally.winnings }

// Total returns the points so far that the participant is shown.
func (r *Run) Total() float64 { return r.tally.shown.Points() }

// MinimumMS returns the least time in which the answered steps can be played.
// The last step's feedback is left out: its response is sent before it shows.
func (r *Run) MinimumMS() int { return r.tally.minimumMS }
