package command

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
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
type report[Row, Record any] struct {
	record func(Row) Record
	text   func(page []Row, first bool) []string
	empty  string
}

func onePage[Row any](rows []Row) iter.Seq2[[]Row, error] {
	return func(yield func([]Row, error) bool) { yield(rows, nil) }
}

func (r report[Row, Record]) print(w io.Writer, f format, pages iter.Seq2[[]Row, error]) error {
	switch {
	case f.json:
		return printJSON(w, pages, r.record)
	case f.csv:
		return printCSV(w, pages, r.record, f.bom)
	}
	return printText(w, pages, r.text, r.empty)
}

// printPages sends each page that has rows as one write, and reports whether
// there were any. Nothing is printed if the first page fails.
func printPages[Row any](w io.Writer, pages iter.Seq2[[]Row, error], render func(out *bytes.Buffer, page []Row, first bool) error) (printed bool, err error) {
	var out bytes.Buffer
	for page, err := range pages {
		if err != nil {
			return printed, err
		}
		if len(page) == 0 {
			continue
		}
		if err := render(&out, page, !printed); err != nil {
			return printed, err
		}
		printed = true
		if _, err := out.WriteTo(w); err != nil {
			return printed, err
		}
	}
	return printed, nil
}

func printText[Row any](w io.Writer, pages iter.Seq2[[]Row, error], text func(page []Row, first bool) []string, empty string) error {
	printed, err := printPages(w, pages, func(out *bytes.Buffer, page []Row, first bool) error {
		for _, line := range text(page, first) {
			out.WriteString(line + "\n")
		}
		return nil
	})
	if err == nil && !printed {
		_, err = fmt.Fprintln(w, empty)
	}
	return err
}

// printJSON prints one array, with each record on a line of its own.
func printJSON[Row, Record any](w io.Writer, pages iter.Seq2[[]Row, error], record func(Row) Record) error {
	before := "[\n"
	printed, err := printPages(w, pages, func(out *bytes.Buffer, page []Row, _ bool) error {
		for _, row := range page {
			object, err := json.Marshal(record(row))
			if err != nil {
				return err
			}
			out.WriteString(before)
			out.Write(object)
			before = ",\n"
		}
		return nil
	})
	if err != nil {
		return err
	}
	end := "[]"
	if printed {
		end = "\n]"
	}
	_, err = fmt.Fprintln(w, end)
	return err
}

const byteOrderMark = "\ufeff"

func printCSV[Row, Record any](w io.Writer, pages iter.Seq2[[]Row, error], record func(Row) Record, bom bool) error {
	columns := columnsOf[Record]()
	render := func(out *bytes.Buffer, page []Row, first bool) error {
		var rows [][]string
		if first && bom {
			out.WriteString(byteOrderMark)
		}
		if first {
			rows = append(rows, csvHeader(columns))
		}
		for _, row := range page {
			rows = append(rows, csvRow(columns, record(row)))
		}
		return csv.NewWriter(out).WriteAll(rows)
	}
	printed, err := printPages(w, pages, render)
	if err != nil || printed {
		return err
	}
	var header bytes.Buffer
	if err := render(&header, nil, true); err != nil {
		return err
	}
	_, err = header.WriteTo(w)
	return err
}
