package experiment

import (
	"runtime"
	"sync"
	"sync/atomic"
	"weak"
)

// maxSharedScreens is several times what any preset has. It bounds the memory of a design whose participants rarely meet the same screen.
const maxSharedScreens = 30_000

// SharedScreens holds a task's screens for all who play one version. A key must hold all that its screen is made from.
// A screen is kept only while some run has it, since a server keeps its versions for good.
// The zero value is ready, and it is safe for concurrent use.
type SharedScreens[K comparable] struct {
	screens sync.Map
	count   atomic.Int32
}

// Get returns the screen with a key, which the first participant to need it builds. Callers must not modify it.
func (s *SharedScreens[K]) Get(key K, build func() *Screen) *Screen {
	if kept, ok := s.screens.Load(key); ok {
		if screen := kept.(weak.Pointer[Screen]).Value(); screen != nil {
			return screen
		}
	}
	built := build()
	if s.count.Load() < maxSharedScreens {
		s.keep(key, built)
	}
	return built
}

func (s *SharedScreens[K]) keep(key K, screen *Screen) {
	screen.Shared = true
	kept := weak.Make(screen)
	s.screens.Store(key, kept)
	s.count.Add(1)
	runtime.AddCleanup(screen, func(key K) {
		s.screens.CompareAndDelete(key, kept)
		s.count.Add(-1)
	}, key)
}
