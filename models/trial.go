package models

// None is the Choice of an unanswered trial, and the Correct of an unscored one.
const None = -1

// Trial is a trial as learners read it. Actions are indexes into [Encoding.Actions].
type Trial struct {
	// Shown is what the participant saw, in a form that only the task's own learners know.
	Shown Display
	// Reward is meaningful only with Feedback.
	Reward float64
	// Block and Number are the block and trial columns. A learner starts afresh whenever
	// Block changes, so in a continuous task it is a number that stands for the whole part.
	Block, Number   int32
	Choice, Correct int16
	Feedback        bool
	// Tested marks a stimulus that a block teaches and a later one tests, in both.
	// In the test, Back counts the blocks back to the one that taught it.
	Tested bool
	Back   int16
}

// Display is what one trial showed. Its type must be comparable, since equal
// trials are computed once, and should be small, since live prediction keeps every distinct trial.
type Display interface {
	// Offered returns the actions on offer, in rising order; none if no answer is asked for. Callers must not modify it.
	Offered() []int
}

// Answered reports whether the trial has a choice.
func (t *Trial) Answered() bool { return t.Choice != None }
