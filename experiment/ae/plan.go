package ae

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/exp-runner/exp/experiment"
)

// cell is one alien with one pair of scenes.
type cell struct{ stimulus, pair int }

var (
	warmUpCells  = []cell{{0, 0}, {2, 0}}
	quizCells    = []cell{{0, 0}, {1, 0}, {2, 0}, {3, 0}}
	trainedCells = []cell{{0, 0}, {0, 1}, {1, 1}, {2, 0}, {2, 1}, {3, 0}}
	testCells    = []cell{{0, 0}, {0, 1}, {1, 0}, {1, 1}, {2, 0}, {2, 1}, {3, 0}, {3, 1}}
)

// planner draws one participant's blocks. Each block has a slot, which gives
// it a family of aliens and a random stream of its own.
type planner struct {
	*Task
	experiment.Draw
	families [][]Alien
	scenes   []string
}

// Parts implements [experiment.Task].
func (t *Task) Parts(draw experiment.Draw) []experiment.Part {
	families, scenes := t.Pictures.pool()
	r := draw.Rand(0)
	p := &planner{t, draw, experiment.Shuffle(r, families), experiment.Shuffle(r, scenes)}
	// The task's name comes first so that only its own repeats count. Another kind's plan does not change if it shares an upload.
	p.families = experiment.Unseen(draw, p.families, t.practiceBlocks()+len(t.Blocks), func(f []Alien) []string { return []string{Name + f[0].File} })
	p.scenes = experiment.Unseen(draw, p.scenes, 2*t.practiceBlocks()+4*len(t.Blocks), func(file string) []string { return []string{Name + file} })
	order := t.orders()[draw.Cell]

	parts := []experiment.Part{{Name: "Aliens: instructions", Seconds: 2 * experiment.ReadSeconds, Next: experiment.Once(func() []experiment.Step {
		return p.instructions(order[0])
	})}}
	if t.Practice.WarmUp > 0 {
		parts = append(parts, p.warmUp())
	}
	if t.Practice.Quiz > 0 {
		parts = append(parts, p.quiz())
	}
	for i, block := range order {
		parts = append(parts, p.main(i, block))
	}
	return parts
}

// instructions illustrates a trial with the first pictures that the person
// will meet, so that the example uses up no others.
func (p *planner) instructions(first Block) []experiment.Step {
	var b *block
	if p.practiceBlocks() > 0 {
		b = p.practiceBlock(0)
	} else {
		b = p.mainBlock(0, first)
	}
	aliens := experiment.Shuffle(b.rand, slices.Clone(b.aliens[:Probe]))
	if p.Practice.WarmUp > 0 {
		aliens = experiment.Shuffle(b.rand, b.cast(warmUpCells))
	}
	story, answering := p.Texts.Page("ae.story"), p.Texts.Page("ae.answering")
	story.Gallery = aliens
	answering.Picture, answering.Options = aliens[0], b.options(cell{0, 0}, b.rand.IntN(2))
	return experiment.Show(story, answering)
}

func (p *planner) seconds(training, test int) float64 {
	each := float64(p.FixationMS)/1000 + experiment.AnswerSeconds
	return float64(training+test)*each + float64(training*p.FeedbackMS)/1000 + experiment.ReadSeconds
}

func (p *planner) warmUp() experiment.Part {
	trials := len(warmUpCells) * p.Practice.WarmUp
	return experiment.Part{Name: "Aliens: warm-up", Trials: trials, Seconds: p.seconds(trials, 0), Next: experiment.Once(func() []experiment.Step {
		b := p.practiceBlock(0)
		b.deadlineMS = 0
		b.show(p.Texts.Page("ae.warm_up"))
		b.passes(experiment.Practice, warmUpCells, p.Practice.WarmUp, 0)
		return b.steps
	})}
}

func (p *planner) quiz() experiment.Part {
	trials := len(quizCells) * p.Practice.Quiz
	attempt := func(try int) []experiment.Step {
		key := "ae.quiz"
		if try > 0 {
			key = "ae.quiz_again"
		}
		b := p.practiceBlock(p.warmUps() + try)
		b.show(p.Texts.Page(key, "percent", p.Practice.Percent,
			"attempt", try+1, "attempts", p.Practice.Attempts))
		b.passes(experiment.Practice, quizCells, p.Practice.Quiz, 0)
		return b.steps
	}
	passed := func(steps []experiment.Step) bool {
		return experiment.AtLeast("", experiment.CountCorrect(steps), len(steps), p.Practice.Percent).Passed
	}
	return experiment.Part{
		Name: "Aliens: quiz", Trials: trials, MostTrials: trials * p.Practice.Attempts, Seconds: p.seconds(trials, 0),
		Next: experiment.Attempts(p.Practice.Attempts, "Failed the practice quiz", attempt, passed),
	}
}

func (p *planner) main(index int, settings Block) experiment.Part {
	training, test := len(trainedCells)*settings.Training, len(testCells)*settings.Test+2*settings.Probes
	return experiment.Part{
		Name: fmt.Sprintf("Aliens: block %d", index+1), Trials: training + test, Seconds: p.seconds(training, test),
		Next: experiment.Once(func() []experiment.Step {
			key := "ae.block"
			if index > 0 {
				key = "ae.rest"
			}
			b := p.mainBlock(index, settings)
			b.steps = make([]experiment.Step, 0, training+test+2)
			b.show(p.Texts.Page(key, "block", index+1, "blocks", len(p.Blocks)))
			b.passes(experiment.Train, trainedCells, settings.Training, 0)
			if settings.Test > 0 {
				b.show(p.Texts.Page("ae.test"))
				b.passes(experiment.Test, testCells, settings.Test, settings.Probes)
			}
			return b.steps
		}),
	}
}

func (p *planner) practiceBlock(index int) *block {
	return p.newBlock(index, index+1, Block{Condition: Standard}, p.scenes[2*index:][:2])
}

func (p *planner) mainBlock(index int, settings Block) *block {
	practice := p.practiceBlocks()
	return p.newBlock(practice+index, index+1, settings, p.scenes[2*practice+4*index:][:4])
}

func (p *planner) newBlock(slot, number int, settings Block, scenes []string) *block {
	r := p.Rand(1 + slot)
	return &block{
		task: p.Task, rand: r, prompt: p.Texts.Get("ae.prompt"), number: number, condition: settings.Condition,
		aliens: cast(r, p.families[slot], settings.roles()), scenes: scenes, deadlineMS: p.DeadlineMS,
	}
}

// block builds the steps of one block.
type block struct {
	task           *Task
	rand           *rand.Rand
	prompt         string
	number         int
	condition      string
	aliens, scenes []string
	deadlineMS     int

	// offers holds the options by the correct scene and by whether the two are swapped, so that screens can share them.
	offers [4][2][]experiment.Option
	steps  []experiment.Step
	trials int
}

func (b *block) show(page *experiment.Screen) { b.steps = append(b.steps, experiment.Show(page)...) }

func (b *block) cast(cells []cell) []string {
	var files []string
	for _, c := range cells {
		files = append(files, b.aliens[c.stimulus])
	}
	return files
}

// passes adds shuffled passes over the cells, with the probes spread evenly over them.
func (b *block) passes(stage experiment.Stage, cells []cell, passes, probesPerPair int) {
	var probes []cell
	for range probesPerPair {
		probes = append(probes, experiment.Shuffle(b.rand, []cell{{Probe, 0}, {Probe, 1}})...)
	}
	type deck struct {
		screens [2]*experiment.Screen
		sides   []int
		shown   int
	}
	var decks [Probe + 1][2]deck
	var order []cell
	for pass := range passes {
		order = append(append(order[:0], cells...), probes[len(probes)*pass/passes:len(probes)*(pass+1)/passes]...)
		for _, c := range experiment.Shuffle(b.rand, order) {
			d := &decks[c.stimulus][c.pair]
			if d.shown == 0 {
				showings := passes
				if c.stimulus == Probe {
					showings = probesPerPair
				}
				d.screens, d.sides = [2]*experiment.Screen{b.screen(stage, c, 0), b.screen(stage, c, 1)}, b.sides(showings)
			}
			b.trials++
			d.shown++
			b.steps = append(b.steps, experiment.NewStep(d.screens[d.sides[d.shown-1]], b.number, b.trials, d.shown))
		}
	}
}

// sides says for each showing of a cell whether its scenes are swapped. Half
// are; with an odd count, chance decides the last.
func (b *block) sides(showings int) []int {
	sides, first := make([]int, showings), b.rand.IntN(2)
	for i := range sides {
		sides[i] = (first + i) % 2
	}
	return experiment.Shuffle(b.rand, sides)
}

// options returns a cell's two scenes from left to right. The probe never gets feedback, so it borrows the first alien's.
func (b *block) options(c cell, swapped int) []experiment.Option {
	correct := CorrectScene(c.stimulus%Probe, c.pair)
	options := &b.offers[correct][swapped]
	if *options == nil {
		for side := range 2 {
			scene := 2*c.pair + (side ^ swapped)
			*options = append(*options, experiment.Option{Key: b.task.Keys[side], Picture: b.scenes[scene], Action: Scenes[scene]})
		}
		*options = experiment.Rewarding(*options, Scenes[correct])
	}
	return *options
}

func (b *block) screen(stage experiment.Stage, c cell, swapped int) *experiment.Screen {
	screen := &experiment.Screen{
		Kind: experiment.Choice, Text: b.prompt, Picture: b.aliens[c.stimulus], Options: b.options(c, swapped),
		FixationMS: b.task.FixationMS, DeadlineMS: b.deadlineMS, Trial: meaning{b.condition, stage, c, swapped}.trial(), SharedTrial: true,
	}
	if stage != experiment.Test {
		screen.FeedbackMS = b.task.FeedbackMS
	}
	return screen
}

// meaning identifies a trial by its roles in the design, whichever pictures play them.
type meaning struct {
	condition string
	stage     experiment.Stage
	cell
	swapped int
}

// sharedTrials is a constant table of the trial for every possible meaning, so that thousands of runs need no copies of their own.
var sharedTrials = sync.OnceValue(func() map[meaning]*experiment.Trial {
	trials := map[meaning]*experiment.Trial{}
	for _, condition := range Conditions {
		for _, stage := range []experiment.Stage{experiment.Practice, experiment.Train, experiment.Test} {
			for stimulus := range Stimuli {
				for left := range Scenes {
					m := meaning{condition, stage, cell{stimulus, left / 2}, left % 2}
					trials[m] = m.newTrial()
				}
			}
		}
	}
	return trials
})

func (m meaning) trial() *experiment.Trial { return sharedTrials()[m] }

func (m meaning) newTrial() *experiment.Trial {
	left := 2*m.pair + m.swapped
	t := &experiment.Trial{
		Task: Name, Condition: m.condition, Stage: m.stage, Stimulus: Stimuli[m.stimulus],
		Details: experiment.Details{experiment.TextDetail("left", Scenes[left]), experiment.TextDetail("right", Scenes[left^1])},
	}
	if m.stimulus != Probe {
		t.CorrectChoice = Scenes[CorrectScene(m.stimulus, m.pair)]
	}
	return t
}

// TestTrial returns the test trial of an alien with a pair of scenes. Callers must not modify it.
func TestTrial(condition string, stimulus, pair int) *experiment.Trial {
	return meaning{condition, experiment.Test, cell{stimulus, pair}, 0}.trial()
}
