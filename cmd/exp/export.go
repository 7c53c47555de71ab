package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/exp-runner/exp/experiment"
	"github.com/exp-runner/exp/experiment/export"
	"github.com/exp-runner/exp/models/catalog"
	"github.com/exp-runner/exp/sqlite"
)

func newExportCommand(cat *catalog.Catalog) *cobra.Command {
	request := export.Request{RecruitmentIDs: true}
	var out string
	cmd := &cobra.Command{
		Use:   "export STUDY",
		Short: "Write a study's trials, participants, fits or payments",
		Long: `Write one of a study's tables, or a whole dataset. This works while the server
runs, and changes nothing.

psychds and bids are datasets for sharing: trials, participants and fits, with
a codebook and every version of the study. They are written as a zip archive, or
as a folder if --out is one or has no extension. Recruitment ids appear only in
the payments table.`,
		Example: `  exp export ae-exp1 --out trials.csv
  exp export ae-exp1 --table participants --out participants.xlsx
  exp export ae-exp1 --format bids --out ae-exp1-bids/
  exp export day-two --sessions --out both-days.csv
  exp export demo --source robot | exp fit - --model ecpg`,
		Args: cobra.ExactArgs(1),
	}
	dir, flags := dataFlag(cmd), cmd.Flags()
	flags.StringVar((*string)(&request.Source), "source", "",
		"whose data: human, preview or robot (default human, or preview for a study that was never published)")
	flags.StringVar((*string)(&request.Table), "table", "trials", "trials, participants, fits, payments, stimuli, late or codebook")
	flags.IntVar(&request.Version, "study-version", 0, "only those who took this `version` of the study")
	flags.BoolVar(&request.Sessions, "sessions", false, "join the study's earlier and later sessions, under a column session")
	flags.BoolVar(&request.Exact, "exact", false, "in CSV, put no apostrophe before text that a spreadsheet would take for a formula")
	flags.StringVar((*string)(&request.Format), "format", "", "csv, xlsx, parquet, psychds or bids (default csv, or the extension of --out)")
	flags.StringVar(&out, "out", "", "write to this `path` instead of standard output")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		request.Study = args[0]
		if named := formatOfName(out); request.Format == "" && slices.Contains(export.Formats, named) {
			request.Format = named
		}
		db, err := sqlite.OpenReadOnly(cmd.Context(), *dir, cat.Kinds)
		if err != nil {
			return err
		}
		defer func() { err = errors.Join(err, db.Close()) }()
		e, err := export.Prepare(cmd.Context(), db, cat, request)
		if err != nil {
			return err
		}
		if stored, err := db.Study(cmd.Context(), request.Study); err != nil {
			return err
		} else if stored.Unfinished > 0 {
			cmd.PrintErrln(stored.UnfinishedNote(), "The export describes the versions without problems.")
		}
		if e.Participants() == 0 && request.Version != 0 {
			cmd.PrintErrf("Nobody from the source %s took version %d of %s.\n", e.Source(), request.Version, request.Study)
		} else if e.Participants() == 0 {
			cmd.PrintErrf("%s has no participants from the source %s; --source picks human, preview or robot (simulated).\n", request.Study, e.Source())
		} else if e.Source() != experiment.Human {
			cmd.PrintErrln(e.Origin())
		}
		return writeExport(cmd, e, request.Format, out)
	}
	return cmd
}

func writeExport(cmd *cobra.Command, e *export.Export, format export.Format, out string) error {
	info, err := os.Stat(out)
	folder := err == nil && info.IsDir() || out != "" && os.IsPathSeparator(out[len(out)-1])
	switch screen, isFile := cmd.OutOrStdout().(*os.File); {
	case format.Dataset() && (folder || err != nil && out != "" && filepath.Ext(out) == ""):
		return writeWholeFolder(filepath.Clean(out), func(dir string) error { return e.WriteFolder(cmd.Context(), dir) })
	case folder:
		out = filepath.Join(out, e.FileName())
	case out == "" && format != "" && format != export.CSV && isFile && term.IsTerminal(int(screen.Fd())):
		return experiment.Errorf(experiment.Invalid, "%s is not text; name a file, as in --out %s", format, e.FileName())
	}
	return writeResult(cmd, out, func(w io.Writer) error { return e.Write(cmd.Context(), w) })
}

// writeWholeFolder fills a new or empty folder, whose files appear only once all are written.
func writeWholeFolder(path string, write func(dir string) error) error {
	entries, err := os.ReadDir(path)
	if len(entries) > 0 {
		return experiment.Errorf(experiment.Conflict, "%s is not empty; name a new folder, so that no old file is mixed in", path)
	}
	isNew := errors.Is(err, os.ErrNotExist)
	if isNew {
		err = os.MkdirAll(path, 0o700)
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
	}
	// The folder may be the shell's own, or a mount, so it is filled and not replaced.
	partial := filepath.Join(path, ".partial")
	if err = write(partial); err == nil {
		entries, err = os.ReadDir(partial)
	}
	for i := 0; err == nil && i < len(entries); i++ {
		err = os.Rename(filepath.Join(partial, entries[i].Name()), filepath.Join(path, entries[i].Name()))
	}
	if err = errors.Join(err, os.RemoveAll(partial)); err != nil && isNew {
		return errors.Join(err, os.Remove(path))
	}
	return err
}
