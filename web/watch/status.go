package watch

import (
	"context"
	"time"
)

// Status says how well the models keep up, over all studies.
type Status struct {
	// Playing counts the participants who responded lately. Behind counts those
	// with responses that the models have yet to see, and WithoutRoom those of
	// them who wait for memory.
	Playing     int `json:"playing"`
	Behind      int `json:"behind"`
	WithoutRoom int `json:"without_room"`
	// LagMS is the age of the oldest stored response that the models have yet to
	// see, and WorstLagMS the longest such wait since the server started.
	LagMS      float64 `json:"lag_ms"`
	WorstLagMS float64 `json:"worst_lag_ms"`
	// Responses counts those that the models have seen since the server started.
	Responses   int64 `json:"responses"`
	LaneBytes   int   `json:"lane_bytes"`
	PendingFits int   `json:"pending_fits"`
}

// Status returns the engine's state at this moment.
func (e *Engine) Status(ctx context.Context) (Status, error) {
	pending, err := e.db.CountUnfitted(ctx)
	e.mu.Lock()
	defer e.mu.Unlock()
	status := Status{Playing: len(e.subjects), WithoutRoom: countWaiting(e.waiting), Responses: e.followed, LaneBytes: e.bytes, PendingFits: pending}
	if status.Behind = countWaiting(e.queue) + status.WithoutRoom; !e.currentDue.IsZero() {
		status.Behind++
	}
	lag := max(e.lag(), longestWait(e.waiting))
	status.LagMS, status.WorstLagMS = float64(lag.Microseconds())/1000, float64(max(e.worstLag, lag).Microseconds())/1000
	return status, err
}

// behind is [Engine.lag] for callers without the lock.
func (e *Engine) behind() time.Duration {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.lag()
}

// lag returns the longest wait among those who wait for the processor and not for memory.
func (e *Engine) lag() time.Duration {
	if e.currentDue.IsZero() {
		return longestWait(e.queue)
	}
	return max(time.Since(e.currentDue), longestWait(e.queue))
}

func longestWait(queue []*subject) time.Duration {
	for _, s := range queue {
		if !s.dropped {
			return time.Since(s.due)
		}
	}
	return 0
}

func countWaiting(queue []*subject) (n int) {
	for _, s := range queue {
		if !s.dropped {
			n++
		}
	}
	return n
}
