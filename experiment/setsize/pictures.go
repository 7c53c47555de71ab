package setsize

import (
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/exp-runner/exp/experiment"
	"github.com/exp-runner/exp/experiment/media"
)

// categories returns the study's own pictures, or else the built-in ones, which callers must not modify.
func (t *Task) categories() []Category {
	if len(t.Pictures) > 0 {
		return t.Pictures
	}
	return builtIn()
}

var builtIn = sync.OnceValue(func() []Category {
	categories := make([]Category, media.Categories)
	for c := range categories {
		for item := range media.CategorySize {
			categories[c].Files = append(categories[c].Files, media.Object(c, item))
		}
	}
	return categories
})

// deal gives each block its pictures, from a category of its own, and the right key for each.
func (t *Task) deal(draw experiment.Draw, blocks []block, categories []Category) {
	met := slices.ContainsFunc(categories, func(c Category) bool { return staleness(draw, c, len(c.Files)) > 0 })
	if met {
		categories = freshest(draw, blocks, categories)
	}
	pictures := 0
	for i := range blocks {
		pictures += blocks[i].size
	}
	all := make([]string, 0, pictures)
	for i := range blocks {
		b, files := &blocks[i], categories[i].Files
		if !met && len(t.Pictures) == 0 && t.largest() <= paperSize {
			// The paper's design draws from six in each category, and a seed must keep giving it the same plan.
			files = files[:paperSize]
		}
		r := draw.Rand(2 * b.stream)
		for j, key := range rightKeys(r, b.split, len(t.Keys)) {
			b.correct[j] = int8(key)
		}
		shuffled := make([]string, len(files))
		for j, from := range r.Perm(len(files)) {
			shuffled[j] = files[from]
		}
		if !met {
			shuffled = shuffled[:b.size]
		}
		all = append(all, experiment.UnseenFiles(draw, shuffled, b.size)[:b.size]...)
		b.pictures = slices.Clip(all[len(all)-b.size:])
	}
}

// rightKeys draws the right key, from 0, for each picture of a block.
func rightKeys(r *rand.Rand, split string, keys int) []int {
	actions := experiment.Shuffle(r, actionsOf(split, keys))
	order := r.Perm(keys)
	for i, action := range actions {
		actions[i] = order[action]
	}
	return actions
}

// freshest returns a category for each block of someone who has met some of the pictures. The largest blocks
// choose first, since any category that has enough new pictures for one of them would also serve a smaller block.
func freshest(draw experiment.Draw, blocks []block, categories []Category) []Category {
	left, chosen := slices.Clone(categories), make([]Category, len(blocks))
	for size := MaxStimuli; size > 0; size-- {
		for i, b := range blocks {
			if b.size != size {
				continue
			}
			best := 0
			for j := range left {
				if staleness(draw, left[j], size) < staleness(draw, left[best], size) {
					best = j
				}
			}
			chosen[i] = left[best]
			left = slices.Delete(left, best, best+1)
		}
	}
	return chosen
}

// staleness is 0 for a category that has n pictures that are new to the participant. It grows
// with the number that would have to come again, and with how lately they were shown.
func staleness(draw experiment.Draw, category Category, n int) (sum int) {
	sessions := make([]int, len(category.Files))
	for i, file := range category.Files {
		sessions[i] = draw.LastShown(file)
	}
	slices.Sort(sessions)
	for _, session := range sessions[:min(n, len(sessions))] {
		sum += session
	}
	return sum
}

// largest returns the size of the largest set.
func (t *Task) largest() (size int) {
	for _, b := range t.Blocks {
		size = max(size, b.Size)
	}
	return size
}
