package main

import (
	"runtime"
	"runtime/metrics"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/exp-runner/exp/internal/webtest"
)

func TestALargeHeapIsAllowedASmallerShareOfGarbage(t *testing.T) {
	t.Setenv("GOGC", "")
	percent := func() uint64 {
		sample := []metrics.Sample{{Name: "/gc/gogc:percent"}}
		metrics.Read(sample)
		return sample[0].Value.Uint64()
	}
	before, stop := percent(), allowGarbage(1<<20, 31)
	held := make([]byte, 8<<20)
	runtime.GC()
	webtest.Await(t, "the least percentage", func() bool { return percent() == 31 })
	runtime.KeepAlive(held)
	stop()
	require.Equal(t, before, percent())
}
