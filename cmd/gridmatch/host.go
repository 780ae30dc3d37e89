package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/user"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"example.org/gridmatch/internal/account"
	"example.org/gridmatch/internal/app"
	"example.org/gridmatch/internal/command"
	"example.org/gridmatch/internal/datadir"
	"example.org/gridmatch/internal/fault"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/store"
	"example.org/gridmatch/internal/term"
)

// A host is one run of the program: its settings, and what it has opened.
type host struct {
	env     command.Env
	options store.Options

	store   *store.Store
	hub     *app.Hub
	closers []func() error
}

func newHost(ctx context.Context) *host {
	login := fmt.Sprint("uid", os.Getuid())
	current, err := user.Current()
	if err == nil {
		login = current.Username
	}
	// An admin's command would rather wait for a busy server than fail.
	h := &host{options: store.Options{Patience: 15 * time.Second}}
	h.options.Warn = func(err error) { fault.Print(os.Stderr, err) }
	h.env = command.Env{
		Console: term.Local(ctx),
		Caller:  account.Caller{Login: login, Key: rules.Fingerprint("host:" + login), Admin: true, Host: true},
		Hub:     func(ctx context.Context) (*app.Hub, error) { return h.openHub(ctx, app.Config{}) },
		Files:   h,
	}
	return h
}

func (h *host) flags(root *cobra.Command) {
	flags := root.PersistentFlags()
	flags.StringVar(&h.options.Dir, "data", "", "the data `FOLDER` (default $STATE_DIRECTORY, else your state folder)")
	flags.StringVar(&h.options.URL, "database", "", "a PostgreSQL `URL` (default SQLite in the data folder)")
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error { return h.readEnvironment(cmd) }
}

// fromEnvironment lists the flags that any command takes from GRIDMATCH_*.
// serve takes all of its own.
var fromEnvironment = []string{"data", "database", "host-keys"}

func (h *host) readEnvironment(cmd *cobra.Command) error {
	setting, err := datadir.Settings(h.options.Dir)
	if err != nil {
		return err
	}
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		name := "GRIDMATCH_" + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))
		wanted := cmd.Name() == "serve" || slices.Contains(fromEnvironment, flag.Name)
		value := setting(name)
		if wanted && value != "" && !flag.Changed && err == nil {
			if err = cmd.Flags().Set(flag.Name, value); err != nil {
				err = command.Usage(fmt.Errorf("%s: %w", name, err))
			}
		}
	})
	return err
}

// dataDir is looked for only by the commands that need one.
func (h *host) dataDir() (dir string, err error) {
	if h.options.Dir == "" {
		h.options.Dir, err = datadir.Default()
	}
	return h.options.Dir, err
}

// inData returns path, or if that is empty, name in the data folder.
func (h *host) inData(path, name string) (string, error) {
	if path != "" {
		return path, nil
	}
	dir, err := h.dataDir()
	return filepath.Join(dir, name), err
}

func (h *host) openStore(ctx context.Context) (_ *store.Store, err error) {
	if h.store != nil {
		return h.store, nil
	}
	if _, err := h.dataDir(); err != nil && h.options.URL == "" {
		return nil, err
	}
	h.store, err = store.Open(ctx, h.options)
	if err == nil {
		h.closers = append(h.closers, h.store.Close)
	}
	return h.store, err
}

func (h *host) openHub(ctx context.Context, config app.Config) (_ *app.Hub, err error) {
	if h.hub != nil {
		return h.hub, nil
	}
	config.Store, err = h.openStore(ctx)
	if err != nil {
		return nil, err
	}
	h.hub, err = app.New(ctx, config)
	if err == nil {
		h.closers = append(h.closers, h.hub.Close)
	}
	return h.hub, err
}

// Open is part of command.Files.
func (*host) Open(path string) (io.ReadCloser, error) { return os.Open(path) }

// Scratch is part of command.Files.
func (h *host) Scratch(ctx context.Context) (*app.Hub, error) {
	dir, err := os.MkdirTemp("", "gridmatch-")
	if err != nil {
		return nil, err
	}
	h.closers = append(h.closers, func() error { return os.RemoveAll(dir) })
	h.options = store.Options{Dir: dir, Create: true}
	return h.openHub(ctx, app.Config{})
}

func (h *host) close() (err error) {
	for _, closer := range slices.Backward(h.closers) {
		err = errors.Join(err, closer())
	}
	return err
}
