package experiment

import "unsafe"

// partBytes is a rough figure for what a part's functions hold.
const partBytes = 512

// Bytes estimates the memory that the run holds, apart from what all participants share.
func (r *Run) Bytes() int {
	size := uintptr(len(r.parts)*partBytes) + uintptr(cap(r.steps))*unsafe.Sizeof(Step{})
	screens, options := map[*Screen]bool{}, map[*Option]bool{}
	for _, step := range r.steps {
		s := step.Screen
		if s.Shared || screens[s] {
			continue
		}
		screens[s] = true
		size += unsafe.Sizeof(*s) + uintptr(len(s.Questions))*unsafe.Sizeof(Question{})
		if len(s.Options) > 0 && !options[&s.Options[0]] {
			options[&s.Options[0]] = true
			size += uintptr(len(s.Options)) * unsafe.Sizeof(Option{})
		}
		if s.Trial == nil {
			size += uintptr(len(s.Text))
		} else if !s.SharedTrial {
			size += unsafe.Sizeof(*s.Trial) + uintptr(len(s.Trial.Details))*unsafe.Sizeof(Detail{})
		}
	}
	return int(size)
}
