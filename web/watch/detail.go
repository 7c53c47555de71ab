package watch

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/exp-runner/exp/experiment"
	"github.com/exp-runner/exp/web/session"
)

// maxDetails bounds the detail cache. It is more participant pages than a lab has open at once.
const maxDetails = 32

// detail is an entry of the detail cache: a follower that keeps every forecast, for
// a participant's page. Predictions depend on the log and the seed alone, so it
// agrees with the follower that the engine runs while they play.
type detail struct {
	// The engine's lock guards used and bytes.
	used  time.Time
	bytes int

	mu       sync.Mutex
	follower *Follower
}

// Snapshot is a participant's run and models at one moment.
type Snapshot struct {
	Study *experiment.Study
	Run   *experiment.Run
	Log   []experiment.Entry
	*Follower
}

// CaughtUp reports whether the models have seen the whole log.
func (s *Snapshot) CaughtUp() bool { return s.Next == len(s.Log) }

// Inspect brings a participant's models up to date with the log, and calls look
// with a snapshot that is valid only during that call. If updating takes longer
// than budget, it stops early and continues from there at the next call.
func (e *Engine) Inspect(ctx context.Context, p *experiment.Participant, budget time.Duration, look func(*Snapshot)) error {
	d := e.detail(p.ID)
	d.mu.Lock()
	defer d.mu.Unlock()
	_, run, log, err := session.Rebuild(ctx, e.db, p)
	if err != nil {
		return err
	}
	study, err := e.db.AnalysedVersion(ctx, p)
	if err != nil {
		return err
	}
	// A log gets shorter only by being erased, a group changes only by being corrected, and a study only by being regrouped.
	if d.follower == nil || d.follower.Next > len(log) || d.follower.group != p.Group || d.follower.study != study {
		d.follower = e.newFollower(study, p, true)
	}
	f := d.follower
	for start := time.Now(); f.Next < len(log) && time.Since(start) < budget; {
		f.follow(&log[f.Next])
	}
	look(&Snapshot{study, run, log, f})
	bytes := f.bytes()
	e.trimDetails(d, bytes)
	return nil
}

// detail returns a participant's entry of the detail cache.
func (e *Engine) detail(participant int64) *detail {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.details[participant] == nil {
		e.details[participant] = &detail{}
	}
	e.details[participant].used = time.Now()
	return e.details[participant]
}

// trimDetails notes the size of an entry, and evicts the least recently used others while the
// cache has too many, or takes more than a quarter of the memory that those who play may have.
func (e *Engine) trimDetails(current *detail, bytes int) {
	e.mu.Lock()
	defer e.mu.Unlock()
	current.bytes = bytes
	newestFirst := slices.SortedFunc(maps.Keys(e.details), func(a, b int64) int { return e.details[b].used.Compare(e.details[a].used) })
	for i, id := range newestFirst {
		if d := e.details[id]; d != current {
			if bytes += d.bytes; i >= maxDetails || bytes > e.limits.LaneBytes/4 {
				delete(e.details, id)
			}
		}
	}
}
