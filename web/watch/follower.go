package watch

import (
	"fmt"
	"math"
	"runtime/debug"
	"slices"

	"github.com/exp-runner/exp/experiment"
	"github.com/exp-runner/exp/models/catalog"
	"github.com/exp-runner/exp/models/compare"
	"github.com/exp-runner/exp/models/live"
)

// Follower takes a study's live models through one participant's log.
type Follower struct {
	// Next is the number of the first step that it has not seen.
	Next int

	study                   *experiment.Study
	participant, group, arm string
	// paradigms are those that the participant plays, once the first has begun.
	paradigms experiment.Paradigms
	// catalog gains the study's own models when the first task begins. Holding it keeps them shared with other followers.
	catalog *catalog.Catalog
	priors  *live.Priors
	// A detailed follower keeps every task and forecast. Any other keeps only the particles of the paradigm under way, and of any that comes again.
	detailed bool
	tasks    []*Predictions
	latest   *Predictions
}

func (e *Engine) newFollower(study *experiment.Study, p *experiment.Participant, detailed bool) *Follower {
	return &Follower{study: study, participant: p.Name(), group: p.Group, arm: p.Arm, catalog: e.Catalog, priors: e.priors, detailed: detailed}
}

// Predictions are what the live models have made of one participant's trials of one paradigm.
type Predictions struct {
	experiment.Paradigm
	// Tracker is nil if the task has no live models, or if they failed with Err.
	Tracker *live.Tracker
	Err     error
	// Forecasts has an entry for each answered main trial.
	Forecasts []Forecast
	// Recorded holds what each of the tracker's predictors records, once there is a forecast.
	Recorded [][]Track
}

// Forecast is what the models made of a trial. Its lists follow the tracker's predictors.
type Forecast struct {
	Seq int
	// Chances are the probabilities that were given to the choice beforehand.
	Chances []experiment.Number
	// Probed are the probe's measures afterwards.
	Probed []experiment.Number
}

// Paradigms returns those that the participant plays, in their order.
func (f *Follower) Paradigms() experiment.Paradigms {
	if f.paradigms == nil {
		f.catalog = f.catalog.For(f.study)
		f.paradigms = f.study.PlayedIn(f.arm, f.catalog.Paradigms(f.study))
	}
	return f.paradigms
}

// Predictions returns those for the paradigm that has a part, which are empty if it has yet to begin.
func (f *Follower) Predictions(task, part string) *Predictions {
	for _, p := range f.tasks {
		if p.Has(task, part) {
			return p
		}
	}
	p := &Predictions{Paradigm: experiment.Paradigm{Task: task}}
	p.Guard(func() (err error) {
		p.Paradigm = f.Paradigms().Of(task, part)
		if chosen := f.catalog.LiveModels(f.study, task).For(task, part); len(chosen) > 0 {
			if p.Tracker, err = f.priors.Track(chosen...); err == nil {
				p.Tracker.Participant, p.Tracker.Group = f.participant, f.group
			}
		}
		return err
	})
	if !f.detailed {
		f.tasks = slices.DeleteFunc(f.tasks, func(earlier *Predictions) bool { return len(earlier.Parts) < 2 })
	}
	f.tasks = append(f.tasks, p)
	return p
}

// follow learns from an entry if it is the next in the log, and ignores it otherwise.
func (f *Follower) follow(entry *experiment.Entry) {
	if entry.Seq != f.Next {
		return
	}
	f.Next++
	t := entry.Trial
	if t == nil || !t.Stage.Main() {
		return
	}
	p := f.Predictions(t.Task, t.PartName())
	if f.latest = p; p.Tracker == nil {
		return
	}
	p.Guard(func() error {
		if f.detailed && t.Answered() {
			p.record(t)
		}
		if err := p.Tracker.Observe(t); err != nil || !f.detailed || !t.Answered() {
			return err
		}
		forecast := Forecast{Seq: entry.Seq}
		probe := f.catalog.Task(t.Task).Probe
		for _, predictor := range p.Tracker.Predictors {
			var probed experiment.Number
			if probe != nil && predictor.Err == nil {
				probed = probe(predictor, t)
			}
			forecast.Chances, forecast.Probed = append(forecast.Chances, predictor.Latest), append(forecast.Probed, probed)
		}
		p.Forecasts = append(p.Forecasts, forecast)
		return nil
	})
}

// Guard runs the models' code. If that fails or panics, the task gets no more
// predictions, because its particles may be only half updated.
func (p *Predictions) Guard(work func() error) {
	if p.Err = safely(work); p.Err != nil {
		p.Tracker = nil
		logFailure("a live model failed", p.Err, "task", p.Task)
	}
}

// safely runs a model's code, and returns a panic as an error.
func safely(work func() error) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("panic: %v\n%s", p, debug.Stack())
		}
	}()
	return work()
}

// Leader is the model that has predicted a participant best in their current task.
type Leader struct {
	// Model is empty before the first answer, if it has no rival, and while it is tied with one.
	Model string
	// Probability is its posterior probability among the live models.
	Probability float64
}

// Leader returns the leading model.
func (p *Predictions) Leader() Leader {
	if p.Tracker == nil || len(p.Tracker.Predictors) == 1 {
		return Leader{}
	}
	shares := p.Tracker.Shares()
	logShares := make([]float64, len(shares))
	for i, share := range shares {
		logShares[i] = math.Log(share)
	}
	leaders := compare.Leaders(logShares)
	if len(leaders) != 1 || p.Tracker.Predictors[leaders[0]].N == 0 {
		return Leader{}
	}
	return Leader{p.Tracker.Predictors[leaders[0]].Model.Name, shares[leaders[0]]}
}

// leader returns the leader in the latest task.
func (f *Follower) leader() Leader {
	if f.latest == nil {
		return Leader{}
	}
	return f.latest.Leader()
}

// bytes returns the memory that all particles take.
func (f *Follower) bytes() (bytes int) {
	for _, p := range f.tasks {
		if p.Tracker != nil {
			bytes += p.Tracker.Bytes()
		}
	}
	return bytes
}

func (f *Follower) pack() {
	for _, p := range f.tasks {
		if p.Tracker != nil {
			p.Tracker.Pack()
		}
	}
}
