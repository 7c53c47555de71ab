package session

import (
	"context"
	"strings"
	"time"

	"github.com/exp-runner/exp/experiment"
	"github.com/exp-runner/exp/web/markdown"
	"github.com/exp-runner/exp/web/wire"
)

// state returns what the player lacks.
func (h *Hub) state(ctx context.Context, s *session, request *wire.Sync) (state *wire.State, err error) {
	steps, first := s.run.Steps(), s.run.First()
	state = &wire.State{Next: s.run.Next(), From: min(max(s.run.Next(), request.Have), first+len(steps))}
	if request.Claim {
		state.Settings = settings(s.study, s.active.Participant)
		if err := h.noteSessions(ctx, s.active.Participant, state.Settings); err != nil {
			return nil, err
		}
	}
	if !s.active.Status.Playing() {
		state.End, err = h.end(ctx, s.study, s.active.Participant, s.run)
		return state, err
	}
	state.Total = s.run.Total()
	robot := s.active.Source == experiment.Robot
	if request.Have == 0 && !robot {
		state.From = first + firstOfPages(steps, state.From-first)
	}
	state.Steps, state.Screens = handOver(h.ration(steps[state.From-first:], state.From-state.Next), robot)
	return state, nil
}

// When hundreds pass a quiz in one second, sending each their whole plan would delay everyone's answers. Beyond
// stepsPerSecond, a player is only kept a block or lead steps ahead, and the rest follows with a later reply.
const (
	stepsPerSecond, stepBurst = 100_000, 50_000
	lead                      = 32
)

// ration returns those of the steps that a player lacks which it gets now, given how many unanswered ones it holds.
func (h *Hub) ration(lacking []experiment.Step, held int) []experiment.Step {
	switch {
	case len(lacking) <= 3*lead || h.handOvers.AllowN(time.Now(), min(len(lacking), stepBurst)):
		return lacking
	case held >= lead/2:
		return nil
	}
	// A block is never cut, since the player loads its stimuli beforehand and then plays it without the network.
	end := lead - held
	for end < len(lacking) && lacking[end-1].Trial != nil && lacking[end].Trial != nil {
		end++
	}
	return lacking[:end]
}

func settings(study *experiment.Study, p *experiment.Participant) *wire.Settings {
	return &wire.Settings{
		Texts: PlayerTexts(study), Reference: p.Reference(), Language: study.Language, Direction: study.Direction, Keyboard: study.Input == "keyboard",
	}
}

// firstOfPages returns the start of the unbroken run of pages that step i belongs to, or i if that is no page.
// A player that was reloaded amid instructions needs the earlier pages again, for its Back button.
func firstOfPages(steps []experiment.Step, i int) int {
	for i > 0 && i < len(steps) && steps[i].Kind == experiment.Page && steps[i-1].Kind == experiment.Page {
		i--
	}
	return i
}

// handOver puts steps in their wire form. Many people can pass a quiz at once and
// each gets hundreds of steps, so the slices are allocated at their final size.
func handOver(steps []experiment.Step, robot bool) ([][]int, []wire.Screen) {
	if len(steps) == 0 {
		return nil, nil
	}
	width := 2
	if robot {
		width = 4
	}
	rows, numbers := make([][]int, len(steps)), make([]int, width*len(steps))
	table := screenTable{robot: robot, byShowing: make(map[showing]int, min(len(steps)/4, 128)), byLook: map[look]int{}}
	for i, step := range steps {
		rows[i] = numbers[i*width:][:width]
		copy(rows[i], []int{table.index(step), int(step.Progress), int(step.Block), int(step.Number)})
	}
	screens := make([]wire.Screen, len(table.steps))
	for i, s := range table.steps {
		screens[i] = screen(s, robot)
	}
	for i := 0; robot && i < len(steps); i++ {
		if meaning := screens[rows[i][0]].Meaning; steps[i].Trial != nil {
			// The block is numbered as in the log, since a trial's details can name another.
			t := steps[i].Row(experiment.Missed)
			meaning.Part, meaning.Arm, rows[i][2] = t.Part, t.Arm, t.Block
		}
	}
	return rows, screens
}

func screen(s experiment.Step, robot bool) wire.Screen {
	out := wire.Screen{
		ID: s.Fingerprint(), Kind: s.Kind, Title: s.Title, Button: s.Button, Gallery: s.Gallery, Picture: s.Picture, Sounds: s.Sounds,
		Gap: s.GapMS, Respond: s.RespondMS, Fixation: s.FixationMS, Deadline: s.DeadlineMS, Feedback: s.FeedbackMS,
	}
	if s.Trial == nil {
		out.HTML = markdown.Page(s.Text)
	} else {
		out.Prompt = s.Text
	}
	out.Options = make([]wire.Option, len(s.Pressed()))
	for i, o := range s.Pressed() {
		out.Options[i] = wire.Option{Key: o.Key, Picture: o.Picture, Label: o.Label}
	}
	if s.Kind == experiment.Questions {
		out.Module = "questions"
	}
	for _, q := range s.Questions {
		asked := wire.Question{Name: q.Name, Text: q.Text, Type: q.Type, Options: q.Options, OnScale: q.OnScale, Required: q.Required}
		if q.Type == experiment.SliderQuestion {
			asked.Min, asked.Max, asked.Step = q.Min, q.Max, q.Step
		}
		out.Questions = append(out.Questions, asked)
	}
	addFlexible(&out, s)
	if answer, ok := s.Answer(); ok {
		out.Answer = &answer
	}
	if t := s.Trial; robot && t != nil {
		out.Meaning = &wire.Meaning{
			Task: t.Task, Condition: t.Condition, Stage: t.Stage, Stimulus: t.Stimulus, Details: s.Row(experiment.Missed).Details,
			Correct: t.CorrectChoice, Actions: s.Actions(), Payoffs: s.Payoffs(),
		}
	} else if robot && len(s.Questions) > 0 {
		out.Meaning = &wire.Meaning{Answers: experiment.SampleAnswers(s.Questions)}
	}
	return out
}

// PlayerTexts returns the texts that the player shows of its own accord.
func PlayerTexts(study *experiment.Study) map[string]string {
	texts := map[string]string{}
	for _, text := range experiment.SharedTexts() {
		if name, ok := strings.CutPrefix(text.Key, "player."); ok {
			texts[name] = study.Texts.Get(text.Key)
		}
	}
	return texts
}
