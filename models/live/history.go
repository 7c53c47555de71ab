package live

import (
	"unsafe"

	"github.com/exp-runner/exp/experiment"
	"github.com/exp-runner/exp/models"
)

// history is a participant's trials so far, in one encoding. A server keeps thousands, and
// a block mostly repeats a few trials, so those that differ only in number are stored once.
type history struct {
	encoding *models.Encoding
	distinct []models.Trial
	order    []showing
	// latest is the last trial.
	latest models.Trial
	// err says why the encoding refused a trial, after which it takes no more.
	err error
	// shownBytes is the memory that the trials point to.
	shownBytes int
}

// showing is one of the distinct trials, with its number.
type showing struct{ trial, number int32 }

// lookBack bounds the search for an equal trial.
const lookBack = 48

func (h *history) add(from *experiment.Trial) {
	if h.err != nil {
		return
	}
	if h.latest, h.err = h.encoding.Encode(from); h.err != nil {
		return
	}
	next := h.latest
	next.Number = 0
	for i := len(h.distinct) - 1; i >= max(0, len(h.distinct)-lookBack) && h.distinct[i].Block == next.Block; i-- {
		if h.distinct[i] == next {
			h.order = appendSparingly(h.order, showing{int32(i), h.latest.Number})
			return
		}
	}
	h.order = appendSparingly(h.order, showing{int32(len(h.distinct)), h.latest.Number})
	h.distinct, h.shownBytes = appendSparingly(h.distinct, next), h.shownBytes+models.BytesOf(next.Shown)
}

// appendSparingly grows a slice by an eighth where append would double it.
func appendSparingly[T any](list []T, item T) []T {
	if len(list) == cap(list) {
		list = append(make([]T, 0, len(list)*9/8+16), list...)
	}
	return append(list, item)
}

func (h *history) len() int { return len(h.order) }

// appendTo appends the trials as they came.
func (h *history) appendTo(trials []models.Trial) []models.Trial {
	for _, s := range h.order {
		trials = append(trials, h.distinct[s.trial])
		trials[len(trials)-1].Number = s.number
	}
	return trials
}

func (h *history) bytes() int {
	return cap(h.distinct)*int(unsafe.Sizeof(models.Trial{})) + cap(h.order)*int(unsafe.Sizeof(showing{})) + h.shownBytes
}
