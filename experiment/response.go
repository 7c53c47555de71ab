package experiment

import (
	"errors"
	"fmt"
	"slices"
	"time"
)

// Response is the player's report of one step. Durations are in milliseconds.
// It carries no score: the server works that out.
type Response struct {
	Seq int `json:"seq"`
	// Screen is the [Screen.Fingerprint] of what was shown.
	Screen string `json:"screen"`
	// Choice is the index of the chosen option; nil for a miss, a withheld response, a sound or a page.
	Choice  *int              `json:"choice,omitempty"`
	Answers map[string]string `json:"answers,omitempty"`

	Input    string   `json:"input,omitempty"`
	RT       *float64 `json:"rt,omitempty"`
	Onset    *float64 `json:"onset,omitempty"`
	Fixation *float64 `json:"fixation,omitempty"`
	// PriorFeedback belongs to the step before, whose response had to be saved
	// before its feedback was shown.
	PriorFeedback *float64 `json:"priorFeedback,omitempty"`
	Wait          *float64 `json:"wait,omitempty"`
	Frame         *float64 `json:"frame,omitempty"`
	// Since is the time since the response before, without any spent waiting for the server.
	Since       *float64 `json:"since,omitempty"`
	Interrupted bool     `json:"interrupted,omitempty"`
	LostFocus   bool     `json:"lostFocus,omitempty"`
	Synthetic   bool     `json:"synthetic,omitempty"`
}

// Inputs lists the devices that a choice can come from.
var Inputs = []string{"key", "mouse", "touch", "pen"}

// maxMS bounds reported times at about a year: a page can stay open for days.
const maxMS = 4e10

// chosen returns the index of the option that the response chooses in its step, or [Missed].
func (r *Response) chosen(step Step) int {
	if r.Choice == nil {
		return step.Taken(Missed)
	}
	return *r.Choice
}

func (r *Response) check(step Step) error {
	for _, ms := range []*float64{r.RT, r.Onset, r.Fixation, r.PriorFeedback, r.Wait, r.Frame, r.Since} {
		if ms != nil && !(*ms >= 0 && *ms <= maxMS) {
			return fmt.Errorf("%g ms is not a possible duration", *ms)
		}
	}
	switch {
	case r.Choice != nil && step.Kind != Choice:
		return errors.New("this step takes no choice")
	case r.Choice != nil && (*r.Choice < 0 || *r.Choice >= len(step.Pressed())):
		return fmt.Errorf("option %d was not on offer", *r.Choice)
	case r.Choice != nil && (r.RT == nil || !slices.Contains(Inputs, r.Input)):
		return errors.New("a choice needs its response time and its input: key, mouse, touch or pen")
	case r.Choice == nil && step.Kind == Choice && step.DeadlineMS == 0:
		return errors.New("this trial has no deadline, so it needs a choice")
	}
	return checkAnswers(step.Questions, r.Answers)
}

// Entry is one record of the log: an accepted response with what it meant.
type Entry struct {
	Seq        int
	Kind       ScreenKind
	ReceivedAt time.Time
	// Trial is set for trials, with its [Record]. Answers is set for questions.
	Trial         *Trial
	Answers       map[string]string
	PriorFeedback Number
}

// Accept checks responses against the plan, scores them and advances the run.
// Repeats of logged responses are skipped, so a retry is harmless. If any
// response is refused, the run is left as it was. None may be to a step before [Run.First].
func (r *Run) Accept(responses []Response, now time.Time) ([]Entry, error) {
	var fresh []*Response
	for i := range responses {
		response := &responses[i]
		expected := r.Next() + len(fresh)
		switch {
		case response.Seq < 0 || i > 0 && response.Seq != responses[i-1].Seq+1:
			return nil, Errorf(Invalid, "response %d is out of order", response.Seq)
		case response.Seq > expected:
			return nil, Errorf(Conflict, "response %d skips ahead; the next is %d", response.Seq, expected)
		}
		step, err := r.stepOf(response)
		if err != nil {
			return nil, err
		}
		if response.Seq == expected {
			fresh = append(fresh, response)
		} else if response.chosen(step) != int(step.Chosen) {
			return nil, Errorf(Conflict, "step %d already has a different response", response.Seq)
		}
	}
	entries := make([]Entry, len(fresh))
	for i, response := range fresh {
		entries[i] = response.entry(r.steps[r.next], now)
		r.Advance(response.chosen(r.steps[r.next]), response.Answers)
	}
	return entries, nil
}

// stepOf returns the step that a response answers, if it is a possible answer to it.
func (r *Run) stepOf(response *Response) (Step, error) {
	if response.Seq < r.first || response.Seq >= r.first+len(r.steps) {
		return Step{}, Errorf(Conflict, "response %d answers a step that was not handed out", response.Seq)
	}
	step := r.steps[response.Seq-r.first]
	if response.Screen != step.Fingerprint() {
		return Step{}, Errorf(Conflict, "response %d answers another screen than the plan has there", response.Seq)
	}
	if err := response.check(step); err != nil {
		return Step{}, Errorf(Invalid, "response %d: %v", response.Seq, err)
	}
	return step, nil
}

func (r *Response) entry(step Step, now time.Time) Entry {
	entry := Entry{Seq: r.Seq, Kind: step.Kind, ReceivedAt: now, Answers: r.Answers, PriorFeedback: number(r.PriorFeedback)}
	if step.Trial == nil {
		return entry
	}
	trial := step.Row(r.chosen(step))
	trial.Record = &Record{
		Seq: r.Seq, ReceivedAt: now, Shown: step.Shown(), Repetition: int(step.Repetition),
		Onset: number(r.Onset), Fixation: number(r.Fixation), Wait: number(r.Wait), Frame: number(r.Frame),
		Interrupted: r.Interrupted, LostFocus: r.LostFocus,
	}
	if r.Choice != nil {
		trial.RT = number(r.RT)
		trial.Record.Position, trial.Record.Input, trial.Record.Synthetic = *r.Choice+1, r.Input, r.Synthetic
		if r.Input == "key" {
			trial.Record.Key = step.Options[*r.Choice].Key
		}
	}
	entry.Trial = &trial
	return entry
}

// Replay advances a fresh run through a participant's log.
func (r *Run) Replay(log []Entry) error {
	for _, entry := range log {
		if r.Done() || entry.Seq != r.next || entry.Kind != r.steps[r.next].Kind {
			return fmt.Errorf("the log does not match the plan at step %d", entry.Seq)
		}
		chosen := Missed
		if entry.Trial != nil {
			if entry.Trial.Record.Shown != r.steps[r.next].Shown() {
				return fmt.Errorf("the log shows other stimuli than the plan at step %d", entry.Seq)
			}
			chosen = r.steps[r.next].Taken(entry.Trial.Record.Position - 1)
		}
		r.Advance(chosen, entry.Answers)
	}
	return nil
}

// TrialsOf returns the trials of a log.
func TrialsOf(log []Entry) []Trial {
	trials := make([]Trial, 0, len(log))
	for _, entry := range log {
		if entry.Trial != nil {
			trials = append(trials, *entry.Trial)
		}
	}
	return trials
}

func number(v *float64) Number {
	if v == nil {
		return Number{}
	}
	return Some(*v)
}
