// Package modelfile turns a modeller's text file into an ordinary [models.Model].
//
// [Parse] reads a file. A [Library] finds files and their bases, and binds one
// to a [Design], the labels of a table or a study. [Verify] then finds the
// mistakes that show only on trials.
//
// A bound file is compiled as trials arrive. Its functions are traced on a
// trial (package lang), which settles every index, loop and test that depends
// on the trials alone, and leaves arithmetic (package graph) that becomes a
// [lanes.Program]. That program then serves every trial that would settle those
// questions in the same way.
package modelfile

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/exp-runner/exp/models"
	"github.com/exp-runner/exp/models/modelfile/internal/graph"
	"github.com/exp-runner/exp/models/modelfile/internal/lang"
)

// Extension ends the name of a model file.
const Extension = ".star"

// The limits on a file. Package lang has those on its state and its work.
const (
	MaxBytes      = 64 << 10
	MaxParameters = 32
)

// modelName is slow to compile, and most commands never need it.
var modelName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\pL\pN][\pL\pN_.+-]{0,63}$`) })

// NameRule tells a user what [IsName] accepts.
const NameRule = "use up to 64 letters, digits, - and _, and neither all nor none"

// IsName reports whether a model can have this name.
func IsName(name string) bool {
	return modelName().MatchString(name) && name != "all" && name != "none"
}

// File is a model file that has been read and checked as far as is possible
// without trials. It never changes, so goroutines can share it.
type File struct {
	// Name is the model's name: the last part of Path, without [Extension].
	Name, Path, Text string
	// Description is the first paragraph of the text with which the file opens.
	Description string
	// Params holds the parameters that the file itself declares.
	Params []models.Param
	// Base names the model that a variant changes. It is empty for a new model.
	Base string

	module *lang.Module
	// paramLines holds the line of each of Params.
	paramLines []int
	// These describe a new model.
	start, choose, learn, skip *lang.Function
	continuous                 bool
	// These describe a variant.
	baseLine int
	fix      []setting[float64]
	tie, by  []setting[string]
}

// setting is one entry of a variant's fix, tie or by.
type setting[T any] struct {
	name  string
	value T
	line  int
}

// Parse reads the text of a file. path names the model, and the file in messages. The error is [Mistakes].
func Parse(path, text string) (*File, error) {
	f := &File{Name: strings.TrimSuffix(filepath.Base(path), Extension), Path: path, Text: text}
	switch {
	case !IsName(f.Name):
		return nil, f.mistake(0, "%q cannot be a model's name; %s", f.Name, NameRule)
	case len(text) > MaxBytes:
		return nil, f.mistake(0, "a model file may have %d kB at most", MaxBytes>>10)
	case !utf8.ValidString(text) || strings.ContainsRune(text, 0):
		return nil, f.mistake(0, "this is not plain text in UTF-8")
	}
	r := reader{File: f}
	var errs []*lang.Error
	if f.module, errs = lang.Load(strings.TrimPrefix(text, "\uFEFF")); errs == nil {
		r.read()
	}
	for _, e := range errs {
		r.refuse(e.Line, "%s", e.Cause)
	}
	if len(r.mistakes) > 0 {
		slices.SortStableFunc(r.mistakes, func(a, b Mistake) int { return a.Line - b.Line })
		return nil, r.mistakes[:min(len(r.mistakes), lang.MaxMistakes)]
	}
	return f, nil
}

// Recorded lists the names that the file gives to record.
func (f *File) Recorded() []string { return slices.Clone(f.module.Recorded) }

// reader takes a file's declarations from its top-level values.
type reader struct {
	*File
	mistakes Mistakes
}

func (r *reader) refuse(line int, format string, args ...any) {
	r.mistakes = append(r.mistakes, r.mistake(line, format, args...)...)
}

func (r *reader) read() {
	summary, _, _ := strings.Cut(strings.TrimSpace(r.module.Doc), "\n\n")
	r.Description = strings.TrimSuffix(strings.Join(strings.Fields(summary), " "), ".")
	r.readParameters()
	base, line := r.module.Global("base")
	if base == nil {
		r.forbid("belongs to a variant, which needs a base, as in base = \"rlwm\"", "fix", "tie", "by")
		r.readFunctions()
		return
	}
	if r.Base, _ = base.(string); r.Base == "" {
		r.refuse(line, "base must name a model or a file, as in base = \"rlwm\"")
	}
	r.baseLine = line
	r.forbid("cannot be changed by a variant; copy the base's file, and change that", "start", "choose", "learn", "skip", "continuous")
	for _, e := range r.dictionary("fix", `{"bias": 1}`) {
		if n, ok := e.value.(*graph.Node); ok {
			r.fix = append(r.fix, setting[float64]{e.name, n.Value, e.line})
		} else {
			r.refuse(e.line, "%s must be fixed at a number, not %s", e.name, lang.Describe(e.value))
		}
	}
	r.tie, r.by = r.names("tie", `{"alpha_loss": "alpha_gain"}`), r.names("by", `{"decay": "condition"}`)
}

func (r *reader) forbid(why string, names ...string) {
	for _, name := range names {
		if v, line := r.module.Global(name); v != nil {
			r.refuse(line, "%s %s", name, why)
		}
	}
}

// dictionary returns the entries of a top-level dictionary whose keys are text. It may be absent.
func (r *reader) dictionary(name, example string) (entries []setting[lang.Value]) {
	v, line := r.module.Global(name)
	d, ok := v.(lang.Dict)
	for _, e := range d {
		key, isText := e.Key.(string)
		ok, entries = ok && isText, append(entries, setting[lang.Value]{key, e.Value, e.Line})
	}
	if v != nil && !ok {
		r.refuse(line, "%s must be a dictionary with names in quotes, as in %[1]s = %s", name, example)
		return nil
	}
	return entries
}

func (r *reader) names(name, example string) (entries []setting[string]) {
	for _, e := range r.dictionary(name, example) {
		if text, ok := e.value.(string); ok {
			entries = append(entries, setting[string]{e.name, text, e.line})
		} else {
			r.refuse(e.line, "%s needs a name in quotes for %s, as in %[1]s = %[3]s", name, e.name, example)
		}
	}
	return entries
}

func (r *reader) readParameters() {
	for i, e := range r.dictionary("parameters", `{"alpha": parameter(0, 1)}`) {
		declared, ok := e.value.(lang.Parameter)
		if i == MaxParameters {
			r.refuse(e.line, "a model may have %d parameters at most", MaxParameters)
			return
		}
		p, err := newParam(e.name, declared)
		if !ok {
			err = fmt.Errorf("it must be declared as parameter(low, high), not %s", lang.Describe(e.value))
		}
		if err != nil {
			r.refuse(e.line, "the parameter %s: %v", e.name, err)
		}
		r.Params, r.paramLines = append(r.Params, p), append(r.paramLines, e.line)
	}
}

func (r *reader) readFunctions() {
	r.start, r.choose = r.function("start", "p", "t"), r.function("choose", "p", "s", "t")
	r.learn, r.skip = r.function("learn", "p", "s", "t"), r.function("skip", "t")
	if v, _ := r.module.Global("choose"); v == nil {
		r.refuse(0, "a model needs def choose(p, s, t), which returns a probability for each action; a variant needs a base")
	}
	if v, line := r.module.Global("continuous"); v != nil {
		if n, ok := v.(*graph.Node); ok && (n.Is(0) || n.Is(1)) {
			r.continuous = n.Is(1)
		} else {
			r.refuse(line, "continuous must be True or False")
		}
	}
}

// function returns one of the four functions, if the file has it, and checks what it plainly reads.
func (r *reader) function(name string, args ...string) *lang.Function {
	v, line := r.module.Global(name)
	f, ok := v.(*lang.Function)
	if !ok || f.Arguments() != len(args) {
		if v != nil {
			r.refuse(line, "this must be def %s(%s)", name, strings.Join(args, ", "))
		}
		return nil
	}
	if args[0] == "p" {
		for _, use := range f.Uses(0) {
			if r.paramIndex(use.Name) < 0 {
				r.refuse(use.Line, "%s", r.noParameter(use.Name))
			}
		}
	}
	for _, use := range f.Uses(len(args) - 1) {
		if (name == "start" || name == "choose") && isOutcome(use.Name) {
			r.refuse(use.Line, "%s", tooEarly(name, use.Name))
		}
	}
	return f
}

func (f *File) paramIndex(name string) int {
	return slices.IndexFunc(f.Params, func(p models.Param) bool { return p.Name == name })
}

func (f *File) noParameter(name string) string {
	return notAmong("parameter", name, paramNames(f.Params))
}

func paramNames(params []models.Param) []string {
	names := make([]string, len(params))
	for i := range params {
		names[i] = params[i].Name
	}
	return names
}
