package setsize

import (
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/exp-runner/exp/experiment"
)

// The random streams that no block has. Block n, from 1, takes 2n, 2n + 1 and −n.
const (
	layoutStream = 0
	extraStream  = 1
)

// Parts implements [experiment.Task].
func (t *Task) Parts(draw experiment.Draw) []experiment.Part {
	r, extra := draw.Rand(layoutStream), draw.Rand(extraStream)
	categories := experiment.Shuffle(r, slices.Clone(t.categories()))
	blocks, varies := t.drawBlocks(r, extra), t.variation()
	main, shared := blocks[len(blocks)-len(t.Blocks):], &layout{t, varies, draw}
	parts := make([]experiment.Part, 1, 2+len(blocks))
	for i := range blocks {
		blocks[i].layout, blocks[i].stream = shared, i+1
		parts = append(parts, blocks[i].part())
	}
	t.deal(draw, blocks, categories)
	pages := []*experiment.Screen{draw.Texts.Page("setsize.instructions", "keys", draw.Texts.Get("setsize.keys."+strconv.Itoa(len(t.Keys))))}
	pages[0].Picture, pages[0].Options = blocks[0].pictures[0], t.options()
	if varies.uncertain {
		pages = append(pages, draw.Texts.Page("setsize.luck"))
	}
	parts[0] = experiment.Pages("Pictures: instructions", pages...)
	if t.Test > 0 {
		parts = append(parts, t.testPart(draw.Texts, main, extra))
	}
	return parts
}

// drawBlocks returns any practice and then the main blocks, whose splits and order it draws.
func (t *Task) drawBlocks(r, extra *rand.Rand) []block {
	var turn [MaxStimuli + 1]int
	for size := range turn {
		if size <= paperSize {
			turn[size] = r.IntN(1 << 16)
		} else {
			turn[size] = extra.IntN(1 << 16)
		}
	}
	blocks := make([]block, 0, 1+len(t.Blocks))
	if t.Practice > 0 {
		blocks = append(blocks, block{stage: experiment.Practice, number: 1, size: 2, split: standardSplits[len(t.Keys)][2][0], conditionName: t.Blocks[0].Condition})
	}
	for _, b := range t.Blocks {
		choices := b.Splits
		if len(choices) == 0 {
			choices = standardSplits[len(t.Keys)][b.Size]
		}
		blocks = append(blocks, block{stage: experiment.Train, size: b.Size, split: choices[turn[b.Size]%len(choices)], conditionName: b.Condition})
		turn[b.Size]++
	}
	main := blocks[len(blocks)-len(t.Blocks):]
	if t.Order != "fixed" {
		experiment.Shuffle(r, main)
	}
	for i := range main {
		main[i].number = i + 1
	}
	return blocks
}

func (t *Task) options() []experiment.Option {
	options := make([]experiment.Option, len(t.Keys))
	for i, key := range t.Keys {
		options[i] = experiment.Option{Key: key, Action: strconv.Itoa(i + 1)}
	}
	return options
}

// answerSeconds is the usual time to answer, for estimating the duration.
const answerSeconds = 0.8

// testPart shows every picture of the main blocks without feedback, in shuffled passes.
func (t *Task) testPart(texts experiment.TaskTexts, blocks []block, r *rand.Rand) experiment.Part {
	trials := 0
	for _, b := range t.Blocks {
		trials += t.Test * b.Size
	}
	return experiment.Part{
		Name: "Pictures: test", Trials: trials, Seconds: float64(trials)*(float64(t.FixationMS)/1000+answerSeconds) + experiment.ReadSeconds,
		Next: experiment.Once(func() []experiment.Step {
			var screens []*experiment.Screen
			for i := range blocks {
				for item := range blocks[i].size {
					screens = append(screens, blocks[i].screen(item, withheld))
				}
			}
			steps := experiment.Show(texts.Page("setsize.test"))
			for pass := range t.Test {
				// A picture that came twice in a row would be answered from the answer before.
				if last := len(screens) - 1; experiment.Shuffle(r, screens)[0] == steps[len(steps)-1].Screen {
					screens[0], screens[last] = screens[last], screens[0]
				}
				for _, screen := range screens {
					steps = append(steps, experiment.NewStep(screen, len(blocks)+1, len(steps), pass+1))
				}
			}
			return steps
		}),
	}
}
