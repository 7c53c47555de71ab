package modelfile

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/exp-runner/exp/models"
	"github.com/exp-runner/exp/models/modelfile/internal/lang"
)

// paramName is slow to compile, and most commands never need it.
var paramName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\pL_][\pL\pN_]{0,39}$`) })

// reservedNames are columns of the tables of fits, where each parameter has a column too.
var reservedNames = strings.Fields(`participant model n loglik logpost aic bic group free_params evaluations at_bound spike
	log_evidence ess included task session generator ` + models.ScaledRate)

// Undescribed starts the description of a parameter that a file declares.
const Undescribed = "The parameter "

const (
	// maxWholeValues bounds a whole number's range, since a search tries every value.
	maxWholeValues = 200
	// maxMagnitude keeps finite bounds and priors far from overflowing.
	maxMagnitude = 1e12
	// logitReach and logReach are how far a search may go on those scales: to within 1e-7 of a bound, and up to 9 million.
	logitReach, logReach = 16, 16
	// startReach is the least distance either side of the prior's mean over which a search starts on those scales: two SDs of the default prior.
	startReach = 3
	// plainReach is how far a search may go from 0 where there is no bound, unless the prior reaches further.
	plainReach = 1000
)

// newParam completes a file's declaration with the limits and the start range of a search.
func newParam(name string, d lang.Parameter) (models.Param, error) {
	p := models.Param{
		Name: name, Description: Undescribed + name, Range: models.Interval{Min: d.Low, Max: d.High},
		Prior: models.Normal{Mean: d.Mean, SD: d.SD}, Whole: d.Whole,
	}
	low, high := !math.IsInf(d.Low, -1), !math.IsInf(d.High, 1)
	switch {
	case !paramName().MatchString(name):
		return p, errors.New("a name has up to 40 letters, digits and _, and starts with a letter")
	case slices.Contains(reservedNames, name):
		return p, errors.New("the table of fits has a column of that name; choose another")
	case !(d.Low < d.High):
		return p, fmt.Errorf("the lower bound must be below the upper one, but they are %g and %g", d.Low, d.High)
	case low && math.Abs(d.Low) > maxMagnitude || high && math.Abs(d.High) > maxMagnitude:
		return p, fmt.Errorf("a bound must be within ±%g; write inf for no bound", maxMagnitude)
	case !(math.Abs(d.Mean) <= maxMagnitude && d.SD > 0 && d.SD <= maxMagnitude):
		return p, errors.New("a prior needs a finite mean, and a finite standard deviation above 0")
	case d.Whole && (d.High-d.Low >= maxWholeValues || d.Low != math.Round(d.Low) || d.High != math.Round(d.High)):
		return p, fmt.Errorf("a whole number needs whole bounds, with at most %d values between them", maxWholeValues)
	case d.Whole:
		p.Prior = models.Normal{}
		return p, nil
	}

	// The limits and the start range are worked out on the parameter's scale.
	limits := models.Interval{Min: min(-plainReach, d.Mean-10*d.SD), Max: min(d.High, max(plainReach, d.Mean+10*d.SD))}
	switch {
	case low && high:
		p.Scale, limits = models.Logit, models.Interval{Min: -logitReach, Max: logitReach}
	case low:
		p.Scale, limits = models.Log, models.Interval{Min: -logReach, Max: logReach}
	}
	if d.Mean <= limits.Min || d.Mean-2*d.SD >= limits.Max || p.Scale != models.Linear && d.Mean >= limits.Max {
		return p, fmt.Errorf("the prior's mean is on the %s scale, where it must lie between %g and %g", p.Scale, limits.Min, limits.Max)
	}
	// A best fit ignores priors, but they say where to look first. A narrow one must not narrow the search.
	start := models.Interval{Min: d.Mean - 2*d.SD, Max: d.Mean + 2*d.SD}
	if p.Scale != models.Linear {
		start = models.Interval{Min: min(start.Min, d.Mean-startReach, 0), Max: max(start.Max, d.Mean+startReach, 0)}
	}
	p.Limits = models.Interval{Min: p.FromScale(limits.Min), Max: p.FromScale(limits.Max)}
	p.Start = models.Interval{Min: p.FromScale(limits.Clamp(start.Min)), Max: p.FromScale(limits.Clamp(start.Max))}
	if math.IsInf(p.ToScale(p.Limits.Min), 0) || math.IsInf(p.ToScale(p.Limits.Max), 0) || !(p.Start.Min < p.Start.Max) {
		return p, errors.New("its range or its prior is too narrow for numbers of this size; subtract a constant from it")
	}
	return p, nil
}
