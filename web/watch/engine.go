// Package watch runs the models beside a server: it predicts everyone who is
// playing, and fits whoever has finished. Nothing here is on the path of a
// participant's request, and all that it holds can be rebuilt from the log.
package watch

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/exp-runner/exp/experiment"
	"github.com/exp-runner/exp/models/catalog"
	"github.com/exp-runner/exp/models/live"
	"github.com/exp-runner/exp/sqlite"
	"github.com/exp-runner/exp/web/session"
)

// Limits bound what an engine holds.
type Limits struct {
	// LaneBytes is the memory for the particles of everyone's models. Those who need more than an even share of half of it are packed. Once
	// it is used up, newcomers wait: evicting someone who is playing would only force a replay.
	LaneBytes int
	// Entries is how many log entries may wait in memory. Later ones are read back from the log.
	Entries int
	// Idle is how long a participant keeps their models in memory without responding.
	Idle time.Duration
}

// DefaultLimits hold 10,000 participants with any task's default models, and three seconds of their answers at one a second.
var DefaultLimits = Limits{LaneBytes: 768 << 20, Entries: 30000, Idle: 2 * time.Minute}

// Engine runs the models of one server. It is safe for concurrent use.
type Engine struct {
	// Catalog holds the tasks and their models.
	Catalog *catalog.Catalog

	priors *live.Priors
	db     *sqlite.DB
	limits Limits

	// changed and finished wake the predictor and the fitter.
	changed, finished chan struct{}
	// turn is held by the one background job that may run.
	turn chan struct{}

	mu       sync.Mutex
	subjects map[int64]*subject
	// queue holds the participants with unseen steps, the longest wait first.
	queue []*subject
	// waiting holds participants whose models do not fit in memory yet.
	waiting []*subject
	// currentDue is the due time of the participant being predicted, or zero between participants.
	currentDue time.Time
	// entries and bytes are what counts toward the limits.
	entries, bytes int
	worstLag       time.Duration
	// followed counts the responses that the models have seen.
	followed int64
	details  map[int64]*detail
}

// subject is someone who is playing. The engine's lock guards all but follower
// and packed, which only the predictor touches.
type subject struct {
	id          int64
	participant experiment.Participant
	// inbox holds stored entries that the models have yet to see. It can have gaps, which the log fills.
	inbox []experiment.Entry
	// due is when the oldest unseen step was stored, or zero if there is none.
	due, lastHeard time.Time
	dropped        bool
	// packed says that the particles are packed between responses. It stays set, since unpacking for good would only refill the memory.
	packed   bool
	bytes    int
	leader   Leader
	follower *Follower
}

// New returns an engine that does nothing until [Engine.Run].
func New(db *sqlite.DB, cat *catalog.Catalog, limits Limits) *Engine {
	return &Engine{
		Catalog: cat, priors: live.NewPriors(live.DefaultSeed), db: db, limits: limits,
		changed: make(chan struct{}, 1), finished: make(chan struct{}, 1), turn: make(chan struct{}, 1),
		subjects: map[int64]*subject{}, details: map[int64]*detail{},
	}
}

// Run predicts and fits until ctx ends, starting with what an earlier run left undone.
func (e *Engine) Run(ctx context.Context) {
	var workers sync.WaitGroup
	workers.Go(func() { e.fitAll(ctx) })
	if err := e.resume(ctx); err != nil && ctx.Err() == nil {
		logFailure("cannot resume predictions", err)
	}
	e.predictAll(ctx)
	workers.Wait()
}

func (e *Engine) resume(ctx context.Context) error {
	playing, err := e.db.Playing(ctx, e.db.Now().Add(-e.limits.Idle))
	if err != nil {
		return err
	}
	for _, p := range playing {
		study, err := e.db.Version(ctx, p.Study, p.Version)
		if err != nil {
			return err
		}
		e.Notice(session.Change{Participant: *p, Study: study})
	}
	return nil
}

// Notice takes note of a participant's progress. It never waits for a model.
func (e *Engine) Notice(change session.Change) {
	p := &change.Participant
	if p.Status == experiment.Erased {
		e.Forget(p.ID)
		return
	}
	now := time.Now()
	e.mu.Lock()
	defer e.mu.Unlock()
	s := e.subjects[p.ID]
	if !p.Status.Playing() {
		e.drop(s)
		signal(e.finished)
		return
	}
	if s == nil {
		s = &subject{id: p.ID, follower: e.newFollower(change.Study, p, false)}
		e.subjects[p.ID] = s
	}
	if s.lastHeard = now; p.Steps <= s.participant.Steps {
		return
	}
	s.participant = *p
	if e.entries+len(change.Entries) <= e.limits.Entries && (s.bytes > 0 || e.hasMemory()) {
		s.inbox = append(s.inbox, change.Entries...)
		e.entries += len(change.Entries)
	}
	if s.due.IsZero() {
		s.due, e.queue = now, append(e.queue, s)
		signal(e.changed)
	}
}

// Forget drops all that is held about a participant.
func (e *Engine) Forget(participant int64) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.drop(e.subjects[participant])
	delete(e.details, participant)
}

// drop forgets a subject, who may be nil. The queues skip them when their turn comes.
func (e *Engine) drop(s *subject) {
	if s == nil {
		return
	}
	if !s.due.IsZero() {
		e.worstLag = max(e.worstLag, time.Since(s.due))
	}
	e.entries, e.bytes = e.entries-len(s.inbox), e.bytes-s.bytes
	s.dropped, s.inbox, s.bytes = true, nil, 0
	delete(e.subjects, s.id)
	signal(e.changed)
}

func (e *Engine) hasMemory() bool { return e.bytes < e.limits.LaneBytes }

// Leader returns a playing participant's leading model, if that is known.
func (e *Engine) Leader(participant int64) Leader {
	e.mu.Lock()
	defer e.mu.Unlock()
	if s := e.subjects[participant]; s != nil {
		return s.leader
	}
	return Leader{}
}

// signal wakes a worker without waiting for it.
func signal(wake chan struct{}) {
	select {
	case wake <- struct{}{}:
	default:
	}
}

// failureLog keeps a model that fails for thousands from flooding the log.
var failureLog = rate.Sometimes{First: 20, Interval: 10 * time.Second}

func logFailure(message string, err error, args ...any) {
	failureLog.Do(func() { slog.Error(message, append(args, "error", err)...) })
}
