package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/exp-runner/exp/experiment"
	"github.com/exp-runner/exp/experiment/export"
	"github.com/exp-runner/exp/sqlite"
)

// writeResult sends what write produces to path, or to standard output if path
// is empty. A file appears only once it is whole.
func writeResult(cmd *cobra.Command, path string, write func(io.Writer) error) error {
	if path == "" {
		return buffered(cmd.OutOrStdout(), write)
	}
	if err := spareDataFolder(cmd, path); err != nil {
		return err
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return writeInPlace(path, write)
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target // Replace the target of a symbolic link, and not the link itself.
	}
	file, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+"-*")
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
	}
	err = errors.Join(buffered(file, write), file.Close())
	if err == nil {
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}
	return nil
}

// writeInPlace writes to a pipe or a device, which a renamed file would replace.
func writeInPlace(path string, write func(io.Writer) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
	}
	return errors.Join(buffered(file, write), file.Close())
}

// outputFlags are the flags that name where a command writes.
var outputFlags = []string{"out", "truth", "report", "population", "draws"}

// checkOutputs refuses, before any work is done, a command whose flags would have it write over a
// data folder's database, or write a file that its extension would keep other programs from opening.
func checkOutputs(cmd *cobra.Command) error {
	for _, name := range outputFlags {
		flag := cmd.Flags().Lookup(name)
		if flag == nil {
			continue
		}
		path := flag.Value.String()
		if err := spareDataFolder(cmd, path); err != nil {
			return fmt.Errorf("--%s: %w", name, err)
		}
		if format := formatOfName(path); (format == export.XLSX || format == export.Parquet) && cmd.Name() != "export" {
			return experiment.Errorf(experiment.Invalid, "--%s: only exp export writes %s; choose another extension, such as .csv for a table", name, format)
		}
	}
	return nil
}

// formatOfName returns the format that a path's extension names, which may be none that is known.
func formatOfName(path string) export.Format {
	return export.Format(strings.ToLower(strings.TrimPrefix(filepath.Ext(path), ".")))
}

func spareDataFolder(cmd *cobra.Command, path string) error {
	dir, _ := cmd.Flags().GetString("data") // not every command has a data folder
	return sqlite.CheckOutput(path, dir)
}

// spareInput refuses a command whose result would replace the file at path.
func spareInput(cmd *cobra.Command, path string) error {
	input, inputErr := os.Stat(path)
	for _, name := range outputFlags {
		flag := cmd.Flags().Lookup(name)
		if inputErr != nil || flag == nil || !input.Mode().IsRegular() {
			continue
		}
		if output, err := os.Stat(flag.Value.String()); err == nil && os.SameFile(input, output) {
			return experiment.Errorf(experiment.Invalid, "--%s would replace the input, %s; choose another name", name, path)
		}
	}
	return nil
}

func buffered(w io.Writer, write func(io.Writer) error) error {
	buffer := bufio.NewWriterSize(w, 64<<10)
	if err := write(buffer); err != nil {
		return err
	}
	return buffer.Flush()
}
