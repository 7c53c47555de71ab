package setsize

import (
	"slices"
	"strconv"
	"unique"

	"github.com/exp-runner/exp/experiment"
)

// block is one block of one participant's plan, in which pictures are learned. A server holds many
// thousands that have yet to begin, so it points to little that is its own.
type block struct {
	*layout
	stream, number, size int
	stage                experiment.Stage
	split                string
	// conditionName is that of the block's [Condition].
	conditionName string
	// pictures are what is learned, and correct holds the right key for each, from 0.
	pictures []string
	correct  [MaxStimuli]int8
	// playing is set while the block is under way.
	playing *playing
}

// playing is what a block's steps are made from.
type playing struct {
	// screens has one for each picture, and then one in which each picture's feedback misleads.
	screens [2 * MaxStimuli]*experiment.Screen
	// order holds an index into screens for every trial that the block can have.
	order []uint8
	shown [MaxStimuli]int
}

// layout is what one participant's blocks have in common.
type layout struct {
	*Task
	variation variation
	draw      experiment.Draw
}

// rewards returns the block's condition. The practice has the rewards of a real block, the same for everyone.
func (b *block) rewards() Condition {
	c := b.condition(b.conditionName)
	if b.stage == experiment.Practice {
		c.Name, c.Text = "", ""
	}
	return c
}

func (b *block) stop() Stopping {
	if b.stage == experiment.Practice {
		return Stopping{MinShowings: b.Practice, MaxShowings: b.Practice}
	}
	return b.Stopping
}

// typicalTrials returns the length of the block for most people. With certain rewards they stop about a third of the
// way from the fewest showings to the most. Simulated learners go two points further for each point of reward probability less.
func (b *block) typicalTrials(size int) int {
	thirds := min(3, 1+6*(1-b.rewards().RewardProbability))
	return size*b.stop().MinShowings + int(float64(size*(b.stop().MaxShowings-b.stop().MinShowings))*thirds)/3
}

func (b *block) part() experiment.Part {
	name, trials := "Pictures: practice", b.typicalTrials(b.size)
	if b.stage != experiment.Practice {
		name = unique.Make("Pictures: block " + strconv.Itoa(b.number)).Value()
	}
	return experiment.Part{
		Name: name, Trials: trials, MostTrials: b.size * b.stop().MaxShowings, Next: b.next,
		Seconds: float64(trials)*(float64(b.FixationMS+b.FeedbackMS)/1000+answerSeconds) + experiment.ReadSeconds,
	}
}

// next is the block's [experiment.Part.Next]. After the first round, each shows every picture once more.
func (b *block) next(round int, played []experiment.Step) experiment.Round {
	stop := b.stop()
	showings := stop.MinShowings + round
	next := experiment.Round{Again: showings < stop.MaxShowings}
	switch {
	case round == 0:
		b.playing = b.begin()
		next.Steps = b.appendSteps(experiment.Show(b.introduction()), 0, b.size*showings)
	case stop.learned(played, showings-1):
		next.Again = false
	default:
		next.Steps = b.appendSteps(nil, b.size*(showings-1), b.size)
	}
	if !next.Again {
		b.playing = nil
	}
	return next
}

// introduction returns the page that shows the whole set, and says what is at stake.
func (b *block) introduction() *experiment.Screen {
	key := "setsize.block"
	if b.stage == experiment.Practice {
		key = "setsize.practice"
	}
	page := b.draw.Texts.Page(key, "block", b.number, "blocks", len(b.Blocks))
	if b.variation.inPoints() {
		page.Text += "\n\n" + b.draw.Texts.Get("setsize."+b.rewards().Outcomes+".text")
	}
	if b.rewards().Text != "" {
		page.Text += "\n\n" + b.rewards().Text
	}
	page.Gallery = b.pictures
	return page
}

// begin draws every trial that the block can have. One draw decides whether a trial misleads, whichever key
// is pressed. With a draw for each key, all could win at once, and a miss, which gets the worst of them, would then win too.
func (b *block) begin() *playing {
	stop, probability, luck := b.stop(), b.rewards().RewardProbability, b.draw.Rand(-b.stream)
	p := &playing{order: make([]uint8, b.size*stop.MaxShowings)}
	for i, item := range order(b.draw.Rand(2*b.stream+1), b.size, stop.MinShowings, stop.MaxShowings) {
		screen, how := item, truthful
		if luck.Float64() >= probability {
			screen, how = item+MaxStimuli, misleading
		}
		if p.order[i] = uint8(screen); p.screens[screen] == nil {
			p.screens[screen] = b.screen(item, how)
		}
	}
	return p
}

// appendSteps appends the steps of n trials that follow the first ones played.
func (b *block) appendSteps(steps []experiment.Step, played, n int) []experiment.Step {
	p, steps := b.playing, slices.Grow(steps, n)
	for i, screen := range p.order[played:][:n] {
		p.shown[screen%MaxStimuli]++
		steps = append(steps, experiment.NewStep(p.screens[screen], b.number, played+i+1, p.shown[screen%MaxStimuli]))
	}
	return steps
}
