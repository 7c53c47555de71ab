package models

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/exp-runner/exp/experiment"
)

// Axis is one free parameter, on its search scale.
type Axis struct {
	// Param is the parameter's declaration, or that of its scaled product.
	Param *Param
	// Index is the parameter's position in the model's Params.
	Index int
	// Limits and Start are on the search scale. For a whole number they reach
	// half a step past each end, so that every value has an equal share.
	Limits, Start Interval
	// mass is the distribution function of the prior at the limits, before it is truncated.
	mass Interval
}

// Quantile returns the point below which the population prior has mass u.
func (a *Axis) Quantile(u float64) float64 {
	if a.Param.Whole {
		return a.Limits.At(u)
	}
	return a.Limits.Clamp(a.prior().Quantile(Interval{0, 1}.Clamp(a.mass.At(u))))
}

// LogPrior returns the log density of the population prior at x.
func (a *Axis) LogPrior(x float64) float64 {
	switch {
	case !(x >= a.Limits.Min && x <= a.Limits.Max):
		return math.Inf(-1)
	case a.Param.Whole:
		return -math.Log(a.Limits.Max - a.Limits.Min)
	}
	return a.prior().LogProb(x) - math.Log(a.mass.Max-a.mass.Min)
}

// prior returns the prior before it is truncated.
func (a *Axis) prior() distuv.Normal {
	return distuv.Normal{Mu: a.Param.Prior.Mean, Sigma: a.Param.Prior.SD}
}

func (a *Axis) setLimits(limits Interval) {
	a.Limits, a.mass = limits, Interval{a.prior().CDF(limits.Min), a.prior().CDF(limits.Max)}
}

// extendDown lowers the limit and the start range of a product's axis until they cover those of the plain
// rate, when the other factor is fixed at exp(shift). A tiny factor would otherwise allow only huge rates.
func (a *Axis) extendDown(rate Axis, shift float64) {
	// A search would spread its points too thinly over a start range of more than this many log units.
	const widest = 20
	a.setLimits(Interval{min(a.Limits.Min, rate.Limits.Min+shift), a.Limits.Max})
	a.Start.Min = min(a.Start.Min, rate.Start.Min+shift)
	a.Start.Max = min(a.Start.Max, a.Start.Min+widest)
}

// Space is a model with some parameters fixed. A point x has one coordinate
// per axis; params holds a plain value for each of the model's Params.
type Space struct {
	Model *Model
	Axes  []Axis
	fixed []float64
	// rate and by are the positions of a scaled product's factors, or -1.
	rate, by int
	// absent is the position of a product's factor that is fixed at 0 and so has no effect, or -1.
	absent int
	// ties holds the positions of each tied parameter and of the one that it follows.
	ties [][2]int
}

// Space returns the model with the given parameters fixed.
func (m *Model) Space(fixed Values) (*Space, error) {
	s := &Space{Model: m, fixed: make([]float64, len(m.Params)), rate: -1, by: -1, absent: -1}
	given := fixed
	fixed = Values{}
	maps.Copy(fixed, m.Fixed)
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if fixed[name] = given[name]; m.Index(name) < 0 || !m.allows(name, given[name]) {
			return nil, experiment.Errorf(experiment.Invalid, "%s has no parameter %q; it has %s", m.Name, name, m.ParamNames())
		}
		if err := m.Params[m.Index(name)].Check(given[name]); err != nil {
			return nil, experiment.Errorf(experiment.Invalid, "%s: %v", m.Name, err)
		}
	}
	for follower, leader := range m.Tied {
		if v, ok := fixed[leader]; ok {
			fixed[follower] = v
		} else {
			s.ties = append(s.ties, [2]int{m.Index(follower), m.Index(leader)})
		}
	}
	for name, v := range fixed {
		s.fixed[m.Index(name)] = v
	}
	for i := range m.Params {
		p := &m.Params[i]
		_, isFixed := fixed[p.Name]
		if p.Scaled != nil {
			if v, ok := fixed[p.Scaled.By]; ok && v == 0 {
				s.absent = m.Index(p.Scaled.By)
			} else {
				s.rate, s.by = i, m.Index(p.Scaled.By)
				p = &p.Scaled.Product
			}
		}
		if isFixed || m.Tied[m.Params[i].Name] != "" {
			continue
		}
		axis := newAxis(p, i)
		if i == s.rate && s.fixed[s.by] > 0 {
			axis.extendDown(newAxis(&m.Params[i], i), math.Log(s.fixed[s.by]))
		}
		s.Axes = append(s.Axes, axis)
	}
	return s, nil
}

// allows reports whether a user may hold a parameter at a value, given what the model itself holds.
func (m *Model) allows(name string, v float64) bool {
	own, isFixed := m.Fixed[name]
	return m.Tied[name] == "" && (!isFixed || own == v)
}

// Spaces fixes, in each model, those of the values that it has. A value named
// model.parameter goes to that model alone. It refuses one that no model has.
func Spaces(chosen []*Model, fixed Values) ([]*Space, error) {
	spaces, unused := make([]*Space, len(chosen)), maps.Clone(fixed)
	var lists []string
	for i, m := range chosen {
		own := Values{}
		for _, p := range m.Params {
			whole, _, _ := strings.Cut(p.Name, LabelSeparator)
			for _, name := range []string{whole, p.Name, m.Name + "." + whole, m.Name + "." + p.Name} {
				if v, ok := fixed[name]; ok && m.allows(p.Name, v) {
					own[p.Name] = v
					delete(unused, name)
				}
			}
		}
		var err error
		if spaces[i], err = m.Space(own); err != nil {
			return nil, err
		}
		lists = append(lists, m.Name+" has "+m.ParamNames())
	}
	if len(unused) > 0 {
		return nil, experiment.Errorf(experiment.Invalid, "there is no parameter %q; %s",
			slices.Min(slices.Collect(maps.Keys(unused))), strings.Join(lists, "; "))
	}
	return spaces, nil
}

func newAxis(p *Param, index int) Axis {
	if p.Whole {
		all := Interval{p.Range.Min - 0.5, p.Range.Max + 0.5}
		return Axis{Param: p, Index: index, Limits: all, Start: all}
	}
	scaled := func(i Interval) Interval { return Interval{p.ToScale(i.Min), p.ToScale(i.Max)} }
	axis := Axis{Param: p, Index: index, Start: scaled(p.Start)}
	axis.setLimits(scaled(p.Limits))
	return axis
}

// Vector returns the values in the order of the model's Params. It needs one
// for each.
func (m *Model) Vector(values Values) ([]float64, error) {
	s, err := m.Space(values)
	if err != nil {
		return nil, err
	}
	if len(s.Axes) > 0 {
		return nil, experiment.Errorf(experiment.Invalid, "%s needs a value for %s; its parameters are %s",
			m.Name, m.Params[s.Axes[0].Index].Name, m.ParamNames())
	}
	return s.fixed, nil
}

// ParamNames lists the parameters, for a message.
func (m *Model) ParamNames() string {
	names := make([]string, len(m.Params))
	for i := range m.Params {
		name := m.Params[i].Name
		if v, ok := m.Fixed[name]; ok {
			name += fmt.Sprintf(" (fixed at %g)", v)
		} else if m.Tied[name] != "" {
			name += " (tied to " + m.Tied[name] + ")"
		}
		names[i] = name
	}
	return strings.Join(names, ", ")
}

// Decode writes the parameters at the point x.
func (s *Space) Decode(x, params []float64) {
	copy(params, s.fixed)
	scaled := false
	for i := range s.Axes {
		a := &s.Axes[i]
		params[a.Index] = a.Param.FromScale(x[i])
		scaled = scaled || a.Index == s.rate
	}
	// A tie can hold either factor of the product, so ties are made before and after it is divided.
	if s.tie(params); scaled {
		params[s.rate] /= params[s.by]
		s.tie(params)
	}
}

func (s *Space) tie(params []float64) {
	for _, tie := range s.ties {
		params[tie[0]] = params[tie[1]]
	}
}

// Encode writes the point within the limits that is nearest to the parameters.
func (s *Space) Encode(params, x []float64) {
	for i := range s.Axes {
		a := &s.Axes[i]
		x[i] = a.Limits.Clamp(a.Param.ToScale(s.searched(params, a.Index)))
	}
}

// searched returns the plain value that stands for parameter i in searches and priors.
func (s *Space) searched(params []float64, i int) float64 {
	if i == s.rate {
		return params[i] * params[s.by]
	}
	return params[i]
}

// LogDensity returns logpost minus loglik.
func (s *Space) LogDensity(params []float64) float64 {
	sum := 0.0
	for i := range s.Model.Params {
		p := &s.Model.Params[i]
		if i == s.rate {
			p = &p.Scaled.Product
		}
		if p.LogDensity != nil && i != s.absent {
			sum += p.LogDensity(s.searched(params, i))
		}
	}
	return sum
}

// Values names the parameters, and adds [ScaledRate] where the model has one.
func (s *Space) Values(params []float64) Values {
	values := make(Values, len(params)+1)
	for i := range s.Model.Params {
		p := &s.Model.Params[i]
		values[p.Name] = params[i]
		if p.Scaled != nil {
			values[ScaledRate] = params[i] * params[s.Model.Index(p.Scaled.By)]
		}
	}
	return values
}
