package setsize

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/exp-runner/exp/experiment"
)

// Task is the task's settings.
type Task struct {
	experiment.Placement
	Blocks []Block `yaml:"blocks" label:"Main blocks" min:"1" max:"40" help:"Each block has new pictures from one category."`
	Order  string  `yaml:"order" label:"Block order" options:"shuffled,fixed" help:"Shuffled draws an order for each participant."`

	FixationMS int      `yaml:"fixation_ms" label:"Fixation, ms" min:"0" max:"10000" help:"The cross before each trial."`
	DeadlineMS int      `yaml:"deadline_ms" label:"Deadline, ms" min:"0" max:"600000" help:"The time to answer. 0 means no deadline."`
	FeedbackMS int      `yaml:"feedback_ms" label:"Feedback, ms" min:"10" max:"10000" help:"How long feedback shows."`
	Keys       []string `yaml:"keys" label:"Keys" min:"2" max:"4" widget:"key" help:"Two to four physical keys, from left to right."`

	RewardProbability float64     `yaml:"reward_probability,omitempty" label:"Reward probability" min:"0.01" max:"1" help:"How often the right key gives the better outcome."`
	Outcomes          string      `yaml:"outcomes,omitempty" label:"Outcomes" options:"gain,loss,mixed" help:"Gain is +1 or 0 points, loss is 0 or −1, and mixed is +1 or −1."`
	WrongKeysPay      bool        `yaml:"wrong_keys_pay,omitempty" label:"Wrong keys can pay" help:"They give the better outcome as often as the right key does not."`
	Conditions        []Condition `yaml:"conditions,omitempty" label:"Conditions" max:"8" help:"Rewards or an instruction for the blocks of each condition."`

	Stopping  Stopping   `yaml:"stopping" label:"Block length"`
	Practice  int        `yaml:"practice" label:"Practice showings" min:"0" max:"30" help:"Showings of each of two pictures in the practice block. 0 skips it."`
	Test      int        `yaml:"test,omitempty" label:"Closing test showings" min:"0" max:"10" help:"Of every picture at the end, without feedback. 0 skips it."`
	Screening Screening  `yaml:"screening" label:"Screening"`
	Pictures  []Category `yaml:"pictures,omitempty" label:"Your own pictures" max:"60" help:"Replaces the built-in categories. One per block, practice included."`

	// The screens of trials are made once, for all who play this version.
	screens experiment.SharedScreens[look]
}

// Block is one main block.
type Block struct {
	Size      int      `yaml:"size" label:"Set size" min:"1" max:"8" help:"The number of pictures."`
	Condition string   `yaml:"condition,omitempty" label:"Condition" max:"40" help:"A label that tells blocks apart."`
	Splits    []string `yaml:"splits,omitempty" label:"Pictures per key" max:"10" help:"Ways to share the pictures among the keys, such as 2-1-0; blocks of one size take turns. Empty uses the standard ones."`
}

// SetDefaults gives a new block its default settings.
func (b *Block) SetDefaults() { b.Size = 3 }

// Stopping says when a block ends.
type Stopping struct {
	MinShowings int `yaml:"min_showings" label:"Fewest showings" min:"1" max:"30" help:"Each picture appears at least this often."`
	MaxShowings int `yaml:"max_showings" label:"Most showings" min:"1" max:"30" help:"Each picture appears at most this often."`
	Correct     int `yaml:"correct" label:"Correct answers needed" min:"1" max:"30" help:"A block ends once every picture is right this many times in the window."`
	Window      int `yaml:"window" label:"Window" min:"1" max:"30" help:"How many of a picture's latest showings count."`
}

// Screening decides whose data are analysed. It does not affect pay.
type Screening struct {
	Alpha         float64 `yaml:"alpha" label:"Significance level" min:"0" max:"1" help:"For a one-sided binomial test of accuracy against chance. 1 keeps all."`
	MissedPercent int     `yaml:"missed_percent" label:"Most missed, %" min:"0" max:"100" help:"The share of trials that may pass the deadline."`
}

// Category is the pictures of one block.
type Category struct {
	Files []string `yaml:"files" label:"Pictures" min:"1" max:"50" widget:"picture" help:"At least as many as the largest set."`
}

// New returns the settings of Collins et al. (2014).
func New() *Task {
	t := &Task{
		Order: "shuffled", FixationMS: 750, DeadlineMS: 3500, FeedbackMS: 750, Keys: []string{"KeyJ", "KeyK", "KeyL"},
		RewardProbability: 1, Outcomes: Gain.Name, WrongKeysPay: true,
		Stopping:  Stopping{MinShowings: 9, MaxShowings: 15, Correct: 4, Window: 5},
		Practice:  5,
		Screening: Screening{Alpha: 0.05, MissedPercent: experiment.DefaultMissedPercent},
	}
	for _, size := range []int{2, 2, 2, 2, 3, 3, 4, 4, 5, 5, 5, 6, 6} {
		t.Blocks = append(t.Blocks, Block{Size: size})
	}
	return t
}

// Kind implements [experiment.Task].
func (*Task) Kind() *experiment.Kind { return Kind }

// Problems implements [experiment.Checker].
func (t *Task) Problems() []experiment.Problem {
	p, keys := t.conditionProblems(), len(t.Keys)
	p.Keys("keys", t.Keys)
	for i, block := range t.Blocks {
		for _, split := range block.Splits {
			if keys >= MinKeys && keys <= MaxKeys && len(actionsOf(split, keys)) != block.Size {
				p.Add(fmt.Sprintf("blocks[%d].splits", i), "%q must be %d counts, one for each key, that add up to %d, such as %s", split, keys, block.Size,
					standardSplits[keys][block.Size][0])
			}
		}
	}
	stop := t.Stopping
	if stop.MaxShowings < stop.MinShowings {
		p.Add("stopping.max_showings", "this cannot be less than the fewest showings, %d", stop.MinShowings)
	}
	if stop.Correct > stop.Window {
		p.Add("stopping.correct", "nobody can have %d correct within a window of %d", stop.Correct, stop.Window)
	}
	if stop.Window > stop.MinShowings && stop.MaxShowings > stop.MinShowings {
		p.Add("stopping.window", "this cannot be more than the fewest showings, %d", stop.MinShowings)
	}
	path := "blocks"
	if len(t.Pictures) > 0 {
		path = "pictures"
	}
	if need, have := len(t.Blocks)+min(t.Practice, 1), len(t.categories()); need > have {
		p.Add(path, "the blocks and the practice need %d categories of pictures, and the study has %d", need, have)
	}
	seen, largest := map[string]bool{}, max(t.largest(), 2*min(t.Practice, 1))
	for i, category := range t.Pictures {
		path := fmt.Sprintf("pictures[%d].files", i)
		if len(category.Files) < largest {
			p.Add(path, "a block of %d needs that many pictures, but this category has %d", largest, len(category.Files))
		}
		for j, file := range category.Files {
			if seen[file] {
				p.Add(fmt.Sprintf("%s[%d]", path, j), "this picture is listed twice")
			}
			seen[file] = true
		}
	}
	return p
}

// MostMissed implements [experiment.MissLimiter].
func (t *Task) MostMissed() int { return t.Screening.MissedPercent }

// Exclusions implements [experiment.Excluder]. The closing test does not count, since forgetting is what it measures.
func (t *Task) Exclusions(trials []experiment.Trial) []experiment.Verdict {
	main := slices.Concat(experiment.Blocks(trials, func(trial *experiment.Trial) bool { return trial.Stage == experiment.Train })...)
	if len(main) == 0 {
		return nil
	}
	correct := experiment.CorrectIn(main)
	p := distuv.Binomial{N: float64(len(main)), P: 1 / float64(len(t.Keys))}.Survival(float64(correct - 1))
	shown := fmt.Sprintf("p = %.4f", p)
	if p < 0.0001 {
		shown = "p < 0.0001"
	}
	detail := fmt.Sprintf("%d of %d correct (%s), %s; p may be at most %g", correct, len(main), experiment.Percent(correct, len(main)), shown, t.Screening.Alpha)
	return []experiment.Verdict{{Rule: "Accuracy above chance", Passed: p <= t.Screening.Alpha, Detail: detail}}
}
