package experiment

import "slices"

// Run is one participant's way through a study. It is a pure function of the
// study, the assignment and the answers, so replaying the log rebuilds it.
// Steps are numbered from 0; the log calls that number seq.
type Run struct {
	parts []Part
	// steps starts at the step numbered first, which is 0 until [Run.Forget]. The indexes here count from its start.
	steps []Step
	first int
	next  int // the first unanswered step
	tally tally

	part, round int // what to ask for once the steps run out
	partStart   int // the first step of that part
	screenOut   string
	// failedQuestion is the wording of the question whose answer caused the screen-out, if one did.
	failedQuestion string
	// checks holds the verdicts on the attention checks so far.
	checks []Verdict

	secondsBefore, seconds float64

	// origin is that of the latest task's steps, and blocks counts the blocks so far of each kind of task.
	origin *origin
	blocks map[string]blockCounts
}

// Start returns a run at its first step.
func (s *Study) Start(a Assignment) *Run {
	parts := s.Parts(a)
	r := &Run{parts: parts[min(max(a.From, 0), len(parts)):], origin: &origin{arm: a.Arm}, blocks: map[string]blockCounts{}}
	for _, part := range r.parts {
		r.seconds += part.Seconds
	}
	r.extend()
	return r
}

// extend appends the steps that are now certain: all up to the next decision.
func (r *Run) extend() {
	for r.part < len(r.parts) && r.screenOut == "" {
		part := &r.parts[r.part]
		if part.Task == nil {
			r.origin = &origin{arm: r.origin.arm}
		} else if NameOf(part.Task) != r.origin.part {
			r.origin = &origin{kind: part.Task.Kind(), part: NameOf(part.Task), arm: r.origin.arm, before: r.blocks[part.Task.Kind().Name]}
		}
		round := part.Next(r.round, r.steps[r.partStart:])
		if need := len(r.steps) + len(round.Steps); need > cap(r.steps) {
			// A server holds thousands of these slices, so they grow by an eighth where append would double them.
			r.steps = append(make([]Step, 0, max(need, len(r.steps)*9/8)), r.steps...)
		}
		for _, step := range round.Steps {
			within := min(1, float64(len(r.steps)-r.partStart)/float64(max(part.Trials, part.Pages, 1)))
			step.Progress = int16(999 * (r.secondsBefore + within*part.Seconds) / r.seconds)
			step.Chosen, step.origin = Missed, r.origin
			r.steps = append(r.steps, step)
		}
		if part.Task != nil {
			r.countBlocks(part.Task.Kind().Name, round.Steps)
		}
		r.screenOut = round.ScreenOut
		if round.Again {
			r.round++
			return
		}
		// The part's function holds what it drew its steps from.
		part.Next = nil
		r.secondsBefore += part.Seconds
		r.part, r.round, r.partStart = r.part+1, 0, len(r.steps)
	}
}

// countBlocks notes the blocks of the latest task's new steps.
func (r *Run) countBlocks(kind string, steps []Step) {
	counts := r.blocks[kind]
	for _, step := range steps {
		if step.Trial != nil {
			counts.note(step.Trial.Stage, *r.origin.before.of(step.Trial.Stage)+int(step.Block))
		}
	}
	r.blocks[kind] = counts
}

// Next returns the number of the first unanswered step.
func (r *Run) Next() int { return r.first + r.next }

// Steps returns every step from [Run.First] on that is certain so far, answered or not.
func (r *Run) Steps() []Step { return r.steps }

// First returns the number of the first step that the run has not forgotten.
func (r *Run) First() int { return r.first }

// Forget may free answered steps before the one numbered seq, so that a run in a server's memory does not grow
// as it is played. It keeps the latest answered trial and all after it, and whatever a part has yet to judge.
func (r *Run) Forget(seq int) {
	n := max(0, min(seq-r.first, r.partStart, r.next-1))
	for n > 0 && r.steps[n].Trial == nil {
		n--
	}
	// Waiting until half can go keeps the copying in proportion to the number of steps.
	if n > 0 && n >= len(r.steps)/2 {
		r.steps, r.first, r.next, r.partStart = slices.Clone(r.steps[n:]), r.first+n, r.next-n, r.partStart-n
	}
}

// Pending returns the steps that are certain to come.
func (r *Run) Pending() []Step { return r.steps[r.next:] }

// Done reports whether nothing is left to play.
func (r *Run) Done() bool { return r.next == len(r.steps) }

// ScreenOut returns why the run was cut short, or "".
func (r *Run) ScreenOut() string { return r.screenOut }

// FailedCheck tells a participant who was screened out which check they failed, in the study's own words.
func (r *Run) FailedCheck(s *Study) string {
	switch {
	case r.screenOut == "" || r.next == 0:
		return ""
	case r.failedQuestion != "":
		return s.Text("end.failed.question", "question", r.failedQuestion)
	}
	switch last := r.steps[r.next-1]; {
	case last.Trial != nil && last.Trial.Stage == Practice:
		return s.Text("end.failed.quiz")
	case len(last.Sounds) > 0:
		return s.Text("end.failed.headphones")
	}
	return s.Text("end.failed.check")
}

// TrialsFrom reports whether this step or any later one may be a trial.
func (r *Run) TrialsFrom(seq int) bool {
	return r.part < len(r.parts) && r.screenOut == "" || slices.ContainsFunc(r.steps[seq-r.first:], func(step Step) bool { return step.Trial != nil })
}

// Progress returns how much of the study is done, in thousandths.
func (r *Run) Progress() int {
	switch {
	case !r.Done():
		return int(r.steps[r.next].Progress)
	case r.screenOut != "" && r.next > 0:
		return int(r.steps[r.next-1].Progress)
	}
	return 1000
}

// Advance answers the first pending step, with the index of an option or
// [Missed], and with the answers to any questions. The caller has checked them.
func (r *Run) Advance(chosen int, answers map[string]string) {
	r.steps[r.next].Chosen = int8(chosen)
	r.tally.add(r.steps[r.next])
	r.noteChecks(r.steps[r.next].Questions, answers)
	r.next++
	if !r.Done() || r.part == len(r.parts) {
		return
	}
	if admit := r.parts[r.part].Admit; admit != nil {
		r.screenOut = admit(answers)
		for _, q := range r.steps[r.next-1].Questions {
			if r.screenOut != "" && r.failedQuestion == "" && q.screensOut(answers[q.Name]) {
				r.failedQuestion = q.Text
			}
		}
	}
	r.extend()
}
