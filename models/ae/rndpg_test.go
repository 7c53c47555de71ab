package ae_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/exp-runner/exp/models"
	"github.com/exp-runner/exp/models/ae"
)

func TestNoiseRangesFromNoneToOverwhelming(t *testing.T) {
	for _, trials := range cohort(t, "ae-exp2") {
		plain, noisy := models.NewBatch(ae.CPG, 1), models.NewBatch(ae.RNDPG, 16)
		plain.SetAll([]float64{5, 2})
		noisy.SetAll([]float64{5, 2, 1e-8})
		noisy.Set(1, []float64{1000, 1000, 1000})
		noisy.Set(2, []float64{1000, 2, 1})
		data := ae.RNDPG.Arrange(trials)
		first := append([]float64(nil), noisy.LogLik(data)...)
		require.InDelta(t, plain.LogLik(ae.CPG.Arrange(trials))[0], first[0], 1e-5)
		require.False(t, math.IsInf(first[1]+first[2], 0))
		require.Equal(t, first, noisy.LogLik(data), "remembered noise must be the same noise")
	}
}
