package pilot

import (
	"context"
	secret "crypto/rand"
	"errors"
	"hash/crc32"
	"math"
	"math/rand/v2"
	"net/url"
	"slices"
	"time"

	"github.com/exp-runner/exp/experiment"
	"github.com/exp-runner/exp/models/simulate"
	"github.com/exp-runner/exp/web/wire"
)

const tab = "robot"

// robot is one simulated participant.
type robot struct {
	client client
	agent  *simulate.Agent
	rand   *rand.Rand

	steps []step // handed out, but not yet played
	next  int    // the number of steps[0]

	end            *wire.End
	trials         int
	ackMS, entryMS []float64
}

type step struct {
	screen        *screen
	block, number int32
}

// play answers until answering ends, and sends what it has answered until ctx does.
func (r *robot) play(ctx, answering context.Context, config *Config, server *url.URL, number int) (err error) {
	r.rand = simulate.Rand(config.Seed, uint64(number))
	choices, plan := r.rand.Uint64(), r.rand.Uint64()
	traits, query := plan, ""
	if number < len(config.Returners) {
		// With the same pilot's seed they would otherwise repeat their last session choice for choice.
		back := config.Returners[number]
		salt := uint64(crc32.ChecksumIEEE([]byte(config.Study)))
		traits, query, choices, plan = back.Traits, experiment.ReturnParameter+"="+back.Key, choices+salt, plan+salt
	}
	if r.agent, err = simulate.NewRobot(traits, choices, config.Models); err != nil {
		return err
	}
	r.client = client{url: config.URL, carrier: transport{config.Transport, server}}
	if config.Transport == nil {
		own := &connection{server: server}
		r.client.carrier = own
		defer own.hangUp()
	}
	token, arrived := secret.Text(), time.Now()
	state, err := r.client.call(ctx, wire.EnterPath, wire.Enter{
		Study: config.Study, Version: config.Version, Token: token, Tab: tab, RobotKey: config.RobotKey, RobotSeed: plan, Query: query,
	})
	if err != nil {
		return err
	}
	r.entryMS = []float64{msSince(arrived)}
	r.take(state)

	// Robots are out of step with each other, as people are.
	due := time.Now().Add(time.Duration(r.rand.Float64() * float64(config.Pace)))
	for r.end == nil && sleepUntil(answering, due) {
		if len(r.steps) == 0 {
			return errors.New("the server sent neither more steps nor an end")
		}
		// Answers that fell due during a slow request go together, like a browser's queue.
		var responses []experiment.Response
		var answered []time.Time
		trials := 0
		for more := true; more; more = config.Pace > 0 && len(r.steps) > 0 && time.Now().After(due) && len(responses) < wire.MaxResponses {
			if config.Pace == 0 {
				due = time.Now()
			}
			shown := r.steps[0].screen
			if err := shown.open(); err != nil {
				return err
			}
			if shown.Kind == experiment.Choice || shown.Kind == experiment.Listen {
				trials++
			}
			responses, answered = append(responses, r.answer(shown)), append(answered, due)
			due = due.Add(config.Pace)
		}
		waited := len(r.steps) == 0
		state, err := r.client.call(ctx, wire.SyncPath, wire.Sync{Token: token, Tab: tab, Have: r.next + len(r.steps), Responses: responses})
		if err != nil {
			return err
		}
		if state.Next != r.next {
			return errors.New("the server acknowledged other responses than were sent")
		}
		r.trials += trials
		for _, at := range answered {
			r.ackMS = append(r.ackMS, msSince(at))
		}
		r.take(state)
		if now := time.Now(); waited && due.Before(now) {
			due = now // steps that were not yet known were not yet due
		}
	}
	return r.agent.Err()
}

func (r *robot) take(state *reply) {
	r.end = state.End
	screens := make([]screen, len(state.Screens))
	for i, text := range state.Screens {
		screens[i].text = text
	}
	r.steps = slices.Grow(r.steps, len(state.Steps))
	for _, numbers := range state.Steps {
		r.steps = append(r.steps, step{screen: &screens[numbers[0]], block: numbers[2], number: numbers[3]})
	}
}

// answer plays the next step, which has this screen.
func (r *robot) answer(s *screen) experiment.Response {
	at := r.steps[0]
	response := experiment.Response{Seq: r.next, Screen: s.ID}
	r.steps, r.next = r.steps[1:], r.next+1
	m := s.Meaning
	if m == nil {
		return response
	}
	if m.Task == "" {
		response.Answers = m.Answers
		return response
	}
	trial := experiment.Trial{
		Task: m.Task, Part: m.Part, Arm: m.Arm, Block: int(at.block), Trial: int(at.number), Condition: m.Condition, Stage: m.Stage,
		Stimulus: m.Stimulus, Details: m.Details, CorrectChoice: m.Correct,
	}
	trial.Reward.Valid = s.Feedback > 0
	if choice := r.agent.Choose(&trial, m.Actions); choice != experiment.Missed {
		// Response times are log-normal around 0.8 s; no model speaks to them.
		rt := math.Round(250 + 550*math.Exp(0.4*r.rand.NormFloat64()))
		if deadline := float64(s.Deadline); deadline > 0 {
			// A deadline hurries them. Cutting the times off would pile them up on it.
			rt = math.Ceil(deadline * math.Tanh(rt/deadline))
		}
		// An action beyond the options that are shown is taken by not answering.
		if trial.Choice = m.Actions[choice]; choice < len(s.Options) {
			response.Choice, response.Input, response.RT = &choice, "key", &rt
			trial.RT = experiment.Some(rt)
		}
		if m.Payoffs != nil {
			trial.Reward.Value = m.Payoffs[choice]
		}
	}
	r.agent.Learn(&trial)
	return response
}
