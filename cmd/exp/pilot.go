package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/exp-runner/exp/experiment"
	"github.com/exp-runner/exp/models"
	"github.com/exp-runner/exp/models/catalog"
	"github.com/exp-runner/exp/models/simulate"
	"github.com/exp-runner/exp/sqlite"
	"github.com/exp-runner/exp/web/pilot"
)

func newPilotCommand(cat *catalog.Catalog) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "pilot STUDY",
		Short: "Send simulated participants through a study on a running server",
		Long: `Simulated participants take the study all at once, through the same HTTP API as
a browser, and retry as it does. They are stored as robots, apart from people, and
are never paid. The data folder must be the server's: it holds the key that admits them.`,
		Example: `  exp pilot ae-exp1 --participants 12 --pace 100ms
  exp pilot ae-exp2 --participants 3000 --ramp 5s --duration 60s --json`,
		Args: cobra.ExactArgs(1),
	}
	var config pilot.Config
	dir, flags := dataFlag(cmd), cmd.Flags()
	flags.StringVar(&config.URL, "url", "http://127.0.0.1:8080", "the server's `URL`")
	flags.IntVar(&config.Participants, "participants", 10, "how many take part")
	flags.DurationVar(&config.Pace, "pace", time.Second, "the time between one participant's answers; 0 is flat out")
	flags.DurationVar(&config.Ramp, "ramp", 0, "spread the arrivals over this time")
	flags.DurationVar(&config.Duration, "duration", 0, "stop answering after this time (default: when all have finished)")
	flags.Uint64Var(&config.Seed, "seed", 0, "fixes the plans and the learners; the server still balances the cells (default: random)")
	names := flags.StringSlice("model", nil, "the `models` that play, one for each task (default: a built-in model, or the study's first live file, or stand-in)")
	asJSON := flags.Bool("json", false, "print the result as JSON")
	out := flags.String("out", "", "write the result to this `file`")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		config.Study = args[0]
		study, err := preparePilot(cmd.Context(), cat, *dir, &config)
		if err != nil {
			return err
		}
		if earlier := study.Recruitment.Follows.Study; earlier != "" {
			cmd.PrintErrf("Simulated participants who come back from %s: %d. Any others are new, so pilot that study first.\n", earlier, len(config.Returners))
		}
		request, err := requestModels(cmd, cat, *names, filesOf(cat, study)...)
		if err != nil {
			return err
		}
		request.timed = true
		chosen, err := request.forStudy(study, nil)
		if err != nil {
			return err
		}
		if config.Models, err = chooseRobotModels(study, cat.RobotModelsFor(study), chosen); err != nil {
			return err
		}
		// The pilot's own garbage collection would otherwise be measured as the server's latency.
		defer allowGarbage(384<<20, 100)()
		result, err := pilot.Run(cmd.Context(), config)
		if result.Participants == 0 {
			return err
		}
		return errors.Join(err, writeResult(cmd, *out, func(w io.Writer) error {
			if *asJSON {
				return json.NewEncoder(w).Encode(result)
			}
			_, err := fmt.Fprintf(w, "%d of %d simulated participants reached an end (%d screened out) in %.1f s.\n"+
				"%d trials were acknowledged, half within %.1f ms and 99%% within %.1f ms. %d requests failed.\n",
				result.Completed, result.Participants, result.ScreenedOut, result.Seconds, result.AcknowledgedTrials, result.AckP50MS, result.AckP99MS, result.Errors)
			return err
		}))
	}
	return cmd
}

// chooseRobotModels puts the chosen models in place of the usual ones for their tasks, once each has played the study through.
func chooseRobotModels(study *experiment.Study, usual, chosen models.List) (models.List, error) {
	if len(chosen) == 0 {
		return usual, nil
	}
	populations, err := simulate.Populations(chosen, nil, simulate.Skilled)
	if err != nil {
		return nil, err
	}
	cohort, err := simulate.NewCohort(study, 1, populations...)
	if err != nil {
		return nil, err
	}
	_, err = cohort.Member(0)
	replaced := func(m *models.Model) bool {
		return len(m.Others) == 0 && len(chosen.For(m.Task(), m.Paradigm.Name)) > 0
	}
	return slices.Concat(chosen, slices.DeleteFunc(usual, replaced)), err
}

// preparePilot reads the study, its version and the robots' key, once the server is up.
func preparePilot(ctx context.Context, cat *catalog.Catalog, dir string, config *pilot.Config) (_ *experiment.Study, err error) {
	if err := awaitServer(ctx, config.URL); err != nil {
		return nil, err
	}
	db, err := sqlite.OpenReadOnly(ctx, dir, cat.Kinds)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	stored, err := db.Study(ctx, config.Study)
	if err != nil {
		return nil, err
	}
	if err := stored.Runnable(); err != nil {
		return nil, err
	}
	config.Version = stored.Version
	if config.Returners, err = pilot.Returners(ctx, db, stored, config.Participants); err != nil {
		return nil, err
	}
	config.RobotKey, err = db.RobotKey(ctx)
	return stored.Study, err
}

// awaitServer keeps a mistyped address from passing for an outage, which robots retry for minutes.
func awaitServer(ctx context.Context, url string) error {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, strings.TrimRight(url, "/")+"/healthz", nil)
	if err != nil || request.URL.Host == "" {
		return fmt.Errorf("--url must look like http://127.0.0.1:8080, not %q", url)
	}
	for {
		response, err := http.DefaultClient.Do(request)
		if err == nil {
			return response.Body.Close()
		}
		select {
		case <-ctx.Done():
			return fmt.Errorf("no server answers at %s; start exp serve, or name its address with --url", url)
		case <-time.After(100 * time.Millisecond):
		}
	}
}
