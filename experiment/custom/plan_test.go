package custom_test

import (
	"crypto/sha256"
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/exp-runner/exp/experiment"
	"github.com/exp-runner/exp/experiment/custom"
	"github.com/exp-runner/exp/experiment/media"
	"github.com/exp-runner/exp/internal/must"
	"github.com/exp-runner/exp/internal/property"
)

// studyOf returns a valid study of one task with this sheet and these further settings, each on a line.
func studyOf(t require.TestingT, trials string, settings ...string) *experiment.Study {
	lines := slices.Concat(settings, []string{"trials: " + strconv.Quote(trials)})
	file := "name: s\ntitle: S\npay: {max_bonus: 3}\ntasks:\n  - custom:\n      " + strings.Join(lines, "\n      ")
	study, err := experiment.Kinds{custom.Kind}.ParseStudy([]byte(file))
	require.NoError(t, err)
	return study
}

// answer plays a run through the player's responses, and returns its log. choose gives an action, or "" for no press.
func answer(t require.TestingT, run *experiment.Run, choose func(experiment.Step) string) (log []experiment.Entry) {
	for !run.Done() {
		step := run.Pending()[0]
		response := experiment.Response{Seq: run.Next(), Screen: step.Fingerprint()}
		if step.Trial != nil {
			if i := slices.Index(step.Actions()[:len(step.Pressed())], choose(step)); i >= 0 {
				response.Choice, response.Input, response.RT = &i, "key", new(300.0+float64(run.Next()%7*50))
			}
		}
		entries, err := run.Accept([]experiment.Response{response}, time.Time{})
		require.NoError(t, err)
		_, err = run.Accept([]experiment.Response{response}, time.Time{})
		require.NoError(t, err, "a retry")
		log = append(log, entries...)
	}
	return log
}

func correctly(step experiment.Step) string { return step.Trial.CorrectChoice }

func play(t require.TestingT, study *experiment.Study, seed uint64, choose func(experiment.Step) string) (*experiment.Run, []experiment.Trial) {
	run := study.Start(experiment.Assignment{Seed: seed})
	return run, experiment.TrialsOf(answer(t, run, choose))
}

// randomSheet draws rows that each have their number in the column id, and returns how often each is repeated.
func randomSheet(t *rapid.T) (text string, repeats map[string]int) {
	text, repeats = "id,block,phase,repeat,option1,option2,option3,option4,correct,p1,p2,win,lose,win2,feedback\n", map[string]int{}
	one := func(values ...string) string { return rapid.SampledFrom(values).Draw(t, "cell") }
	for id := range rapid.IntRange(1, 6).Draw(t, "rows") {
		repeat := rapid.IntRange(1, 6).Draw(t, "repeat")
		repeats[fmt.Sprint(id)] = repeat
		text += strings.Join([]string{
			fmt.Sprint(id), one("1", "2", "10"), one("1", "2"), fmt.Sprint(repeat), "a", one("b", "none"), one("", "c"), one("", "d"), one("", "a"),
			one("", "0", "0.3", "1"), one("", "0.7"), one("", "0", "0.1", "25"), one("", "-1", "-0.7"), one("", "3"), one("", "false"),
		}, ",") + "\n"
	}
	return text, repeats
}

func TestPlansFollowTheSheet(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		text, repeats := randomSheet(t)
		shuffle, seed := rapid.Bool().Draw(t, "shuffle"), rapid.Uint64().Draw(t, "seed")
		study := studyOf(t, text, fmt.Sprint("shuffle: ", shuffle), fmt.Sprint("swap: ", rapid.Bool().Draw(t, "swap")))
		rows := study.Tasks[0].(*custom.Task).Sheet().Rows
		run, trials := play(t, study, seed, func(experiment.Step) string { return "a" })
		var before [3]int
		block, number := 0, 0
		for _, trial := range trials {
			require.NoError(t, custom.Kind.CheckTrial(&trial))
			id := trial.Details.Get("id")
			repeats[id]--
			row := rows[must.Get(strconv.Atoi(id))]
			place := [3]int{must.Get(strconv.Atoi(row.Block)), must.Get(strconv.Atoi(row.Phase))}
			if !shuffle {
				place[2] = row.Line
			}
			require.LessOrEqual(t, slices.Compare(before[:], place[:]), 0, "blocks, phases and unshuffled rows keep their order")
			if number++; place[0] != before[0] {
				block, number = block+1, 1
				require.Equal(t, experiment.Page, run.Steps()[trial.Record.Seq-1].Kind, "a page comes before each block")
			}
			require.Equal(t, [2]int{block, number}, [2]int{trial.Block, trial.Trial})
			require.Equal(t, row.Feedback, trial.Reward.Valid)
			before = place
		}
		for id, left := range repeats {
			require.Zero(t, left, "row %s", id)
		}
		_, again := play(t, studyOf(t, text, fmt.Sprint("shuffle: ", shuffle), fmt.Sprint("swap: ", study.Tasks[0].(*custom.Task).Swap)), seed,
			func(experiment.Step) string { return "a" })
		require.Equal(t, trials, again, "one seed gave two plans")
	})
}

// The bonus is worked out here from the logged columns alone, in exact fractions.
func TestRewardsAndBonusFollowFromTheLog(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		text, _ := randomSheet(t)
		study, assignment := studyOf(t, text, "swap: true"), experiment.Assignment{Seed: rapid.Uint64().Draw(t, "seed")}
		run := study.Start(assignment)
		log := answer(t, run, func(step experiment.Step) string {
			return rapid.SampledFrom(append(step.Actions(), "")).Draw(t, "choice")
		})
		gained, possible := new(big.Rat), new(big.Rat)
		for _, trial := range experiment.TrialsOf(log) {
			options := strings.Split(trial.Details.Get("options"), "|")
			require.Equal(t, slices.Contains(options, "none") || trial.RT.Valid, trial.Answered(), "not pressing is a choice only where none is on offer")
			require.False(t, trial.Choice == "none" && trial.RT.Valid)
			var payoffs []*big.Rat
			for cell := range strings.FieldsFuncSeq(trial.Details.Get("payoffs"), func(r rune) bool { return r == '|' }) {
				payoff, _ := new(big.Rat).SetString(cell)
				payoffs = append(payoffs, payoff)
			}
			if payoffs == nil {
				require.False(t, trial.Reward.Valid)
				continue
			}
			worst, best := slices.MinFunc(payoffs, (*big.Rat).Cmp), slices.MaxFunc(payoffs, (*big.Rat).Cmp)
			won := worst
			if trial.Answered() {
				won = payoffs[slices.Index(options, trial.Choice)]
			}
			if want, _ := won.Float64(); trial.Reward.Valid {
				require.InDelta(t, want, trial.Reward.Value, 0)
			}
			gained.Add(gained, new(big.Rat).Sub(won, worst))
			possible.Add(possible, new(big.Rat).Sub(best, worst))
		}
		want := "0"
		if possible.Sign() > 0 {
			want = gained.Mul(gained.Quo(gained, possible), big.NewRat(300, 1)).FloatString(0)
		}
		require.Equal(t, want, fmt.Sprint(study.Pay.Bonus(run.Winnings()).Minor))
		replayed := study.Start(assignment)
		require.NoError(t, replayed.Replay(log))
		require.Equal(t, run.Winnings(), replayed.Winnings())
	})
}

func TestOutcomesAndPlacesAreDrawnFairly(t *testing.T) {
	study := studyOf(t, "repeat,option1,option2,option3,p1,p2\n9000,a,b,c,0.8,0.2\n", "swap: true")
	_, trials := play(t, study, 1, func(experiment.Step) string { return "a" })
	payoffs, places := map[string]float64{}, map[int]float64{}
	for _, trial := range trials {
		payoffs[trial.Details.Get("payoffs")] += 1.0 / 9000
		places[trial.Record.Position] += 1.0 / 9000
	}
	assert.InDeltaMapValues(t, map[string]float64{"1|0|0": 0.64, "1|1|0": 0.16, "0|0|0": 0.16, "0|1|0": 0.04}, payoffs, 0.015)
	assert.InDeltaMapValues(t, map[int]float64{1: 1.0 / 3, 2: 1.0 / 3, 3: 1.0 / 3}, places, 0.015)
}

func TestBareLabelsGetPicturesOfTheirOwn(t *testing.T) {
	study := studyOf(t, "stimulus,text,option1,option1_text,option2\ncue,,a,,b\nword,Hello,yes,Yes,cue\nword,,yes,,a\n", "shuffle: false")
	seen := map[string]bool{}
	for seed := range uint64(20) {
		steps := study.Start(experiment.Assignment{Seed: seed}).Steps()[1:]
		cue, a, b := steps[0].Picture, steps[0].Options[0].Picture, steps[0].Options[1].Picture
		assert.Len(t, map[string]bool{cue: true, a: true, b: true, "": true}, 4)
		assert.Equal(t, cue, steps[1].Shown())
		assert.Equal(t, []string{a, "Hello", "Yes"}, []string{steps[2].Shown(), steps[2].Caption, steps[2].Options[0].Label}, "a look is written once")
		seen[a] = true
	}
	assert.Greater(t, len(seen), 12)
}

func TestInstructionsAreSplitIntoPages(t *testing.T) {
	for instructions, want := range map[string][]string{
		"":                            {"On each trial"},
		"---":                         {"On each trial"},
		"---\nOne\n\n---\nTwo\n---\n": {"One", "Two"},
	} {
		steps := studyOf(t, "option1,option2\na,b\n", "instructions: "+strconv.Quote(instructions)).Start(experiment.Assignment{}).Steps()
		require.Len(t, steps, len(want)+1)
		for i, start := range want {
			assert.True(t, strings.HasPrefix(steps[i].Text, start), steps[i].Text)
			assert.Equal(t, i == len(want)-1, steps[i].Options != nil, "the last page shows the keys")
		}
	}
}

func TestPracticeIsRepeatedUntilItIsPassed(t *testing.T) {
	study := studyOf(t, "stage,repeat,option1,option2,correct\n,3,a,b,a\npractice,4,a,b,a\npractice,1,a,b,\ncheck,1,a,b,b\n", "practice: {percent: 75, attempts: 2}")
	blocks := func(trials []experiment.Trial) (names []string) {
		for _, trial := range trials {
			names = append(names, fmt.Sprint(trial.Stage, trial.Block))
		}
		slices.Sort(names)
		return slices.Compact(names)
	}
	run, trials := play(t, study, 1, func(step experiment.Step) string {
		if step.Trial.Stage == experiment.Practice && step.Block == 1 {
			return "b"
		}
		return correctly(step)
	})
	assert.Equal(t, []string{"check1", "practice1", "practice2", "train1"}, blocks(trials))
	assert.Equal(t, experiment.Winnings{Won: 3e6, Best: 3e6}, run.Winnings(), "practice and checks are not paid")

	run, trials = play(t, study, 1, func(experiment.Step) string { return "b" })
	assert.Equal(t, []string{"practice1", "practice2"}, blocks(trials))
	assert.Equal(t, "Failed the practice", run.ScreenOut())
}

func TestWhoIsExcluded(t *testing.T) {
	const goNoGo = "repeat,stage,stimulus,option1,option2,correct\n30,,x,go,none,go\n30,,y,go,none,none\n2,check,z,go,none,go\n"
	const rareTargets = "repeat,stimulus,option1,option2,correct\n3,x,go,none,go\n97,y,go,none,none\n"
	leavesAt := func(number int16) func(experiment.Step) string {
		return func(step experiment.Step) string {
			if step.Number >= number && step.Trial.Stage.Main() {
				return ""
			}
			return correctly(step)
		}
	}
	for name, c := range map[string]struct {
		sheet  string
		choose func(experiment.Step) string
		failed []string
	}{
		"holding back is no miss":  {goNoGo, correctly, nil},
		"nor is a long right wait": {rareTargets, correctly, nil},
		"walking away":             {goNoGo, leavesAt(35), []string{"Kept playing"}},
		"never pressing":           {goNoGo, func(experiment.Step) string { return "" }, []string{"Accuracy", "Attention checks", "Kept playing"}},
		"missing":                  {"repeat,option1,option2,correct\n20,a,b,a\n", leavesAt(15), []string{"Answered in time (custom)"}},
	} {
		study := studyOf(t, c.sheet, "screening: {percent: 60}")
		_, trials := play(t, study, 3, c.choose)
		var failed []string
		for _, verdict := range study.Tasks.Exclusions(trials) {
			if !verdict.Passed {
				failed = append(failed, verdict.Rule)
			}
		}
		assert.Equal(t, c.failed, failed, name)
		if c.failed == nil && c.sheet == goNoGo {
			assert.Empty(t, experiment.Flags(&experiment.Participant{}, trials, nil), name)
		}
	}
}

func TestSettingsMustFitTheSheet(t *testing.T) {
	task := custom.New()
	task.Trials, task.Keys, task.DeadlineMS = "option1,option2,option3\na,b,none\n", []string{"KeyA"}, 0
	task.Practice.Percent, task.Screening.Percent = 50, 50
	var paths []string
	for _, problem := range task.Problems() {
		paths = append(paths, problem.Path)
	}
	assert.Equal(t, []string{"keys", "deadline_ms", "practice.percent", "screening.percent"}, paths)
}

// longSheet has 5,000 different rows, whose options have words or else are bare.
func longSheet(words bool) string {
	var text strings.Builder
	text.WriteString("option1,option1_text,option2,option2_text,p1,p2,step\n")
	for i := range 5000 {
		if words {
			fmt.Fprintf(&text, "a,%d today,b,%d later,,,%d\n", i, 2*i, i)
		} else {
			fmt.Fprintf(&text, "a,,b,,0.%04d,0.5,%d\n", i, i)
		}
	}
	return text.String()
}

func TestALongSheetTakesLittleMemoryPerParticipant(t *testing.T) {
	for _, words := range []bool{false, true} {
		run := studyOf(t, longSheet(words), "swap: true").Start(experiment.Assignment{Seed: 1})
		assert.Len(t, run.Steps(), 5001)
		assert.Less(t, run.Bytes(), 60*5000)
	}
}

func BenchmarkLongSheet(b *testing.B) {
	text := longSheet(true)
	b.Run("read", func(b *testing.B) {
		for b.Loop() {
			custom.ParseSheet(text)
		}
	})
	b.Run("start", func(b *testing.B) {
		study := studyOf(b, text, "swap: true")
		b.ReportAllocs()
		for seed := uint64(0); b.Loop(); seed++ {
			study.Start(experiment.Assignment{Seed: seed})
		}
	})
}

// A run in progress is rebuilt from its seed after an upgrade, so a seed must give the same plan for ever.
func TestPlansNeverChange(t *testing.T) {
	study := studyOf(t, `block,phase,repeat,stage,stimulus,option1,option2,option3,correct,p1,p2
1,,3,practice,x,a,b,,a,,
1,1,5,,y,a,b,c,,0.5,0.5
1,2,5,,z,a,none,,a,0.7,0.3
2,,5,,,c,b,a,b,0.2,0.8
`, "swap: true", "practice: {percent: 50}")
	hash := sha256.New()
	for seed := range uint64(4) {
		_, trials := play(t, study, seed, func(experiment.Step) string { return "a" })
		for _, trial := range trials {
			hash.Write(fmt.Appendln(nil, trial.Block, trial.Trial, trial.Record.Shown, trial.Record.Position, trial.Details.Get("payoffs")))
		}
	}
	assert.Equal(t, "09d695d957050216", fmt.Sprintf("%.8x", hash.Sum(nil)))
}

func TestPresetsAreFinishedStudies(t *testing.T) {
	for _, preset := range custom.Kind.Presets() {
		assert.Empty(t, preset.Warnings(), preset.Name)
		assert.NotEmpty(t, preset.Debriefing, preset.Name)
		assert.Equal(t, preset.Pay.MaxBonus > 0, preset.Tasks[0].(*custom.Task).Pays(), preset.Name)
	}
	assert.Contains(t, fmt.Sprint(studyOf(t, "option1,option2\na,b\n").Warnings()), "no trials in which to earn it")
}

func TestPracticeMidwayLeavesThePointsSoFar(t *testing.T) {
	study := studyOf(t, "block,stage,repeat,option1,option2,correct,win\n1,practice,1,a,b,a,100\n1,,2,a,b,a,5\n2,practice,1,a,b,a,100\n2,,1,a,b,a,1\n", "show_points: true")
	run, _ := play(t, study, 1, correctly)
	assert.Equal(t, 11.0, run.Total())
	assert.Equal(t, 11.0, run.Winnings().Won.Points())
}

func TestABareLabelGetsNoPictureThatTheSheetNames(t *testing.T) {
	text := "option1,option1_picture,option2,stimulus\n"
	for i := range 64 {
		text += fmt.Sprintf("named%d,%s,bare%d,cue%d\n", i, media.Object(i/4, i%4), i%32, i%32)
	}
	_, trials := play(t, studyOf(t, text), 1, correctly)
	pictures := map[string]bool{}
	for _, trial := range trials {
		for picture := range strings.FieldsSeq(trial.Record.Shown) {
			pictures[picture] = true
		}
	}
	assert.Len(t, pictures, 128)
}
