package experiment

import (
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestScreensAreSharedUpToALimitAndWhileInUse(t *testing.T) {
	var screens SharedScreens[int]
	get := func(key int) *Screen { return screens.Get(key, func() *Screen { return &Screen{GapMS: key} }) }
	inUse := make([]*Screen, maxSharedScreens)
	for key := range inUse {
		inUse[key] = get(key)
		require.True(t, inUse[key].Shared)
	}
	require.Equal(t, &Screen{GapMS: -1}, get(-1))

	clear(inUse[8:])
	require.Eventually(t, func() bool {
		runtime.GC()
		return screens.count.Load() == 8
	}, time.Minute, time.Millisecond)
	require.Same(t, inUse[7], get(7))
	require.Equal(t, &Screen{GapMS: 8, Shared: true}, get(8))
	runtime.KeepAlive(inUse)
}
