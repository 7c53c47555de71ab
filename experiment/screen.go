package experiment

import (
	"hash/fnv"
	"slices"
	"strconv"
)

// ScreenKind says how the player presents a [Screen].
type ScreenKind string

// The kinds of screen. Every task is built from these.
const (
	// Page shows a title, Markdown text and a button. It may add a gallery, a
	// picture with options as an example of a trial, or a sound that loops.
	Page ScreenKind = "page"
	// Questions is a page with a form.
	Questions ScreenKind = "questions"
	// Choice is a trial: fixation, then a picture or sounds with options, then any feedback.
	Choice ScreenKind = "choice"
	// Listen is a trial that plays one sound and takes no answer.
	Listen ScreenKind = "listen"
)

// Screen is something to show. Steps that look alike share one.
type Screen struct {
	Kind ScreenKind
	// Title and Button belong to pages. Text is a page's Markdown, or a trial's plain prompt.
	Title, Text, Button string
	Gallery             []string
	Questions           []Question

	// Caption is a stimulus in words, which may go with a picture or a sound.
	Picture, Caption string
	// Sounds play in turn with GapMS of silence after each. Responses are accepted,
	// and timed, from RespondMS after the onset of the last sound.
	Sounds           []string
	GapMS, RespondMS int
	// SoundsMS is the least time that the sounds take before the step can end.
	SoundsMS int
	Options  []Option

	// A DeadlineMS of 0 means none; a FeedbackMS of 0 means no feedback.
	FixationMS, DeadlineMS, FeedbackMS int
	// PauseAfter, if set, is how many trials in a row may pass without a press before play pauses.
	PauseAfter int

	// Flexible asks for the layout that fits any stimulus and up to nine options.
	Flexible bool
	// Points makes feedback show the points won or lost, in place of right or wrong.
	Points bool
	// ShowsTotal shows the points so far, and adds to them what its feedback reveals. A page that ResetsTotal starts them from 0.
	ShowsTotal, ResetsTotal bool

	// Shared says that all participants have this very screen, so that it counts towards nobody's memory.
	// SharedTrial says the same of its Trial alone.
	Shared, SharedTrial bool

	// Trial is the template of the screen's row in the trial table, without the block, trial number,
	// choice and reward. It is nil for pages, may be shared, and never reaches a person's browser.
	Trial *Trial
}

// Option is one possible answer, in order from left to right.
type Option struct {
	Key, Picture, Label string
	// Action is what the log calls this answer. It never reaches a person's browser.
	Action string
	// Payoff is the reward for choosing it, unless the step has [Terms] that say otherwise.
	Payoff float64
	// Withheld marks an option that is not shown, and is chosen by letting the deadline pass. It comes last.
	Withheld bool
}

// Rewarding returns a copy of the options in which the correct action pays 1 and the others pay 0.
func Rewarding(options []Option, correct string) []Option {
	options = slices.Clone(options)
	for i := range options {
		if options[i].Payoff = 0; options[i].Action == correct {
			options[i].Payoff = 1
		}
	}
	return options
}

// Answer returns the index of the correct option, if feedback will reveal it.
func (s *Screen) Answer() (int, bool) {
	if s.Trial == nil || s.FeedbackMS == 0 || s.Points {
		return 0, false
	}
	for i, option := range s.Options {
		if option.Action == s.Trial.CorrectChoice {
			return i, true
		}
	}
	return 0, false
}

// Pressed returns the options that are shown and have a key.
func (s *Screen) Pressed() []Option {
	if n := len(s.Options); n > 0 && s.Options[n-1].Withheld {
		return s.Options[:n-1]
	}
	return s.Options
}

// Taken returns what an answer amounts to. Not answering is [Missed], unless it chooses a withheld option.
func (s *Screen) Taken(answer int) int {
	if withheld := len(s.Pressed()); answer == Missed && withheld < len(s.Options) {
		return withheld
	}
	return answer
}

// Shown names a trial's stimuli in the order that [Record.Shown] documents.
func (s *Screen) Shown() string { return string(s.appendShown(make([]byte, 0, 256))) }

func (s *Screen) appendShown(to []byte) []byte {
	start := len(to)
	add := func(name string) {
		if name != "" && len(to) > start {
			to = append(to, ' ')
		}
		to = append(to, name...)
	}
	add(s.Picture)
	for _, sound := range s.Sounds {
		add(sound)
	}
	for i := range s.Options {
		add(s.Options[i].Picture)
	}
	return to
}

// Fingerprint is a hash of the screen's kind and stimuli, which reveals no answer. The
// player returns it with each response, so no answer is logged against a
// screen that the participant did not see.
func (s *Screen) Fingerprint() string {
	hash := fnv.New32a()
	hash.Write(s.appendShown(append(append(make([]byte, 0, 256), s.Kind...), ' ')))
	if s.Flexible && s.Kind == Choice {
		// Words may be all that tells these screens apart.
		hash.Write([]byte(s.Caption))
		for _, option := range s.Options {
			hash.Write([]byte("|" + option.Label))
		}
	}
	return strconv.FormatUint(uint64(hash.Sum32()), 36)
}

// Step is one showing of a screen.
type Step struct {
	*Screen
	// Terms, if set by [Step.On], decide what the step pays. wins has a bit for each of their gambles that was won.
	Terms *Terms
	// origin is set once a run has the step.
	origin *origin
	// Block, Number and Repetition are the trial's block within its task, its number within the
	// block, and how often its item has been shown; all from 1.
	Block, Number, Repetition int16
	// Progress is how far through the study the step lies, in thousandths.
	Progress int16
	// Chosen is the index of the chosen option once answered, or [Missed].
	Chosen int8
	wins   uint16
}

// Missed stands in for the index of an option when none was chosen.
const Missed = -1

// NewStep returns the step for a trial.
func NewStep(screen *Screen, block, number, repetition int) Step {
	return Step{Screen: screen, Block: int16(block), Number: int16(number), Repetition: int16(repetition)}
}

// Correct reports whether an answered step's choice was the correct one.
func (s Step) Correct() bool {
	return s.Trial != nil && s.Chosen != Missed && s.Options[s.Chosen].Action == s.Trial.CorrectChoice
}

// Part returns the [NameOf] the task that a run's step belongs to. It is "" for the opening and the closing questions.
func (s Step) Part() string {
	if s.origin == nil {
		return ""
	}
	return s.origin.part
}

// Row returns the trial that results from choosing an option, or [Missed].
func (s Step) Row(chosen int) Trial {
	t := *s.Trial
	t.Block, t.Trial, t.Details = int(s.Block), int(s.Number), s.details()
	if o := s.origin; o != nil {
		t.Part, t.Arm = o.part, o.arm
		if before := *o.before.of(t.Stage); before > 0 {
			o.kind.ShiftBlock(&t, before)
		}
	}
	if chosen != Missed {
		t.Choice = s.Options[chosen].Action
	}
	if s.FeedbackMS > 0 {
		t.Reward = Some(s.Payoff(chosen))
	}
	return t
}

// Actions lists the actions on offer, from left to right.
func (s *Screen) Actions() []string {
	actions := make([]string, len(s.Options))
	for i, option := range s.Options {
		actions[i] = option.Action
	}
	return actions
}
