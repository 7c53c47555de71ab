package custom

import (
	"maps"
	"slices"
	"strconv"

	"github.com/exp-runner/exp/experiment"
	"github.com/exp-runner/exp/experiment/media"
)

// usualKeys returns the keys for a number of options: those under the resting fingers, or else the digits.
func usualKeys(options int) []string {
	if options <= 4 {
		return [][]string{nil, {"Space"}, {"KeyF", "KeyJ"}, {"KeyJ", "KeyK", "KeyL"}, {"KeyD", "KeyF", "KeyJ", "KeyK"}}[options]
	}
	keys := make([]string, options)
	for i := range keys {
		keys[i] = "Digit" + strconv.Itoa(i+1)
	}
	return keys
}

// screens makes the screens of a task's trials, and keeps those that are the same for all participants.
type screens struct {
	sheet *Sheet
	// template has what every trial takes from the settings.
	template  trialSettings
	keys      []string
	fileNames map[string]string
	uploads   experiment.Uploads
	shared    experiment.SharedScreens[layout]
}

type trialSettings struct {
	prompt                                         string
	fixationMS, deadlineMS, feedbackMS, pauseAfter int
	showPoints                                     bool
}

// layout is a row's screen number with one arrangement of its options.
type layout struct{ screen, arrangement int }

// screensFor returns the task's screens. They are made anew only if the study has changed, which a stored version never does.
func (t *Task) screensFor(fileNames map[string]string) *screens {
	sheet, template := t.Sheet(), trialSettings{t.Prompt, t.FixationMS, t.DeadlineMS, t.FeedbackMS, t.PauseAfter, t.ShowPoints}
	s := t.screens.Load()
	if s == nil || s.sheet != sheet || s.template != template || !slices.Equal(s.keys, t.Keys) || !maps.Equal(s.fileNames, fileNames) {
		s = &screens{sheet: sheet, template: template, keys: slices.Clone(t.Keys), fileNames: maps.Clone(fileNames), uploads: experiment.UploadsOf(fileNames)}
		t.screens.Store(s)
	}
	return s
}

// viewer gives one participant their screens.
type viewer struct {
	*screens
	// pictures holds the built-in picture of each bare label, and own the screens that have any.
	pictures map[string]string
	own      map[layout]*experiment.Screen
}

// viewer draws a participant's pictures. Options come from one category and stimuli from another, as far as they go.
func (s *screens) viewer(draw experiment.Draw) *viewer {
	r := draw.Rand(0)
	var pictures []string
	// As far as there are others, a bare label gets no picture that the sheet names for something else.
	spare := builtInPictures - len(s.sheet.bare[asOption]) - len(s.sheet.bare[asStimulus])
	for _, category := range r.Perm(categories) {
		for _, item := range r.Perm(categorySize) {
			if picture := media.Object(category, item); s.sheet.named[picture] && spare > 0 {
				spare--
			} else {
				pictures = append(pictures, picture)
			}
		}
	}
	v := &viewer{screens: s, pictures: map[string]string{}, own: map[layout]*experiment.Screen{}}
	for _, labels := range s.sheet.bare {
		pictures = experiment.UnseenFiles(draw, pictures, len(labels))
		for i, label := range labels {
			v.pictures[label] = pictures[i]
		}
		pictures = pictures[len(labels):]
		slices.Reverse(pictures)
	}
	return v
}

// arrangements returns in how many ways a row's options can take their places. They are the rotations of the
// row's order and of its reverse, which put each option in each place equally often, and are few enough to share.
func arrangements(row *Row) int {
	if n := row.pressed(); n > 2 {
		return 2 * n
	}
	return row.pressed()
}

// screen returns a row's screen with its options in one of their arrangements, of which 0 is the sheet's.
func (v *viewer) screen(row *Row, arrangement int) *experiment.Screen {
	key := layout{row.screen, arrangement}
	screen, build := v.own[key], func() *experiment.Screen { return v.build(row, arrangement) }
	switch {
	case screen != nil:
	case row.Stimulus.bare() || slices.ContainsFunc(row.Options, Look.bare):
		screen = build()
	default:
		screen = v.shared.Get(key, build)
	}
	if !screen.Shared {
		v.own[key] = screen
	}
	return screen
}

func (v *viewer) picture(look Look) string {
	if look.bare() {
		return v.pictures[look.Label]
	}
	return v.file(look.Picture)
}

func (v *viewer) file(name string) string {
	if name == "" {
		return ""
	}
	return v.uploads.Stimulus(name)
}

func (v *viewer) build(row *Row, arrangement int) *experiment.Screen {
	t := v.template
	screen := &experiment.Screen{
		Kind: experiment.Choice, Flexible: true, Text: t.prompt, Picture: v.picture(row.Stimulus), Caption: row.Stimulus.Text,
		FixationMS: t.fixationMS, DeadlineMS: t.deadlineMS, Points: row.Points, ShowsTotal: t.showPoints && !row.midway,
		Trial: &experiment.Trial{Task: Name, Stage: row.Stage, Condition: row.Condition, Stimulus: row.Stimulus.Label, CorrectChoice: row.Correct},
	}
	if row.Stimulus.Sound != "" {
		screen.Sounds = []string{v.file(row.Stimulus.Sound)}
	}
	if row.Feedback {
		// What a check pays does not count, so it must not be added to the points so far.
		screen.FeedbackMS, screen.ShowsTotal = t.feedbackMS, screen.ShowsTotal && row.Stage != experiment.Check
	}
	looks := slices.DeleteFunc(slices.Clone(row.Options), Look.withheld)
	keys := v.keys
	if len(keys) < len(looks) {
		keys = usualKeys(len(looks))
	}
	if arrangement >= len(looks) {
		slices.Reverse(looks)
	}
	for place := range looks {
		look := looks[(place+arrangement)%len(looks)]
		screen.Options = append(screen.Options, experiment.Option{Key: keys[place], Picture: v.picture(look), Label: look.Text, Action: look.Label})
	}
	if len(looks) < len(row.Options) {
		screen.Options, screen.PauseAfter = append(screen.Options, experiment.Option{Action: None, Withheld: true}), t.pauseAfter
	}
	return screen
}

// Step returns one row of a sheet without problems as a participant would get it, for a preview.
func (t *Task) Step(row int, draw experiment.Draw) experiment.Step {
	r := &t.Sheet().Rows[row]
	screen := t.screensFor(draw.FileNames).viewer(draw).screen(r, 0)
	return experiment.NewStep(screen, 1, 1, 1).On(&r.Terms, draw.Rand(1))
}
