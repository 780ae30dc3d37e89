package systemd

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"log/slog"
	"os"
	"slices"

	"charm.land/log/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/coreos/go-systemd/v22/journal"
)

var priorities = map[slog.Level]journal.Priority{
	slog.LevelDebug: journal.PriDebug,
	slog.LevelInfo:  journal.PriInfo,
	slog.LevelWarn:  journal.PriWarning,
	slog.LevelError: journal.PriErr,
}

// Logger logs to standard error. If that is the journal, each record has its
// priority, for `journalctl -p`, and no timestamp, since the journal adds one.
func Logger(options log.Options) *slog.Logger {
	h := handler{usual: log.NewWithOptions(os.Stderr, options)}
	if connected, _ := journal.StderrIsJournalStream(); !connected {
		return slog.New(h)
	}
	options.ReportTimestamp = false
	h.byLevel = map[slog.Level]*log.Logger{}
	for level, priority := range priorities {
		h.byLevel[level] = log.NewWithOptions(prioritised{os.Stderr, priority}, options)
		h.byLevel[level].SetColorProfile(colorprofile.NoTTY)
	}
	return slog.New(h)
}

// A handler keeps a session's attributes itself. A log.Logger would copy its
// styles and its buffer for each session.
type handler struct {
	usual   *log.Logger
	byLevel map[slog.Level]*log.Logger
	pairs   []any
}

func (h handler) Enabled(ctx context.Context, level slog.Level) bool {
	return h.usual.Enabled(ctx, level)
}

func (h handler) Handle(_ context.Context, record slog.Record) error {
	pairs := slices.Clip(h.pairs)
	for attr := range record.Attrs {
		pairs = append(pairs, attr.Key, attr.Value.Any())
	}
	cmp.Or(h.byLevel[record.Level], h.usual).Log(log.Level(record.Level), record.Message, pairs...)
	return nil
}

func (h handler) WithAttrs(attrs []slog.Attr) slog.Handler {
	h.pairs = slices.Clip(h.pairs)
	for _, attr := range attrs {
		h.pairs = append(h.pairs, attr.Key, attr.Value.Any())
	}
	return h
}

// WithGroup leaves the log flat.
func (h handler) WithGroup(string) slog.Handler { return h }

// prioritised takes one record in each Write, and marks every line of it, so
// that no logged value can start a line and choose a priority of its own.
type prioritised struct {
	to       io.Writer
	priority journal.Priority
}

func (p prioritised) Write(record []byte) (int, error) {
	var marked []byte
	for line := range bytes.Lines(record) {
		marked = fmt.Appendf(marked, "<%d>%s", p.priority, line)
	}
	if _, err := p.to.Write(marked); err != nil {
		return 0, err
	}
	return len(record), nil
}
