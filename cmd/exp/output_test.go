package main

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/exp-runner/exp/internal/builtin"
	"github.com/exp-runner/exp/sqlite"
)

func simulateTo(t *testing.T, path string) error {
	t.Helper()
	_, _, err := run(t, "simulate", "ae-exp1", "--model", "rlpg", "--params", "alpha=1", "--participants", "1", "--out", path)
	return err
}

func TestAResultNeverReplacesItsInput(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, simulateTo(t, "trials.csv"))
	if _, _, err := run(t, "fit", "trials.csv", "--model", "rlpg", "--out", "fits.csv"); err != nil {
		t.Fatal(err)
	}
	for _, line := range []string{
		"fit trials.csv --model rlpg --out ./trials.csv",
		"predict trials.csv --model rlpg --out trials.csv",
		"compare fits.csv --out fits.csv",
		"compare fits.csv --trials trials.csv --out trials.csv",
		"recover --combine fits.csv --out fits.csv",
		"simulate fits.csv --model rlpg --truth fits.csv",
	} {
		if _, _, err := run(t, strings.Fields(line)...); err == nil || !strings.Contains(err.Error(), "would replace the input") {
			t.Errorf("%s: got %v", line, err)
		}
	}
	if _, _, err := run(t, strings.Fields("simulate ae-exp1 --model rlpg --draw prior --truth a.csv --out ./a.csv")...); err == nil {
		t.Error("the truth replaced the trials")
	}
}

func TestTextIsNeverWrittenUnderAnotherFormatsName(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, simulateTo(t, "trials.csv"))
	for _, line := range []string{
		"simulate ae-exp1 --model rlpg --draw prior --out t.xlsx",
		"simulate ae-exp1 --model rlpg --draw prior --truth t.XLSX",
		"fit trials.csv --model rlpg --out fits.parquet",
	} {
		words := strings.Fields(line)
		_, _, err := run(t, words...)
		require.ErrorContains(t, err, "only exp export writes", line)
		assert.NoFileExists(t, words[len(words)-1])
	}
}

func TestOutNamesAFolderALinkOrAPipe(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("needs symbolic links and /dev/fd")
	}
	folder := t.TempDir()
	if err := simulateTo(t, folder); err == nil || !strings.Contains(err.Error(), "is a directory") {
		t.Errorf("a folder gave %v", err)
	}

	target, link := filepath.Join(folder, "target.csv"), filepath.Join(folder, "link.csv")
	for _, err := range []error{os.WriteFile(target, nil, 0o600), os.Symlink(target, link), simulateTo(t, link)} {
		require.NoError(t, err)
	}
	want, err := os.ReadFile(target)
	if err != nil || len(want) == 0 {
		t.Fatalf("the link's target was not written: %v", err)
	}

	r, w, err := os.Pipe() // the table fits in its buffer
	require.NoError(t, err)
	for _, err := range []error{simulateTo(t, "/dev/fd/"+strconv.Itoa(int(w.Fd()))), w.Close()} {
		require.NoError(t, err)
	}
	if got, err := io.ReadAll(r); err != nil || string(got) != string(want) || r.Close() != nil {
		t.Errorf("the pipe got %d bytes of %d: %v", len(got), len(want), err)
	}
}

func TestNoResultReplacesADataFolder(t *testing.T) {
	t.Chdir(t.TempDir())
	db, err := sqlite.Open(t.Context(), "data", builtin.Kinds)
	require.NoError(t, err)
	require.NoError(t, errors.Join(db.StoreFirstStudies(t.Context(), builtin.Kinds.Presets()), db.Close()))
	const daily = "data/backups/daily-2030-01-01T030000Z.db"
	require.NoError(t, errors.Join(os.Mkdir("data/backups", 0o700), os.WriteFile(daily, nil, 0o600), simulateTo(t, "trials.csv")))
	require.NoError(t, os.Link("data/exp.db", "hard.csv"))
	before, err := os.ReadFile("data/exp.db")
	require.NoError(t, err)

	paths := []string{
		"data/exp.db", "./data//exp.db", "data/EXP.DB", "data/exp.db-wal", "data/exp.db-shm/", "data/exp.db-journal/below", "data/exp.lock",
		daily, "data/backups/../exp.db",
	}
	// On Windows only an administrator can make symbolic links.
	if runtime.GOOS != "windows" {
		require.NoError(t, errors.Join(os.Symlink("data/exp.db", "link.csv"), os.Symlink("link.csv", "chain.csv"), os.Symlink("data/exp.db-wal", "dangling.csv"),
			os.Symlink("data", "alias"), os.Symlink("data/backups", "deep")))
		paths = append(paths, "link.csv", "chain.csv", "dangling.csv", "alias/exp.db", "deep/../exp.db")
	}
	for _, line := range []string{
		"export demo --data data --out", "export demo --data data --format bids --out", "study show demo --data data --out", "study show demo --out",
		"backup --data data --out", "pilot demo --data data --out", "fit trials.csv --model rlpg --out", "predict trials.csv --model rlpg --out",
		"compare trials.csv --out", "analyze trials.csv --out", "simulate ae-exp1 --model rlpg --draw prior --truth", "recover ae-exp1 --model rlpg --report",
	} {
		for _, path := range paths {
			_, _, err := run(t, append(strings.Fields(line), path)...)
			assert.ErrorContains(t, err, "belongs to a data folder", "%s %s", line, path)
		}
	}
	_, _, err = run(t, "export", "demo", "--data", "data", "--out", "hard.csv")
	require.ErrorContains(t, err, "belongs to a data folder")
	after, err := os.ReadFile("data/exp.db")
	require.NoError(t, err)
	assert.Equal(t, before, after)
	for _, harmless := range []string{"data/trials.csv", "exp.db"} {
		assert.NoError(t, simulateTo(t, harmless))
	}
}
