// Package pilot sends simulated participants through a study, over the same
// HTTP API as a browser. The server stores them as robots, apart from people.
package pilot

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/exp-runner/exp/experiment"
	"github.com/exp-runner/exp/models"
)

// MaxParticipants is the size of the largest pilot.
const MaxParticipants = 50000

// Config describes a pilot.
type Config struct {
	// URL is the server's address, with any base path.
	URL     string
	Study   string
	Version int
	// RobotKey is the secret of the server's data folder.
	RobotKey     string
	Participants int
	// Returners are the first of them. Any others are new, even to a later session.
	Returners []Returner
	// Models are those that the robots play by, at most one for each task. In any other task they answer correctly.
	Models models.List
	// Pace is the time between one robot's answers; 0 is as fast as possible.
	Pace time.Duration
	// Ramp spreads the arrivals evenly over this time.
	Ramp time.Duration
	// Duration, unless 0, is when the robots stop answering.
	Duration time.Duration
	// Seed fixes each robot's plan and parameters. 0 picks one at random.
	Seed uint64
	// Transport, if set, carries the requests.
	Transport http.RoundTripper
}

// Result is what a pilot measured.
type Result struct {
	Participants int `json:"participants"`
	// Completed counts all who reached an end screen, ScreenedOut those of them
	// who were turned away, and GaveUp those whom a failure stopped.
	Completed          int `json:"completed"`
	ScreenedOut        int `json:"screened_out"`
	GaveUp             int `json:"gave_up"`
	AcknowledgedTrials int `json:"acknowledged_trials"`
	// Errors counts failed requests, including those that succeeded when retried.
	Errors int `json:"errors"`
	// An acknowledgement is timed from the moment the answer was due, so that
	// time spent queued behind a slow request counts.
	AckP50MS   float64 `json:"ack_p50_ms"`
	AckP99MS   float64 `json:"ack_p99_ms"`
	AckMaxMS   float64 `json:"ack_max_ms"`
	EntryP99MS float64 `json:"entry_p99_ms"`
	Seconds    float64 `json:"seconds"`
}

// Run plays the pilot until everyone has finished, its duration is over or ctx
// ends. The error is the first that made a robot give up; the result still holds.
func Run(ctx context.Context, config Config) (Result, error) {
	if config.Participants < 1 || config.Participants > MaxParticipants {
		return Result{}, experiment.Errorf(experiment.Invalid, "a pilot has 1 to %d participants, not %d", MaxParticipants, config.Participants)
	}
	if min(config.Pace, config.Ramp, config.Duration) < 0 {
		return Result{}, experiment.Errorf(experiment.Invalid, "the pace, the ramp and the duration cannot be negative")
	}
	config.URL, config.Seed = strings.TrimRight(config.URL, "/"), cmp.Or(config.Seed, rand.Uint64())
	server, err := url.Parse(config.URL)
	if err != nil || server.Host == "" || server.Scheme != "http" && server.Scheme != "https" {
		return Result{}, experiment.Errorf(experiment.Invalid, "the server's address must look like http://127.0.0.1:8080, not %q", config.URL)
	}
	start := time.Now()
	answering := ctx
	if config.Duration > 0 {
		var cancel context.CancelFunc
		answering, cancel = context.WithTimeout(ctx, config.Duration)
		defer cancel()
	}
	robots := make([]robot, config.Participants)
	failures := make([]error, len(robots))
	var playing sync.WaitGroup
	for i := range robots {
		playing.Go(func() {
			if sleepUntil(answering, start.Add(config.Ramp*time.Duration(i)/time.Duration(len(robots)))) {
				failures[i] = robots[i].play(ctx, answering, &config, server, i)
			}
		})
	}
	playing.Wait()

	result := Result{Participants: len(robots), Seconds: time.Since(start).Seconds()}
	var acks, entries []float64
	var first error
	for i := range robots {
		r := &robots[i]
		acks, entries = append(acks, r.ackMS...), append(entries, r.entryMS...)
		result.AcknowledgedTrials += r.trials
		result.Errors += r.client.failures
		if r.end != nil {
			result.Completed++
			if r.end.Status == string(experiment.ScreenedOut) {
				result.ScreenedOut++
			}
		}
		if failures[i] != nil && !errors.Is(failures[i], context.Canceled) {
			result.GaveUp++
			first = cmp.Or(first, failures[i])
		}
	}
	slices.Sort(acks)
	slices.Sort(entries)
	result.AckP50MS, result.AckP99MS, result.AckMaxMS = quantile(acks, 0.5), quantile(acks, 0.99), quantile(acks, 1)
	result.EntryP99MS = quantile(entries, 0.99)
	return result, cmp.Or(first, ctx.Err())
}

func quantile(sorted []float64, p float64) float64 {
	if len(sorted) == 0 {
		return 0
	}
	return stat.Quantile(p, stat.Empirical, sorted, nil)
}

// sleepUntil reports whether the time came before ctx ended. It looks at ctx only now and
// then, because thousands of robots that waited on one channel would contend for its lock.
func sleepUntil(ctx context.Context, t time.Time) bool {
	const nap = time.Second
	if end, ok := ctx.Deadline(); ok && end.Before(t) {
		<-ctx.Done()
	}
	for wait := time.Until(t); wait > 0 && ctx.Err() == nil; wait = time.Until(t) {
		time.Sleep(min(wait, nap))
	}
	return ctx.Err() == nil
}

func msSince(t time.Time) float64 { return float64(time.Since(t).Microseconds()) / 1000 }
