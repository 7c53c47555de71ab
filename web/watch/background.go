package watch

import (
	"context"
	"time"
)

const (
	// tolerableLag is how far predictions may be behind before background jobs stand
	// still. It is well below the quarter second at which a participant's page is drawn.
	tolerableLag = 100 * time.Millisecond
	// With halfSpeedPlayers playing, a background job gets half of a core. With
	// three times as many it gets a quarter.
	halfSpeedPlayers = 1000
	// maxRest keeps a job that rarely pauses from then resting for minutes.
	maxRest = 5 * time.Second
)

// RunInBackground runs a long job in the time that predictions leave, taking turns with
// any other such job. The job calls pause often, one call at a time. A panic is
// returned as an error.
func (e *Engine) RunInBackground(ctx context.Context, job func(pause func()) error) error {
	e.turn <- struct{}{}
	defer func() { <-e.turn }()
	resumed := time.Now()
	return safely(func() error {
		return job(func() {
			if worked := time.Since(resumed); worked > workSlice {
				e.giveWay(ctx, worked)
				// Releasing the turn lets any other job that waits for it go first.
				<-e.turn
				e.turn <- struct{}{}
				resumed = time.Now()
			}
		})
	})
}

// giveWay rests in proportion to the work done and to the number who are
// playing, and then for as long as predictions or saving are behind.
func (e *Engine) giveWay(ctx context.Context, worked time.Duration) {
	e.mu.Lock()
	wait := min(worked*time.Duration(len(e.subjects))/halfSpeedPlayers, maxRest)
	e.mu.Unlock()
	for sleep(ctx, wait) {
		if wait = tolerableLag; e.behind() < tolerableLag && !e.db.Straining() {
			return
		}
	}
}

// sleep reports whether the time passed before ctx ended.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}
