package session

import (
	"crypto/rand"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/time/rate"

	"github.com/exp-runner/exp/experiment"
	"github.com/exp-runner/exp/experiment/ae"
	"github.com/exp-runner/exp/internal/builtin"
	"github.com/exp-runner/exp/internal/must"
	"github.com/exp-runner/exp/sqlite"
	"github.com/exp-runner/exp/web/wire"
)

// player holds the screens that it has been sent, and always takes the first option.
type player struct {
	hub     *Hub
	token   string
	screens []wire.Screen
}

// enter starts a study whose hundreds of steps are all certain from the start.
func enter(t *testing.T, handOvers *rate.Limiter) *player {
	db := must.Get(sqlite.Open(t.Context(), t.TempDir(), builtin.Kinds))
	t.Cleanup(func() { require.NoError(t, db.Close()) })
	task := ae.New()
	task.Practice.WarmUp, task.Practice.Quiz = 0, 0
	require.NoError(t, db.StoreFirstStudies(t.Context(), []experiment.Preset{{Study: experiment.NewStudy("long", "Long", task)}}))
	p := &player{hub: NewHub(db, func(Change) {}), token: rand.Text()}
	p.hub.handOvers = handOvers
	p.take(must.Get(p.hub.Enter(t.Context(), must.Get(db.Study(t.Context(), "long")), experiment.Preview, &wire.Enter{Version: 1, Token: p.token, Tab: "tab"})))
	return p
}

func (p *player) take(state *wire.State) {
	for _, step := range state.Steps {
		p.screens = append(p.screens, state.Screens[step[0]])
	}
}

func (p *player) answer(t *testing.T, seq, choice int) (*wire.State, error) {
	response := experiment.Response{Seq: seq, Screen: p.screens[seq].ID}
	if p.screens[seq].Kind == experiment.Choice {
		response.Choice, response.Input, response.RT = &choice, "key", new(500.0)
	}
	state, err := p.hub.Sync(t.Context(), &wire.Sync{Token: p.token, Tab: "tab", Have: len(p.screens), Responses: []experiment.Response{response}})
	if err == nil {
		p.take(state)
	}
	return state, err
}

func TestInABurstAPlayerIsKeptAheadAndGetsTheRestLater(t *testing.T) {
	p := enter(t, rate.NewLimiter(0, 0))
	plan := slices.Clone(p.hub.cache.sessions[p.token].run.Steps())
	require.Less(t, len(p.screens), len(plan)/2)
	for seq := range 60 {
		held := len(p.screens)
		require.GreaterOrEqual(t, held-seq, lead/2)
		require.False(t, plan[held-1].Trial != nil && plan[held].Trial != nil, "a block was cut at step %d", held)
		must.Get(p.answer(t, seq, 0))
	}
	p.hub.handOvers = rate.NewLimiter(rate.Inf, 0)
	must.Get(p.answer(t, 60, 0))
	steps := len(p.screens)
	var state *wire.State
	for seq := 61; seq < steps; seq++ {
		state = must.Get(p.answer(t, seq, 0))
	}
	require.Len(t, p.screens, steps)
	require.Equal(t, string(experiment.Completed), state.End.Status)
}

func TestARepeatOfAForgottenStepIsStillChecked(t *testing.T) {
	p := enter(t, rate.NewLimiter(rate.Inf, 0))
	played := len(p.screens) - 5
	for seq := range played {
		must.Get(p.answer(t, seq, 0))
	}
	require.Greater(t, p.hub.cache.sessions[p.token].run.First(), 10)
	_, err := p.answer(t, 10, 1)
	require.ErrorContains(t, err, "already has a different response")
	require.Equal(t, played, must.Get(p.answer(t, 10, 0)).Next)
	require.Equal(t, played+1, must.Get(p.answer(t, played, 0)).Next)
}

func TestARunThatWaitsToBeJudgedDoesNotHoldUpThoseWhoReturn(t *testing.T) {
	p := enter(t, rate.NewLimiter(rate.Inf, 0))
	last := len(p.screens) - 1
	for seq := range last {
		must.Get(p.answer(t, seq, 0))
	}
	p.hub.cache, p.hub.returning, p.hub.concluding = newCache(), make(gate), make(gate)
	finished := make(chan error)
	go func() {
		_, err := p.answer(t, last, 0)
		finished <- err
	}()
	// With no room in a gate, the test takes the other side of each pass and leave.
	<-p.hub.returning
	select {
	case p.hub.returning <- struct{}{}:
	case <-time.After(time.Minute):
		t.Fatal("the turn was kept")
	}
	p.hub.concluding <- <-p.hub.concluding
	require.NoError(t, <-finished)
}
