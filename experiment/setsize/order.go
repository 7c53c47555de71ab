package setsize

import (
	"math/rand/v2"
	"slices"

	"github.com/exp-runner/exp/experiment"
)

// movesPerTrial bounds the search for an order, which runs while a participant waits.
const movesPerTrial = 6

// order returns which of n pictures each trial shows. All have appeared equally
// often after first·n trials, and again after every further n, up to most·n.
// The lags between a picture's showings are spread about evenly over 1…2n−1.
//
// It starts from shuffled passes, whose lags crowd around n, and keeps each
// move within a stretch that leaves the histogram of lags no less flat. Earlier
// stretches are settled first, so the order is good wherever the block ends.
func order(r *rand.Rand, n, first, most int) []int {
	s := sequence{n: n, items: make([]int, 0, n*most)}
	for pass := range most {
		start := len(s.items)
		items := r.Perm(n)
		if pass == first {
			// The first stretch can end unevenly. Showing the longest-waiting picture first then keeps every lag in range.
			latest := slices.Clone(s.items)
			slices.Reverse(latest)
			slices.SortFunc(items, func(a, b int) int { return slices.Index(latest, b) - slices.Index(latest, a) })
		}
		for _, item := range items {
			s.items = append(s.items, item)
			s.count(len(s.items)-1, 1)
		}
		if pass+1 == first {
			s.flatten(r, 0)
		} else if pass+1 > first {
			s.flatten(r, start)
		}
	}
	return s.items
}

// sequence is an order with the histogram of its lags.
type sequence struct {
	n     int
	items []int
	lags  [2 * MaxStimuli]int
	// cost is the sum of squared counts, which is least when they are level,
	// plus a penalty for each lag beyond 2n−1.
	cost int
}

// longLagPenalty only has to outweigh any unevenness in the histogram of lags.
const longLagPenalty = 1 << 20

// count adds the lag that ends at position i to the histogram, or with sign −1 removes it.
func (s *sequence) count(i, sign int) {
	before := i - 1
	for before >= 0 && s.items[before] != s.items[i] {
		before--
	}
	switch lag := i - before; {
	case lag >= 2*s.n:
		// This also keeps a picture from first appearing very late.
		s.cost += sign * longLagPenalty
	case before >= 0:
		s.cost += 2*sign*s.lags[lag] + 1
		s.lags[lag] += sign
	}
}

// exchange swaps the neighbours at i and i+1. Only their own lags change, and
// those of the same two pictures' next showings.
func (s *sequence) exchange(i int) {
	if s.items[i] == s.items[i+1] {
		return
	}
	touched := [4]int{i, i + 1}
	n := 2
	for _, item := range s.items[i : i+2] {
		for next := i + 2; next < len(s.items); next++ {
			if s.items[next] == item {
				touched[n] = next
				n++
				break
			}
		}
	}
	for _, at := range touched[:n] {
		s.count(at, -1)
	}
	s.items[i], s.items[i+1] = s.items[i+1], s.items[i]
	for _, at := range touched[:n] {
		s.count(at, 1)
	}
}

// overdue is the penalty for pictures whose next lag is bound to be too long,
// whatever the next pass does.
func (s *sequence) overdue() int {
	var seen [MaxStimuli]bool
	rank, penalty := s.n, 0
	for i := len(s.items) - 1; i >= 0 && rank > 0; i-- {
		if item := s.items[i]; !seen[item] {
			seen[item] = true
			// The picture that has waited k-th longest can come k-th at the earliest.
			if len(s.items)-1+rank-i >= 2*s.n {
				penalty += longLagPenalty
			}
			rank--
		}
	}
	return penalty
}

func (s *sequence) flatten(r *rand.Rand, from int) {
	length := len(s.items) - from
	best := s.cost + s.overdue()
	for range movesPerTrial * length {
		// Carrying one trial several places gets past orders that no single swap improves.
		a, b := from+r.IntN(length), from+r.IntN(length)
		b = min(max(b, a-s.n+1), a+s.n-1)
		before, moved := *s, s.items[min(a, b):max(a, b)+1]
		var was [MaxStimuli]int
		copy(was[:], moved)
		s.move(a, b)
		if cost := s.cost + s.overdue(); cost <= best {
			best = cost
		} else {
			*s = before
			copy(moved, was[:])
		}
	}
}

// move carries the trial at a to b, shifting those between.
func (s *sequence) move(a, b int) {
	for ; a < b; a++ {
		s.exchange(a)
	}
	for ; a > b; a-- {
		s.exchange(a - 1)
	}
}

// learned reports whether every picture meets the stopping rule after these steps.
func (stop Stopping) learned(played []experiment.Step, showings int) bool {
	correct := map[string]int{}
	for _, step := range played {
		if step.Trial != nil && int(step.Repetition) > showings-stop.Window {
			correct[step.Trial.Stimulus] += experiment.CountCorrect([]experiment.Step{step})
		}
	}
	for _, count := range correct {
		if count < stop.Correct {
			return false
		}
	}
	return true
}
