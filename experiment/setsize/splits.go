package setsize

import (
	"strconv"
	"strings"
)

// standardSplits shares pictures among keys, by the number of keys and the set size, so that nobody can
// answer by elimination. Those for three keys and two to six pictures are the paper's.
var standardSplits = [MaxKeys + 1][MaxStimuli + 1][]string{
	2: {
		1: {"1-0"},
		2: {"1-1", "2-0"},
		3: {"2-1"},
		4: {"2-2", "3-1"},
		5: {"3-2", "4-1"},
		6: {"3-3", "4-2"},
		7: {"4-3", "5-2"},
		8: {"4-4", "5-3"},
	},
	3: {
		1: {"1-0-0"},
		2: {"1-1-0"},
		3: {"1-1-1", "2-1-0"},
		4: {"2-1-1", "2-2-0"},
		5: {"2-2-1", "3-1-1", "3-2-0"},
		6: {"2-2-2", "3-2-1"},
		7: {"3-2-2", "3-3-1", "4-2-1"},
		8: {"3-3-2", "4-2-2", "4-3-1"},
	},
	4: {
		1: {"1-0-0-0"},
		2: {"1-1-0-0"},
		3: {"1-1-1-0", "2-1-0-0"},
		4: {"1-1-1-1", "2-1-1-0"},
		5: {"2-1-1-1", "2-2-1-0"},
		6: {"2-2-1-1", "3-1-1-1", "2-2-2-0"},
		7: {"2-2-2-1", "3-2-1-1"},
		8: {"2-2-2-2", "3-2-2-1"},
	},
}

// actionsOf turns a split such as "2-1-0" into an action for each picture: 0, 0, 1. It is nil unless there is a count for each key.
func actionsOf(split string, keys int) []int {
	counts := strings.Split(split, "-")
	if len(counts) != keys {
		return nil
	}
	actions := make([]int, 0, MaxStimuli)
	for action, text := range counts {
		count, err := strconv.Atoi(text)
		if err != nil || count > MaxStimuli {
			return nil
		}
		for range count {
			actions = append(actions, action)
		}
	}
	return actions
}
