package command

import (
	"bufio"
	"encoding/csv"
	"errors"
	"io"
	"iter"

	"github.com/spf13/cobra"
)

// A format is the flags that choose a report's output.
type format struct{ json, csv, bom bool }

func (f *format) flags(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.json, "json", false, "print one JSON array")
	cmd.Flags().BoolVar(&f.csv, "csv", false, "print CSV, with a header row")
	cmd.Flags().BoolVar(&f.bom, "bom", false, "start CSV with a byte-order mark, which Excel needs for names outside ASCII")
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if f.json && f.csv {
			return Usage(errors.New("choose one of --json and --csv"))
		} else if f.bom && !f.csv {
			return Usage(errors.New("--bom goes with --csv"))
		}
		return nil
	}
}

// A report prints rows a page at a time, so that its size is not bounded by memory.
type report[Row any] struct {
	record func(Row) record
	text   func(page []Row, first bool) []string
	empty  string
}

func onePage[Row any](rows []Row) iter.Seq2[[]Row, error] {
	return func(yield func([]Row, error) bool) { yield(rows, nil) }
}

func (r report[Row]) print(w io.Writer, f format, pages iter.Seq2[[]Row, error]) error {
	out, first := bufio.NewWriter(w), true
	for page, err := range pages {
		if err != nil {
			return err
		} else if len(page) == 0 {
			continue
		}
		r.printPage(out, f, page, first)
		first = false
		if out.Flush() != nil {
			break
		}
	}
	switch {
	case f.json && first:
		write(out, "[]\n")
	case f.json:
		write(out, "\n]\n")
	case f.csv && first:
		r.printPage(out, f, nil, true)
	case first:
		write(out, r.empty+"\n")
	}
	return out.Flush()
}

func (r report[Row]) printPage(out *bufio.Writer, f format, page []Row, first bool) {
	switch {
	case f.json:
		for i, row := range page {
			before := ",\n"
			if first && i == 0 {
				before = "[\n"
			}
			write(out, before+r.record(row).json())
		}
	case f.csv:
		var rows [][]string
		if first {
			var zero Row
			rows = append(rows, r.record(zero).each(func(f field) string { return f.name }))
			if f.bom {
				write(out, "\ufeff")
			}
		}
		for _, row := range page {
			rows = append(rows, r.record(row).each(func(f field) string { return f.value.csv }))
		}
		_ = csv.NewWriter(out).WriteAll(rows) // as for write
	default:
		for _, line := range r.text(page, first) {
			write(out, line+"\n")
		}
	}
}

// write leaves any error for Flush to return.
func write(out *bufio.Writer, text string) { _, _ = out.WriteString(text) }
