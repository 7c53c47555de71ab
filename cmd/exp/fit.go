package main

import (
	"io"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/exp-runner/exp/experiment"
	"github.com/exp-runner/exp/models"
	"github.com/exp-runner/exp/models/catalog"
	"github.com/exp-runner/exp/models/fit"
	"github.com/exp-runner/exp/models/modelfile"
	"github.com/exp-runner/exp/models/posterior"
)

const methodHelp = "the `method`: posterior for means and intervals, map for the best fit"

// fitMethod returns the method that --method names.
func fitMethod(name string) (fit.Method, error) {
	switch name {
	case "map":
		return fit.Search, nil
	case "posterior":
		return posterior.Fit, nil
	}
	return nil, experiment.Errorf(experiment.Invalid, "--method is posterior or map, not %q", name)
}

func newFitCommand(cat *catalog.Catalog) *cobra.Command {
	var (
		names, fix  []string
		method, out string
		options     fit.Options
	)
	cmd := &cobra.Command{
		Use:   "fit TRIALS... --model M[,M...]",
		Short: "Fit models to each participant",
		Long: `Fit models to each participant, on every core, and write one row per participant
and model. Parameters are posterior means with 90% intervals; --method map gives
the best fit, as the papers do. Either way loglik, aic and bic are those of the
best fit. With every parameter fixed, it only evaluates the likelihood.
--method hierarchical fits everyone together, with effects of groups and covariates.
The result depends on --seed, never on the number of cores.

` + modelsHelp(cat) + "\n" + trialsHelp,
		Example: `  exp fit trials.csv --model ecpg,cpg,rlpg --out fits.csv
  exp fit trials.csv --model all --method map
  exp fit trials.csv --model rlwm --method hierarchical --effects group --population population.csv
  exp fit trials.csv --model q,mine.star
  exp fit trials.csv --model ecpg --fix lambda=0.1
  exp fit trials.csv --model all --shard 3/20 --out fits-03.csv`,
		Args: cobra.MinimumNArgs(1),
	}
	trials, flags := addTrialFlags(cmd, cat.TableKinds()), cmd.Flags()
	flags.StringSliceVar(&names, "model", nil, "the `models` to fit, or all for every model of the table's tasks")
	flags.StringVar(&method, "method", "posterior", methodHelp+", hierarchical to fit everyone together")
	flags.StringSliceVar(&fix, "fix", nil, "hold parameters at `name=value,...` in the models that have them; model.name picks one")
	flags.Uint64Var(&options.Seed, "seed", 1, "the `seed` of the search and the sampler")
	flags.Var(&options.Shard, "shard", "make only part I of N of the fits; the parts' rows, in order, are the whole result")
	flags.StringVar(&out, "out", "", "write to this `file` instead of standard output")
	together := addPopulationFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		// A search makes much garbage beside a small heap, which Go would collect hundreds of times.
		defer allowGarbage(64<<20, 100)()
		request, err := needModels(cmd, cat, names)
		if err != nil {
			return err
		}
		hierarchical := method == string(experiment.Hierarchical)
		if options.Method, err = fitMethod(method); err != nil && !hierarchical {
			return experiment.Errorf(experiment.Invalid, "--method is posterior, map or hierarchical, not %q", method)
		}
		if err := together.check(cmd, hierarchical, out); err != nil {
			return err
		}
		if options.Fixed, err = models.ParseValues(fix); err != nil {
			return experiment.Errorf(experiment.Invalid, "--fix: %v", err)
		}
		trials.options.Extra = append(request.columns(), together.columns()...)
		data, err := trials.load(cmd, args...)
		if err != nil {
			return err
		}
		chosen, err := request.forTable(data.Series, options.Fixed)
		if err != nil {
			return err
		}
		if err := fit.CheckNames(chosen, method != "map"); err != nil {
			return err
		}
		options.Progress = showProgress(cmd, "Fitting")
		if hierarchical {
			return together.run(cmd, trials, chosen, data.Series, options, out)
		}
		// The file is opened first, so that a bad path does not cost a long job.
		return writeResult(cmd, out, func(w io.Writer) error {
			cohort, err := fit.All(cmd.Context(), chosen, data.Series, options)
			if err != nil {
				return err
			}
			explainFits(cmd, cohort)
			return fit.Write(w, fit.Fields(chosen, method != "map"), cohort.Results)
		})
	}
	return cmd
}

func explainFits(cmd *cobra.Command, cohort *fit.Cohort) {
	for _, note := range cohort.Notes {
		cmd.PrintErrln(note)
	}
	for _, r := range cohort.Results {
		if math.IsInf(r.LogLik, -1) {
			cmd.PrintErrf("%s gives participant %s's choices zero likelihood at these parameters.\n", r.Model, r.Participant)
		}
	}
}

func tasksOf(series []experiment.Series) []string {
	var tasks []string
	for _, s := range series {
		if !slices.Contains(tasks, s.Task) {
			tasks = append(tasks, s.Task)
		}
	}
	return tasks
}

// modelsHelp lists the models by task.
func modelsHelp(cat *catalog.Catalog) string {
	var help, task string
	for _, m := range cat.Models {
		if m.Task() != task {
			task = m.Task()
			help += "\n  " + task + ":"
		}
		help += " " + m.Name
	}
	help += "\n  files to copy: " + strings.Join(modelfile.ShippedNames(), " ")
	return "The models, by task:\n" + help + "\n\nA path that ends in .star is a model file of your own; see exp models --help.\n" +
		"STUDY:NAME is one that a preset or a study's YAML file carries.\n"
}
