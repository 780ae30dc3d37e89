package systemd

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"regexp"

	"charm.land/log/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/coreos/go-systemd/v22/journal"
)

// UseJournal suits logger to the journal if standard error is connected to it,
// and reports whether it is. Each record then has its priority, for
// `journalctl -p`, and no timestamp, since the journal adds one. Any of the
// three formats will do. Call it before deriving other loggers from this one.
func UseJournal(logger *log.Logger) bool {
	connected, _ := journal.StderrIsJournalStream()
	if !connected {
		return false
	}
	logger.SetReportTimestamp(false)
	logger.SetColorProfile(colorprofile.NoTTY)
	logger.SetOutput(prioritised{os.Stderr})
	return true
}

// leadingLevel finds the level that opens a text, logfmt or JSON record.
var leadingLevel = regexp.MustCompile(`^(?:level=|\{"level":")?(\w{4})`)

var priorities = map[string]journal.Priority{
	"debu": journal.PriDebug,
	"warn": journal.PriWarning,
	"erro": journal.PriErr,
	"fata": journal.PriCrit,
}

// prioritised takes one record in each Write, and marks every line of it, so
// that no logged value can start a line and choose a priority of its own.
type prioritised struct{ w io.Writer }

func (p prioritised) Write(record []byte) (int, error) {
	priority := journal.PriInfo
	match := leadingLevel.FindSubmatch(record)
	if match != nil {
		found, ok := priorities[string(bytes.ToLower(match[1]))]
		if ok {
			priority = found
		}
	}
	var marked []byte
	for line := range bytes.Lines(record) {
		marked = fmt.Appendf(marked, "<%d>%s", priority, line)
	}
	if _, err := p.w.Write(marked); err != nil {
		return 0, err
	}
	return len(record), nil
}
