package main

import (
	"context"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"time"
)

// mostGarbagePercent keeps a nearly idle program small.
const mostGarbagePercent = 400

// allowGarbage lets about so many bytes of garbage gather between collections, or a percentage of the live heap if that is
// more, until stop is called. A percentage alone collects a small heap too often or lets a large one grow too far, and under a
// memory limit the collector never rests once the heap has outgrown it. GOGC in the environment takes precedence.
func allowGarbage(bytes uint64, leastPercent int) (stop func()) {
	if os.Getenv("GOGC") != "" {
		return func() {}
	}
	ctx, cancel := context.WithCancel(context.Background())
	var adjusting sync.WaitGroup
	adjusting.Go(func() {
		percent, live := mostGarbagePercent, []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		defer debug.SetGCPercent(debug.SetGCPercent(percent))
		for ticks := time.Tick(100 * time.Millisecond); ; {
			select {
			case <-ctx.Done():
				return
			case <-ticks:
			}
			metrics.Read(live)
			// Setting the percentage stops the program for a moment, so it is not done needlessly.
			if wanted := max(leastPercent, int(min(100*bytes/max(live[0].Value.Uint64(), 1), mostGarbagePercent))); wanted != percent {
				percent = wanted
				debug.SetGCPercent(percent)
			}
		}
	})
	return func() {
		cancel()
		adjusting.Wait()
	}
}
