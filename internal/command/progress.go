package command

import (
	"fmt"
	"io"
	"strings"
)

// A Progress is a bar that is drawn only if standard error is a terminal.
type Progress struct {
	env   Env
	unit  string
	width int // of what is on the line
}

// Progress returns a bar that counts in a unit.
func (e Env) Progress(unit string) *Progress { return &Progress{env: e, unit: unit} }

// Show draws the bar.
func (p *Progress) Show(done, total int) {
	if p.env.Console.StderrIsTerminal() {
		const cells = 30
		filled := min(cells*done/max(total, 1), cells)
		line := fmt.Sprintf("[%s%s] %d of %d %s", strings.Repeat("#", filled), strings.Repeat("-", cells-filled), done, total, p.unit)
		p.width = len(line)
		fmt.Fprint(p.stream(), "\r"+line)
	}
}

// Clear takes the bar off the line.
func (p *Progress) Clear() {
	if p.width > 0 {
		fmt.Fprint(p.stream(), "\r"+strings.Repeat(" ", p.width)+"\r")
		p.width = 0
	}
}

// stream is standard output if that is a terminal too. An SSH client does not keep
// the two streams in order, so a result could be printed before the bar was cleared.
func (p *Progress) stream() io.Writer {
	if p.env.Console.IsTerminal() {
		return p.env.Console
	}
	return p.env.Console.Stderr()
}
