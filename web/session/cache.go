package session

import (
	"sync"
	"time"

	"github.com/exp-runner/exp/experiment"
	"github.com/exp-runner/exp/sqlite"
)

// The memory for cached runs, and the part of it for those without an answer, which anyone can
// make by entering. A run that does not fit is rebuilt from the log for each request.
const cacheBytes, unansweredBytes = 576 << 20, 32 << 20

// session is one participant's cached run. Its lock puts their requests in order.
type session struct {
	mu      sync.Mutex
	dropped bool
	token   string
	active  sqlite.ActiveRun
	study   *experiment.Study
	run     *experiment.Run // nil until loaded
	// heard is when the last request came.
	heard time.Time
	// resumed says that the present break has been logged.
	resumed bool
	// charged is what the session counts for in the cache, as measured when its run had this first step and so many.
	charged usage
	steps   [2]int
}

// usage is an amount of memory, with the part of it that runs without an answer take.
type usage struct{ bytes, unanswered int }

// cache holds the sessions of those who are playing.
type cache struct {
	mu          sync.Mutex
	sessions    map[string]*session // by token
	used, limit usage
}

func newCache() *cache {
	return &cache{sessions: map[string]*session{}, limit: usage{cacheBytes, unansweredBytes}}
}

// lock returns the token's session, locked but perhaps not loaded.
func (c *cache) lock(token string) *session {
	for {
		c.mu.Lock()
		s := c.sessions[token]
		if s == nil {
			s = &session{token: token}
			c.sessions[token] = s
		}
		c.mu.Unlock()
		s.mu.Lock()
		if !s.dropped {
			return s
		}
		s.mu.Unlock()
	}
}

// unlock releases a session, and forgets it unless its run goes on and fits.
func (c *cache) unlock(s *session) {
	defer s.mu.Unlock()
	playing, size := s.run != nil && s.active.Status.Playing(), usage{bytes: s.charged.bytes}
	if playing && s.steps != [2]int{s.run.First(), len(s.run.Steps())} {
		size.bytes, s.steps = s.run.Bytes(), [2]int{s.run.First(), len(s.run.Steps())}
	}
	if playing && s.run.Next() == 0 {
		size.unanswered = size.bytes
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.charge(s, size); !playing || c.used.bytes > c.limit.bytes || c.used.unanswered > c.limit.unanswered {
		c.drop(s)
	}
}

// charge and drop need the cache's lock and the session's.
func (c *cache) charge(s *session, size usage) {
	c.used.bytes += size.bytes - s.charged.bytes
	c.used.unanswered += size.unanswered - s.charged.unanswered
	s.charged = size
}

func (c *cache) drop(s *session) {
	c.charge(s, usage{})
	s.dropped = true
	delete(c.sessions, s.token)
}

// dropSilent forgets the runs of players that have not called since a time.
func (c *cache) dropSilent(since time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, s := range c.sessions {
		if s.mu.TryLock() {
			if s.run != nil && s.heard.Before(since) {
				c.drop(s)
			}
			s.mu.Unlock()
		}
	}
}
