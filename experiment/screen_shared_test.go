package experiment

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestScreensAreSharedUpToALimit(t *testing.T) {
	var screens SharedScreens[int]
	get := func(key int) *Screen { return screens.Get(key, func() *Screen { return &Screen{GapMS: key} }) }
	for key := range maxSharedScreens {
		require.True(t, get(key).Shared)
	}
	require.Same(t, get(7), get(7))
	require.Equal(t, &Screen{GapMS: -1}, get(-1))
}
