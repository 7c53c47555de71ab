package watch

import (
	"context"
	"runtime/metrics"
	"slices"
	"time"

	"github.com/exp-runner/exp/experiment"
)

const (
	// The predictor works for workSlice, and then rests while requests are waiting for the disk. Until it is
	// patience behind, it also rests while they are waiting for a processor. Resting for longestRest
	// leaves it a seventh of a core, so under overload the models fall behind before saving does.
	workSlice   = 3 * time.Millisecond
	patience    = 300 * time.Millisecond
	shortRest   = 500 * time.Microsecond
	longestRest = 20 * time.Millisecond
	// crowded is how many goroutines must be waiting for a processor. A few always are.
	crowded = 8

	// sweepEvery is how often memory is freed. It only needs to be short beside [Limits.Idle].
	sweepEvery = 2 * time.Second
)

// job is a subject's unseen steps, as they stood when their turn came.
type job struct {
	subject     *subject
	participant experiment.Participant
	entries     []experiment.Entry
	// share is the memory beyond which their particles are packed.
	share int
}

// predictAll updates the models of one queued participant after another, until ctx ends.
func (e *Engine) predictAll(ctx context.Context) {
	sweeps := time.NewTicker(min(sweepEvery, e.limits.Idle))
	defer sweeps.Stop()
	rested, runnable := time.Now(), []metrics.Sample{{Name: "/sched/goroutines/runnable:goroutines"}}
	restIfDue := func() {
		if time.Since(rested) < workSlice {
			return
		}
		for until, busy := time.Now().Add(longestRest), true; busy && time.Now().Before(until); {
			time.Sleep(shortRest)
			metrics.Read(runnable)
			busy = e.db.Straining() || runnable[0].Value.Uint64() >= crowded && e.behind() < patience
		}
		rested = time.Now()
	}
	for {
		if j, ok := e.take(); ok {
			e.predict(ctx, j, restIfDue)
			signal(e.changed) // there may be more
		}
		idleSince := time.Now()
		select {
		case <-ctx.Done():
			return
		case <-sweeps.C:
			e.sweep()
		case <-e.changed:
		}
		// Time without work does not count toward the slice.
		rested = rested.Add(time.Since(idleSince))
	}
}

// take returns the work of whoever has waited longest and has memory for their models.
func (e *Engine) take() (job, bool) {
	e.mu.Lock()
	defer e.mu.Unlock()
	for {
		from := &e.queue
		if len(e.waiting) > 0 && e.hasMemory() {
			from = &e.waiting
		}
		if len(*from) == 0 {
			return job{}, false
		}
		s := (*from)[0]
		(*from)[0], *from = nil, (*from)[1:]
		j := job{subject: s, participant: s.participant, entries: s.inbox}
		e.entries, s.inbox = e.entries-len(s.inbox), nil
		switch {
		case s.dropped:
		case s.bytes == 0 && !e.hasMemory():
			e.waiting = append(e.waiting, s)
		default:
			e.currentDue, s.due = s.due, time.Time{}
			j.share = e.limits.LaneBytes / 2 / len(e.subjects)
			return j, true
		}
	}
}

// predict brings a subject's models up to date, from the log if the inbox has a gap.
func (e *Engine) predict(ctx context.Context, j job, restIfDue func()) {
	s, f := j.subject, j.subject.follower
	from := f.Next
	follow := func(entries []experiment.Entry) {
		for i := 0; i < len(entries) && ctx.Err() == nil; i++ {
			f.follow(&entries[i])
			restIfDue()
		}
	}
	if follow(j.entries); f.Next < j.participant.Steps {
		// After a failure, the participant's next response brings another try.
		log, err := e.db.Log(ctx, &j.participant, f.Next)
		if err != nil && ctx.Err() == nil {
			logFailure("cannot read a log to predict from", err)
		}
		follow(log)
	}
	if s.packed = s.packed || f.bytes() > j.share; s.packed {
		f.pack()
	}
	leader, bytes := f.leader(), f.bytes()

	e.mu.Lock()
	defer e.mu.Unlock()
	e.worstLag, e.currentDue = max(e.worstLag, time.Since(e.currentDue)), time.Time{}
	e.followed += int64(f.Next - from)
	if !s.dropped {
		e.bytes += bytes - s.bytes
		s.leader, s.bytes = leader, bytes
	}
}

// sweep drops the models of idle participants and of pages that nobody looks at.
func (e *Engine) sweep() {
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, s := range e.subjects {
		if time.Since(s.lastHeard) > e.limits.Idle {
			e.drop(s)
		}
	}
	e.waiting = slices.DeleteFunc(e.waiting, func(s *subject) bool { return s.dropped })
	for id, c := range e.details {
		if time.Since(c.used) > e.limits.Idle {
			delete(e.details, id)
		}
	}
}
