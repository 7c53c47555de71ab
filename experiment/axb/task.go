package axb

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/exp-runner/exp/experiment"
	"github.com/exp-runner/exp/experiment/media"
)

// Task is the task's settings.
type Task struct {
	experiment.Placement
	Correlation string  `yaml:"correlation" label:"Correlation" options:"counterbalanced,positive,negative" help:"Its sign, between attack and spectral shape."`
	Exposure    int     `yaml:"exposure" label:"Exposure passes" min:"0" max:"100" help:"Shuffled passes over the high set's 24 sounds, heard without answering before the test. 0 skips it."`
	Blocks      []Block `yaml:"blocks" label:"Test blocks" min:"1" max:"12" help:"Triads without feedback."`

	FixationMS int      `yaml:"fixation_ms" label:"Pause before a triad, ms" min:"0" max:"10000" help:"The cross before each trial."`
	GapMS      int      `yaml:"gap_ms" label:"Gap between sounds, ms" min:"0" max:"5000" help:"The silence within a triad, and between exposure sounds."`
	DeadlineMS int      `yaml:"deadline_ms" label:"Deadline, ms" min:"0" max:"600000" help:"The time to answer, from the third sound's onset. 0 means none."`
	Keys       []string `yaml:"keys" label:"Keys" min:"2" max:"2" widget:"key" help:"The physical keys for the first and the last sound."`

	AskHearing    bool       `yaml:"ask_hearing" label:"Ask about hearing" help:"Screens out people who do not report normal hearing."`
	Headphones    Headphones `yaml:"headphones" label:"Headphone check"`
	Practice      int        `yaml:"practice" label:"Practice trials" min:"0" max:"40" help:"Easy triads with feedback, whose sounds differ in one cue only."`
	MissedPercent int        `yaml:"missed_percent" label:"Most missed, %" min:"0" max:"100" help:"People who miss more trials are left out of analyses. Low accuracy excludes nobody."`
	Sounds        []Upload   `yaml:"sounds,omitempty" label:"Your own sounds" max:"400" help:"Replaces the built-in ones. List one for every grid point played."`

	// The screens of trials are made once, for all who play this version.
	screens experiment.SharedScreens[look]
}

// Block is one test block.
type Block struct {
	Set         string `yaml:"set" label:"Set" options:"high,low,uncorrelated,norming" help:"high has 18 pairs, low 10, uncorrelated 20 and norming 30."`
	Repetitions int    `yaml:"repetitions" label:"Repetitions" min:"1" max:"20" help:"How often each pair is played in each of its orders."`
	Orders      int    `yaml:"orders" label:"Orders per pair" min:"1" max:"4" help:"How many of the orders AAB, ABB, BAA and BBA each repetition uses. Fewer than 4 suits a short demonstration."`
}

// SetDefaults gives a new block the settings of the paper's third experiment.
func (b *Block) SetDefaults() { *b = Block{Set: "low", Repetitions: 2, Orders: 4} }

// Headphones is the check that people wear them.
type Headphones struct {
	Test     string `yaml:"test" label:"Test" options:"huggins,antiphase,both,none" help:"Huggins pitch needs 6 of 6 correct, and antiphase 5 of 6."`
	Attempts int    `yaml:"attempts" label:"Attempts" min:"1" max:"6" help:"Someone who fails a test this many times is screened out."`
}

// Upload is one row of the table of an experimenter's own sounds.
type Upload struct {
	File string  `yaml:"file" label:"Sound" min:"1" widget:"sound" help:"An uploaded sound."`
	AD   float64 `yaml:"ad" label:"Attack/decay step" min:"1" max:"18" help:"1 to 18, or 9.5."`
	SS   float64 `yaml:"ss" label:"Spectral shape step" min:"1" max:"18" help:"1 to 18, or 9.5."`
}

// New returns the settings of the paper's first experiment.
func New() *Task {
	var block Block
	block.SetDefaults()
	return &Task{
		Correlation: "counterbalanced", Exposure: 25, Blocks: []Block{block},
		FixationMS: 750, GapMS: 250, Keys: []string{"KeyF", "KeyJ"},
		AskHearing: true, Headphones: Headphones{Test: media.Huggins, Attempts: 2}, Practice: 8, MissedPercent: experiment.DefaultMissedPercent,
	}
}

// Kind implements [experiment.Task].
func (*Task) Kind() *experiment.Kind { return Kind }

// pairs returns a block's pairs under a sign, and the correlation to log for them.
func (b Block) pairs(sign string) (Set, string) {
	switch b.Set {
	case "uncorrelated":
		return Uncorrelated(), None
	case "norming":
		return Norming(), None
	}
	set := Low()
	if b.Set == "high" {
		set = High()
	}
	if sign == Negative {
		set = set.Mirror()
	}
	return set, sign
}

// signs returns the correlations that are balanced across participants.
func (t *Task) signs() []string {
	correlated := t.Exposure > 0 || slices.ContainsFunc(t.Blocks, func(b Block) bool { return b.Set == "high" || b.Set == "low" })
	switch {
	case !correlated:
		return []string{None}
	case t.Correlation == "counterbalanced":
		return []string{Positive, Negative}
	}
	return []string{t.Correlation}
}

// Cells implements [experiment.Counterbalancer].
func (t *Task) Cells() []string {
	if len(t.signs()) == 1 {
		return []string{""}
	}
	return []string{"positive correlation", "negative correlation"}
}

// file returns the stimulus to play for a sound, or "" if the study's own table lacks it.
func (t *Task) file(s Sound) string {
	for _, upload := range t.Sounds {
		if upload.AD == s.AD && upload.SS == s.SS {
			return upload.File
		}
	}
	if len(t.Sounds) > 0 {
		return ""
	}
	return s.File()
}

func onGrid(step float64) bool {
	return step == Middle || step == math.Trunc(step) && step >= 1 && step <= Steps
}

// Problems implements [experiment.Checker].
func (t *Task) Problems() []experiment.Problem {
	var p experiment.Problems
	p.Keys("keys", t.Keys)
	listed := map[Sound]bool{}
	for i, upload := range t.Sounds {
		sound := Sound{upload.AD, upload.SS}
		if !onGrid(sound.AD) || !onGrid(sound.SS) {
			p.Add(fmt.Sprintf("sounds[%d].ad", i), "steps are whole numbers from 1 to %d, or %g", Steps, Middle)
		} else if listed[sound] {
			p.Add(fmt.Sprintf("sounds[%d].ad", i), "another row has the same steps")
		}
		listed[sound] = true
	}
	var played Set
	if t.Practice > 0 {
		played = append(played, practicePairs...)
	}
	for _, sign := range t.signs() {
		blocks := t.Blocks
		if t.Exposure > 0 {
			blocks = append([]Block{exposureBlock}, blocks...)
		}
		for _, block := range blocks {
			pairs, _ := block.pairs(sign)
			played = append(played, pairs...)
		}
	}
	if missing := slices.DeleteFunc(played.Sounds(), func(s Sound) bool { return t.file(s) != "" }); len(missing) > 0 {
		var points []string
		for _, s := range missing {
			points = append(points, fmt.Sprintf("(%g, %g)", s.AD, s.SS))
		}
		p.Add("sounds", "the study also plays these steps of attack and shape, which have no sound: %s", strings.Join(points, ", "))
	}
	return p
}

// checks lists the headphone checks to take.
func (h Headphones) checks() []string {
	switch h.Test {
	case "none":
		return nil
	case "both":
		return []string{media.Huggins, media.Antiphase}
	}
	return []string{h.Test}
}

// checkTrials is the length of one headphone check in Woods et al. (2017) and Milne et al. (2021).
const checkTrials = 6

var (
	checkPassMark = map[string]int{media.Huggins: 6, media.Antiphase: 5}
	checkTitle    = map[string]string{media.Huggins: "Huggins pitch", media.Antiphase: "antiphase"}
)

// MostMissed implements [experiment.MissLimiter].
func (t *Task) MostMissed() int { return t.MissedPercent }

// Exclusions implements [experiment.Excluder].
func (t *Task) Exclusions(trials []experiment.Trial) []experiment.Verdict {
	var verdicts []experiment.Verdict
	for _, check := range t.Headphones.checks() {
		attempts := experiment.Blocks(trials, func(trial *experiment.Trial) bool {
			return trial.Stage == experiment.Check && trial.Details.Get("headphone_check") == check
		})
		if n := len(attempts); n > 0 {
			correct := experiment.CorrectIn(attempts[n-1])
			verdicts = append(verdicts, experiment.Verdict{
				Rule: "Headphone check (" + checkTitle[check] + ")", Passed: correct >= checkPassMark[check],
				Detail: fmt.Sprintf("%d of %d correct; at least %d needed; attempt %d of %d", correct, len(attempts[n-1]), checkPassMark[check], n,
					t.Headphones.Attempts),
			})
		}
	}
	return verdicts
}
