package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"example.org/gridmatch/internal/command"
	"example.org/gridmatch/internal/fault"
	"example.org/gridmatch/internal/store"
)

func (h *host) backup() *cobra.Command {
	return &cobra.Command{
		Use: "backup FILE", Short: "Copy the database to a new file, also beside a running server", Args: command.Args(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			_, err := h.dataDir()
			if err == nil || h.options.URL != "" {
				err = store.Backup(cmd.Context(), h.options, args[0])
			}
			if err == nil {
				cmd.Printf("Saved the database to %s. The host keys are not in it: copy them too.\n", args[0])
			}
			return err
		},
	}
}

func (h *host) migrate() *cobra.Command {
	var to string
	cmd := &cobra.Command{
		Use: "migrate", Short: "Bring the database up to date, or copy it from SQLite to PostgreSQL", Args: command.Args(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if cmd.Flags().Changed("to") {
				return h.copyStore(cmd.Context(), to)
			}
			h.options.Create = true
			if _, err := h.openStore(cmd.Context()); err != nil {
				return err
			}
			cmd.Println("The database is up to date.")
			return nil
		},
	}
	cmd.Flags().StringVar(&to, "to", "", "copy the data folder's database into the empty PostgreSQL at this `URL`")
	return cmd
}

func (h *host) copyStore(ctx context.Context, url string) error {
	// The settings may name the new database already.
	if url == "" || h.options.URL != "" && h.options.URL != url {
		return command.Usage(errors.New("--to takes a PostgreSQL URL, and copies from SQLite only: leave out --database"))
	}
	h.options.URL = ""
	from, err := h.openStore(ctx)
	if err != nil {
		return err
	}
	h.store, h.options.URL, h.options.Create = nil, url, true
	to, err := h.openStore(ctx)
	if err != nil {
		return err
	}
	bar := h.env.Progress("rows")
	rows, err := from.CopyTo(ctx, to, bar.Show)
	bar.Clear()
	if err != nil {
		return err
	}
	fmt.Fprintf(h.env.Console, "Copied %d rows, and read each back unchanged.\n", rows)
	if err := h.env.VerifyStore(ctx); err != nil {
		return fault.Hint(err, "the copy is complete, and the SQLite database has the same faults")
	}
	fmt.Fprintln(h.env.Console, "Now start the servers with --database. The SQLite database still has all that it had.")
	return nil
}
