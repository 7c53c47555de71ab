package axb

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/exp-runner/exp/experiment"
	"github.com/exp-runner/exp/experiment/media"
)

var (
	// practicePairs are far apart in one cue, so they hint at neither correlation.
	practicePairs = Set{
		{SingleCue, Sound{1, Middle}, Sound{Steps, Middle}},
		{SingleCue, Sound{Middle, 1}, Sound{Middle, Steps}},
	}
	exposureBlock = Block{Set: "high"}
)

const (
	// practiceFeedbackMS is our own choice.
	practiceFeedbackMS = 800
	// answerSeconds is an assumed response time, used only to estimate a study's duration.
	answerSeconds = 0.9
)

// planner draws one participant's parts.
type planner struct {
	*Task
	experiment.Draw
	sign string
	// checkBlocks counts the attempts at headphone checks handed out so far.
	checkBlocks int
}

// Parts implements [experiment.Task].
func (t *Task) Parts(draw experiment.Draw) []experiment.Part {
	p := &planner{Task: t, Draw: draw, sign: t.signs()[draw.Cell]}
	var parts []experiment.Part
	if t.AskHearing {
		no := p.Texts.Get("axb.hearing.no")
		parts = append(parts, experiment.Ask("Sounds: hearing", p.Texts.Study, []experiment.Question{{
			// The dot keeps this answer from overwriting that to a study's own question.
			Name: "axb.normal_hearing", Text: p.Texts.Get("axb.hearing"), Type: experiment.ChoiceQuestion, Required: true,
			Options: []string{p.Texts.Get("axb.hearing.yes"), no}, ScreenOut: []string{no},
		}}))
	}
	volume := p.Texts.Page("axb.volume")
	volume.Sounds = []string{media.Volume}
	parts = append(parts, experiment.Pages("Sounds: volume", volume))
	for i, check := range t.Headphones.checks() {
		parts = append(parts, p.headphones(check, p.Rand(i)))
	}
	// Exposure comes last before the test, so that nothing is heard between them.
	parts = append(parts, p.practice())
	if t.Exposure > 0 {
		parts = append(parts, p.exposure())
	}
	for i, block := range t.Blocks {
		parts = append(parts, p.test(i, block))
	}
	return parts
}

func (p *planner) headphones(check string, r *rand.Rand) experiment.Part {
	const lastInterval = 2 * (media.CheckIntervalMS + media.CheckGapMS)
	variants := r.Perm(media.CheckVariants)
	options := []experiment.Option{
		{Key: "Digit1", Label: p.Texts.Get("axb.first"), Action: First},
		{Key: "Digit2", Label: p.Texts.Get("axb.second"), Action: middle},
		{Key: "Digit3", Label: p.Texts.Get("axb.third"), Action: Last},
	}
	attempt := func(try int) []experiment.Step {
		page := p.Texts.Page("axb." + check)
		if try > 0 {
			page = p.Texts.Page("axb.headphones_again")
		}
		page.Options = options
		steps := experiment.Show(page)
		p.checkBlocks++
		for i, variant := range variants[try*checkTrials:][:checkTrials] {
			target, _ := media.CheckLayout(check, variant)
			steps = append(steps, experiment.NewStep(&experiment.Screen{
				Kind: experiment.Choice, Text: p.Texts.Get("axb." + check + ".prompt"), Options: options,
				Sounds: []string{media.Check(check, variant)}, RespondMS: lastInterval, SoundsMS: lastInterval, FixationMS: p.FixationMS,
				Trial: &experiment.Trial{
					Task: Name, Stage: experiment.Check, CorrectChoice: options[target].Action,
					Details: experiment.Details{experiment.TextDetail("headphone_check", check)},
				},
			}, p.checkBlocks, i+1, 1))
		}
		return steps
	}
	passed := func(trials []experiment.Step) bool { return experiment.CountCorrect(trials) >= checkPassMark[check] }
	return experiment.Part{
		Name: "Sounds: headphone check (" + checkTitle[check] + ")", Trials: checkTrials, MostTrials: checkTrials * p.Headphones.Attempts,
		Seconds: experiment.ReadSeconds + checkTrials*(float64(p.FixationMS+lastInterval+media.CheckIntervalMS)/1000+answerSeconds),
		Next:    experiment.Attempts(p.Headphones.Attempts, "Failed the headphone check", attempt, passed),
	}
}

// soundMS is the least that a sound lasts in any browser. Browsers decode uploads to different lengths, so those count as 0.
func (p *planner) soundMS() int {
	if len(p.Sounds) > 0 {
		return 0
	}
	return media.ToneMS
}

func (p *planner) options() []experiment.Option {
	return []experiment.Option{
		{Key: p.Keys[0], Label: p.Texts.Get("axb.first"), Action: First},
		{Key: p.Keys[1], Label: p.Texts.Get("axb.last"), Action: Last},
	}
}

// triads returns a pair's four orders: AAB, ABB, BAA and BBA.
func (p *planner) triads(pair Pair, stage experiment.Stage, correlation string, options []experiment.Option) []*experiment.Screen {
	a, b := pair.A, pair.B
	var screens []*experiment.Screen
	l := p.look(stage, correlation, "axb.prompt", a, b)
	l.condition, l.keys, l.labels = pair.Condition, [2]string{options[0].Key, options[1].Key}, [2]string{options[0].Label, options[1].Label}
	for order, sounds := range [][]Sound{{a, a, b}, {a, b, b}, {b, a, a}, {b, b, a}} {
		l.order = order
		screens = append(screens, p.screens.Get(l, func() *experiment.Screen {
			screen := &experiment.Screen{
				Kind: experiment.Choice, Text: l.prompt, Options: options,
				Sounds: []string{p.file(sounds[0]), p.file(sounds[1]), p.file(sounds[2])},
				GapMS:  p.GapMS, SoundsMS: 2 * (p.soundMS() + p.GapMS), FixationMS: p.FixationMS, DeadlineMS: p.DeadlineMS,
				Trial: &experiment.Trial{
					Task: Name, Condition: pair.Condition, Stage: stage, Details: DetailsOf(correlation, sounds...), CorrectChoice: oddOne(sounds),
				},
			}
			if stage == experiment.Practice {
				screen.DeadlineMS, screen.FeedbackMS, screen.Options = 0, practiceFeedbackMS, experiment.Rewarding(options, oddOne(sounds))
			}
			return screen
		}))
	}
	return screens
}

func oddOne(triad []Sound) string {
	if triad[0] == triad[1] {
		return Last
	}
	return First
}

// part returns a part with one page, then the trials that deal returns, each
// with how often its pair or sound has been played.
func (p *planner) part(name string, trials int, secondsEach float64, page func() *experiment.Screen, deal func() []experiment.Step) experiment.Part {
	return experiment.Part{
		Name: name, Trials: trials, Seconds: experiment.ReadSeconds + float64(trials)*secondsEach,
		Next: experiment.Once(func() []experiment.Step { return append(experiment.Show(page()), deal()...) }),
	}
}

// meanMS returns how long the sounds of these pairs last on average.
func (p *planner) meanMS(pairs Set) float64 {
	if len(p.Sounds) == 0 {
		return media.ToneMS
	}
	sounds, total := pairs.Sounds(), 0.0
	for _, sound := range sounds {
		total += cmp.Or(1000*p.SoundSeconds[p.file(sound)], media.ToneMS)
	}
	return total / float64(len(sounds))
}

// triadSeconds estimates a trial with these pairs. The time to answer includes a built-in third sound.
// Listeners are expected to hear a longer one out, so that the hourly pay is not overstated.
func (p *planner) triadSeconds(pairs Set) float64 {
	sound := p.meanMS(pairs)
	return (float64(p.FixationMS+2*p.GapMS)+2*sound+max(0, sound-media.ToneMS))/1000 + answerSeconds
}

func (p *planner) practice() experiment.Part {
	page := func() *experiment.Screen {
		page := p.Texts.Page("axb.instructions")
		page.Options = p.options()
		return page
	}
	each := p.triadSeconds(practicePairs) + practiceFeedbackMS/1000.0
	return p.part("Sounds: instructions and practice", p.Practice, each, page, func() []experiment.Step {
		if p.Practice == 0 {
			return nil
		}
		return p.deal(p.Rand(2), 1, practicePairs, experiment.Practice, None, (p.Practice+7)/8, 4)[:p.Practice]
	})
}

// deal returns shuffled repetitions of the pairs, each in some of its orders.
func (p *planner) deal(r *rand.Rand, block int, pairs Set, stage experiment.Stage, correlation string, repetitions, orders int) []experiment.Step {
	type card struct{ pair, order int }
	options := p.options()
	screens := make([][]*experiment.Screen, len(pairs))
	for i, pair := range pairs {
		screens[i] = p.triads(pair, stage, correlation, options)
	}
	var steps []experiment.Step
	played := make([]int, len(pairs))
	for range repetitions {
		var cards []card
		for pair := range pairs {
			for _, order := range r.Perm(4)[:orders] {
				cards = append(cards, card{pair, order})
			}
		}
		for _, c := range experiment.Shuffle(r, cards) {
			played[c.pair]++
			steps = append(steps, experiment.NewStep(screens[c.pair][c.order], block, len(steps)+1, played[c.pair]))
		}
	}
	return steps
}

func (p *planner) exposure() experiment.Part {
	pairs, correlation := exposureBlock.pairs(p.sign)
	sounds := pairs.Sounds()
	trials, each := len(sounds)*p.Exposure, (p.meanMS(pairs)+float64(p.GapMS))/1000
	page := func() *experiment.Screen {
		return p.Texts.Page("axb.exposure", "minutes", max(0.1, float64(trials)*each/60))
	}
	return p.part("Sounds: exposure", trials, each, page, func() []experiment.Step {
		var screens []*experiment.Screen
		for _, sound := range sounds {
			l := p.look(experiment.Exposure, correlation, "axb.exposure.prompt", sound, sound)
			screens = append(screens, p.screens.Get(l, func() *experiment.Screen {
				return &experiment.Screen{
					Kind: experiment.Listen, Text: l.prompt, Sounds: []string{p.file(sound)},
					GapMS: p.GapMS, SoundsMS: p.soundMS() + p.GapMS,
					Trial: &experiment.Trial{Task: Name, Stage: experiment.Exposure, Details: DetailsOf(correlation, sound)},
				}
			}))
		}
		r := p.Rand(3)
		var steps []experiment.Step
		for pass := range p.Exposure {
			for _, screen := range experiment.Shuffle(r, slices.Clone(screens)) {
				steps = append(steps, experiment.NewStep(screen, 1, len(steps)+1, pass+1))
			}
		}
		return steps
	})
}

func (p *planner) test(index int, block Block) experiment.Part {
	pairs, correlation := block.pairs(p.sign)
	page := func() *experiment.Screen {
		key := "axb.block"
		if index > 0 {
			key = "axb.rest"
		}
		page := p.Texts.Page(key, "block", index+1, "blocks", len(p.Blocks))
		page.Options = p.options()
		return page
	}
	// The exposure, where there is one, is the first main block.
	number := min(p.Exposure, 1) + index + 1
	trials := len(pairs) * block.Orders * block.Repetitions
	return p.part(fmt.Sprintf("Sounds: test block %d", index+1), trials, p.triadSeconds(pairs), page, func() []experiment.Step {
		return p.deal(p.Rand(4+index), number, pairs, experiment.Test, correlation, block.Repetitions, block.Orders)
	})
}
