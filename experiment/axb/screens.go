package axb

import "github.com/exp-runner/exp/experiment"

// look is all that a trial's screen is made from, so an edited task never finds a stale one.
type look struct {
	stage                          experiment.Stage
	condition, correlation, prompt string
	sounds                         [2]Sound
	files, keys, labels            [2]string
	order                          int
	fixationMS, gapMS, deadlineMS  int
}

func (p *planner) look(stage experiment.Stage, correlation, promptKey string, a, b Sound) look {
	return look{
		stage: stage, correlation: correlation, prompt: p.Texts.Get(promptKey), sounds: [2]Sound{a, b}, files: [2]string{p.file(a), p.file(b)},
		fixationMS: p.FixationMS, gapMS: p.GapMS, deadlineMS: p.DeadlineMS,
	}
}
