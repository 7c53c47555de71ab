package session

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/exp-runner/exp/experiment"
	"github.com/exp-runner/exp/sqlite"
	"github.com/exp-runner/exp/web/wire"
)

// ErrTooManyResponses refuses a request that carries more than [wire.MaxResponses].
var ErrTooManyResponses = experiment.Errorf(experiment.TooLarge, "one request can carry at most %d responses", wire.MaxResponses)

// Sync stores a player's responses and returns what comes next. It returns only
// once they are on disk. After an error, the same request can be sent again.
func (h *Hub) Sync(ctx context.Context, request *wire.Sync) (*wire.State, error) {
	if err := checkNames(request.Token, request.Tab); err != nil {
		return nil, err
	}
	if len(request.Responses) > wire.MaxResponses {
		return nil, ErrTooManyResponses
	}
	if w := request.Withdraw; w != "" && w != wire.KeepData && w != wire.DeleteData {
		return nil, experiment.Errorf(experiment.Invalid, "withdraw must be %q or %q", wire.KeepData, wire.DeleteData)
	}
	state, err := h.sync(ctx, request, false)
	if errors.Is(err, sqlite.ErrUnknownToken) {
		return h.syncFormer(ctx, request)
	}
	return state, err
}

func (h *Hub) sync(ctx context.Context, request *wire.Sync, entering bool) (*wire.State, error) {
	s := h.cache.lock(request.Token)
	defer h.cache.unlock(s)
	if s.run != nil && len(request.Responses) > 0 && request.Responses[0].Seq < s.run.First() {
		// Only the whole run can tell whether so old a response is a true repeat.
		s.run = nil
	}
	endTurn := func() {}
	if s.run == nil {
		turns := h.returning
		if entering {
			turns = h.entering
		}
		if err := turns.pass(ctx); err != nil {
			return nil, err
		}
		endTurn = sync.OnceFunc(turns.leave)
		defer endTurn()
	}
	s.heard = h.db.Now()
	var err error
	if request.Withdraw != wire.DeleteData {
		if err = h.advance(ctx, s, request, endTurn); errors.Is(err, sqlite.ErrOvertaken) {
			err = h.advance(ctx, s, request, endTurn)
		}
	}
	if err == nil && (request.Withdraw == wire.DeleteData || request.Withdraw == wire.KeepData && !request.More) {
		err = h.withdraw(ctx, s, request.Withdraw == wire.DeleteData)
	}
	if err != nil {
		return nil, err
	}
	if entering {
		h.changed(Change{Participant: *s.active.Participant, Study: s.study})
	}
	state, err := h.state(ctx, s, request)
	if err == nil && request.Leaving && state.End != nil && state.End.Credit {
		err = h.db.MarkSent(s.active.Participant)
	}
	return state, err
}

func (h *Hub) withdraw(ctx context.Context, s *session, erase bool) error {
	s.run = nil
	active, err := h.db.ActiveRun(ctx, s.token)
	if err != nil {
		return err
	}
	if err := h.db.Withdraw(active.ID, erase); err != nil {
		return err
	}
	// The live pages must hear of it even if the player has hung up.
	if err := h.load(context.WithoutCancel(ctx), s, true); err != nil {
		return err
	}
	return h.Announce(ctx, s.active.Participant)
}

// advance checks a request's responses and stores all that follows from it. A heartbeat usually stores nothing.
// It calls endTurn before it waits at another gate, so that those behind it at the first need not wait too.
func (h *Hub) advance(ctx context.Context, s *session, request *wire.Sync, endTurn func()) error {
	responses := request.Responses
	unseen := func() bool { return len(responses) > 0 && responses[len(responses)-1].Seq >= s.run.Next() }
	if err := h.load(ctx, s, s.run == nil || !unseen()); err != nil {
		return err
	}
	p, moved := *s.active.Participant, request.Tab != s.active.Tab
	switch {
	case p.Status.Earning() && unseen():
		return experiment.Errorf(experiment.Conflict, "this run has ended")
	case p.Status == experiment.TimedOut && unseen():
		// Answers that were queued when the run timed out are still data.
	case !p.Status.Playing():
		// Repeats are fine, so that a lost reply does not withhold the code.
		return nil
	case moved && !request.Claim:
		return ErrOtherTab
	}
	limit := time.Duration(s.study.Recruitment.MaxGapMinutes) * time.Minute
	pace := h.paceOf(&p, responses[len(responses)-unseenCount(responses, p.Steps):], request, limit)
	entries, err := s.run.Accept(responses, pace.now)
	if err != nil {
		return err
	}

	playing := p.Status.Playing()
	// The limit protects what was learned, so it does not apply to the pages and questions after the last trial.
	timedOut := playing && limit > 0 && pace.longest > limit && s.run.TrialsFrom(pace.before)
	ends := timedOut || playing && s.run.Done()
	worked := playing && !ends && pace.noteWork(s.run, request)
	if !ends && !moved && !worked && len(entries) == 0 {
		return nil
	}
	progress := sqlite.Progress{ActiveRun: sqlite.ActiveRun{Participant: &p, Tab: request.Tab}, Token: s.token, Entries: entries}
	// Someone who is only handing in a queue takes no place under the cap for that.
	progress.Backlog = !ends && (!playing || request.More || request.Withdraw != "")
	if playing && (moved || timedOut || pace.longest > silence && !s.resumed) {
		progress.Event = &experiment.Event{Kind: experiment.Resumed, At: pace.now, Seq: pace.before, Gap: pace.longest}
		if moved {
			progress.Event.Seq = s.run.Next()
		}
	}

	// The run is ahead of the log from here until the write succeeds.
	run := s.run
	s.run = nil
	p.LastSeen, p.Steps, p.Progress = pace.lastAnswer, run.Next(), run.Progress()
	for _, entry := range entries {
		if t := entry.Trial; t != nil {
			correct, scored := experiment.Score([]experiment.Trial{*t})
			p.Trials, p.Correct, p.Scored = p.Trials+1, p.Correct+correct, p.Scored+scored
			t.Participant, t.Group = p.Name(), p.Group
		}
	}
	if !progress.Backlog {
		if err := p.Move(experiment.Active, experiment.ByParticipant); err != nil {
			return err
		}
	}
	before := p
	if ends {
		endTurn()
		// The last responses are stored even if the player has hung up.
		if err := h.conclude(context.WithoutCancel(ctx), s.study, &p, run, experiment.TrialsOf(entries), timedOut, pace.now); err != nil {
			return err
		}
	}
	if err := h.db.Append(progress); err != nil {
		return err
	}
	if len(entries) > 0 {
		h.changed(Change{Participant: before, Study: s.study, Entries: entries})
	}
	if p.Status != before.Status {
		h.changed(Change{Participant: p, Study: s.study})
	}
	if len(responses) > 0 {
		// The player has had its acknowledgement of all before these.
		run.Forget(responses[0].Seq)
	}
	s.active, s.run, s.resumed = progress.ActiveRun, run, len(entries) == 0
	return nil
}

// unseenCount returns how many of the responses, counted from the last, come after the steps that are stored.
func unseenCount(responses []experiment.Response, stored int) int {
	n := 0
	for n < len(responses) && responses[len(responses)-1-n].Seq >= stored {
		n++
	}
	return n
}

// conclude gives p the outcome of the stored trials and of those about to be stored.
func (h *Hub) conclude(
	ctx context.Context, study *experiment.Study, p *experiment.Participant, run *experiment.Run, fresh []experiment.Trial, timedOut bool, now time.Time,
) error {
	if err := h.concluding.pass(ctx); err != nil {
		return err
	}
	defer h.concluding.leave()
	stored, err := h.db.Trials(ctx, p)
	if err != nil {
		return err
	}
	events, err := h.db.Events(ctx, p.ID)
	if err != nil {
		return err
	}
	if timedOut {
		return study.Stop(p, experiment.TimedOut, experiment.ByClock, append(stored, fresh...), events, now)
	}
	return study.Conclude(p, run, append(stored, fresh...), events, now)
}

// syncFormer answers a browser whose run went on in another one. What it had queued is kept beside the log.
// It may still have the data deleted, but a wish only to stop is taken to be overruled by going on elsewhere.
func (h *Hub) syncFormer(ctx context.Context, request *wire.Sync) (*wire.State, error) {
	p, from, err := h.db.FormerRun(ctx, request.Token)
	erases := err == nil && request.Withdraw == wire.DeleteData
	if erases {
		// The live pages must hear of it even if the player has hung up.
		ctx = context.WithoutCancel(ctx)
		if err = h.db.Withdraw(p.ID, true); err == nil {
			p, err = h.db.Participant(ctx, p.ID)
		}
	}
	if err != nil {
		return nil, err
	}
	study, run, _, err := Rebuild(ctx, h.db, p)
	if err != nil {
		return nil, err
	}
	if erases {
		if err := h.Announce(ctx, p); err != nil {
			return nil, err
		}
	}
	state := &wire.State{Next: from, Settings: settings(study, p), End: ending(study, "moved")}
	if p.Status == experiment.Erased {
		state.End, err = h.end(ctx, study, p, run)
		return state, err
	}
	state.End.AskReference = true
	answers, err := run.SetAside(request.Responses, from, h.db.Now())
	if err != nil {
		return nil, err
	}
	if n := len(answers); n > 0 {
		state.Next = answers[n-1].Seq + 1
	}
	return state, h.db.AddEarlierAnswers(p.ID, request.Token, answers)
}
