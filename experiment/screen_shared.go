package experiment

import (
	"sync"
	"sync/atomic"
)

// maxSharedScreens is several times what any preset has. It bounds the memory of a design whose participants rarely meet the same screen.
const maxSharedScreens = 30_000

// SharedScreens holds a task's screens for all who play one version. A key must hold all that its screen is made from.
// The zero value is ready, and it is safe for concurrent use.
type SharedScreens[K comparable] struct {
	screens sync.Map
	count   atomic.Int32
}

// Get returns the screen with a key, which the first participant to need it builds. Callers must not modify it.
func (s *SharedScreens[K]) Get(key K, build func() *Screen) *Screen {
	if screen, ok := s.screens.Load(key); ok {
		return screen.(*Screen)
	}
	built := build()
	if s.count.Load() >= maxSharedScreens {
		return built
	}
	built.Shared = true
	screen, raced := s.screens.LoadOrStore(key, built)
	if !raced {
		s.count.Add(1)
	}
	return screen.(*Screen)
}
