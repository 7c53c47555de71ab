// Package session runs participants: it admits them, checks and stores their
// responses, and tells their players what comes next. What it holds in memory
// is only a cache of the log.
package session

import (
	"context"
	"log/slog"
	"time"

	"golang.org/x/time/rate"

	"github.com/exp-runner/exp/experiment"
	"github.com/exp-runner/exp/sqlite"
)

const (
	// silence is how long a run must go without an answer before another browser can take it
	// over, and before a break is logged. The text refused.in_use states it to participants.
	silence = 2 * time.Minute
	// Entry is limited for the whole server, never by address: a classroom shares one.
	// The figures are our own choice, above any real launch, and also slow the guessing of reference codes.
	entriesPerSecond, entryBurst = 500, 20000
	sweepEvery                   = 15 * time.Second
)

// Change is a participant's progress, after it was stored.
type Change struct {
	// Participant is a snapshot of them as they now stand.
	Participant experiment.Participant
	Study       *experiment.Study
	// Entries are the new entries, if any. Receivers must not modify them.
	Entries []experiment.Entry
}

// Hub serves all participants.
type Hub struct {
	// Verify, if set before the hub is used, asks the visitor's platform about them. It may refuse them, or note the answer.
	Verify func(context.Context, *experiment.Admission) error

	db                 *sqlite.DB
	changed            func(Change)
	started            time.Time
	entries, handOvers *rate.Limiter
	cache              *cache
	// Newcomers take turns to be stored and then to get their plans. Requests whose run must
	// be rebuilt have a gate of their own, so that newcomers cannot hold up those who return.
	admitting, entering, returning gate
	// Judging a run reads its whole log. One at a time leaves a processor to those who play on.
	concluding gate
}

// NewHub returns a hub that calls changed after each entry, stored response and
// finish, in order for each participant. changed must not wait for anything.
func NewHub(db *sqlite.DB, changed func(Change)) *Hub {
	return &Hub{
		db: db, changed: changed, started: db.Now(), entries: rate.NewLimiter(entriesPerSecond, entryBurst),
		cache: newCache(), admitting: make(gate, gateWidth), entering: make(gate, gateWidth), returning: make(gate, gateWidth),
		concluding: make(gate, 1), handOvers: rate.NewLimiter(stepsPerSecond, stepBurst),
	}
}

// load reads the session's run unless it is cached. With verify, the cache is first compared with
// storage, because only a request that writes would otherwise learn what an owner or another browser did.
func (h *Hub) load(ctx context.Context, s *session, verify bool) error {
	if s.run != nil && !verify {
		return nil
	}
	active, err := h.db.ActiveRun(ctx, s.token)
	if err != nil {
		s.run = nil
		return err
	}
	if s.active = active; s.run == nil || s.run.Next() != active.Steps || !active.Status.Playing() {
		s.study, s.run, _, err = Rebuild(ctx, h.db, active.Participant)
	}
	return err
}

// Rebuild replays the log. It returns a participant's version of the study, their run as it stands, and their log.
func Rebuild(ctx context.Context, db *sqlite.DB, p *experiment.Participant) (*experiment.Study, *experiment.Run, []experiment.Entry, error) {
	study, err := db.Version(ctx, p.Study, p.Version)
	if err != nil {
		return nil, nil, nil, err
	}
	run := study.Start(p.Assignment)
	if p.Steps == 0 {
		return study, run, nil, nil
	}
	log, err := db.Log(ctx, p, 0)
	if err != nil {
		return nil, nil, nil, err
	}
	if err := run.Replay(log); err != nil {
		return nil, nil, nil, err
	}
	return study, run, log, nil
}

// Run sweeps regularly until ctx ends.
func (h *Hub) Run(ctx context.Context) {
	ticker := time.NewTicker(sweepEvery)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			if err := h.Sweep(ctx); err != nil && ctx.Err() == nil && experiment.CodeOf(err) == experiment.Internal {
				slog.Error("cannot free idle places, or erase what was set aside", "error", err)
			}
		}
	}
}

// Sweep drops the cached runs of players that have stopped calling, frees the places of idle
// ones, and erases the runs that have been set aside for long enough.
func (h *Hub) Sweep(ctx context.Context) error {
	since := h.silentSince()
	if since.IsZero() {
		return nil
	}
	h.cache.dropSilent(since)
	studies, err := h.db.Studies(ctx)
	for i := 0; err == nil && i < len(studies); i++ {
		_, err = h.db.MarkIdle(ctx, studies[i].Name, h.db.Now().Add(-studies[i].Study.Recruitment.Idle()))
	}
	if err != nil {
		return err
	}
	runs, err := h.db.SetAside(ctx)
	for i := 0; err == nil && i < len(runs) && runs[i].EraseAt.Before(h.db.Now()); i++ {
		if err = h.db.EraseSetAside(runs[i].ID); err == nil {
			err = h.Announce(ctx, runs[i])
		}
	}
	return err
}

// silentSince returns the time before which a last answer means that a tab
// is out of use. Just after a start it is zero: the silence may have been the server's.
func (h *Hub) silentSince() time.Time {
	if since := h.db.Now().Add(-silence); since.After(h.upSince()) {
		return since
	}
	return time.Time{}
}

// upSince returns when the server started, or last failed to save.
func (h *Hub) upSince() time.Time {
	if failed := h.db.LastFailure(); failed.After(h.started) {
		return failed
	}
	return h.started
}
