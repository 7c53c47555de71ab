package lanes

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Shards of one job may run on different processors, so AVX2 and AVX-512 must give
// the same bits. Few machines have both, so each is compared with a recorded digest.
// After adding or changing a kernel, record the digest that the failure shows.
func TestVectorPathsGiveTheSameBits(t *testing.T) {
	const recorded = "0bc84fc0396ed1e2"
	vectorPaths := Paths()[1:]
	if len(vectorPaths) == 0 {
		t.Skip("this processor has no vector path")
	}
	defer Use(Path())
	o := operands{random(1, 512, 9), random(2, 512, 9), random(3, 512, 9), random(4, 512, 9)}
	for _, path := range vectorPaths {
		Use(path)
		digest := sha256.New()
		for _, name := range slices.Sorted(maps.Keys(elementwise)) {
			result := Make(512)
			elementwise[name].run(result, o)
			require.NoError(t, binary.Write(digest, binary.LittleEndian, result))
		}
		assert.Equal(t, recorded, hex.EncodeToString(digest.Sum(nil)[:8]), path)
	}
}
