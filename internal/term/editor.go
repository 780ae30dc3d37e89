package term

import (
	"context"
	"errors"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
)

// A draft is a line that was cut short, and the prompt that it answered.
type draft struct{ prompt, line string }

// An editor does for one line what a tty driver would. Within a row it uses
// only backspace and space, which any terminal or screen reader can follow.
type editor struct {
	console *Console
	prompt  Prompt
	line    string
	tooLong bool
	echo    []byte // yet to be written
}

func (c *Console) editLine(ctx context.Context, prompt Prompt) (string, error) {
	ed := editor{console: c, prompt: prompt, echo: []byte(prompt.Text)}
	if c.draft.prompt == prompt.Text {
		ed.set(c.draft.line)
	}
	c.draft = draft{}
	defer func() { c.print(string(ed.echo) + "\n") }()
	for {
		// A paste is echoed in one write.
		next := c.in.pending
		if len(next) == 0 || next[0] < ' ' || next[0] > '~' {
			if _, err := c.Write(ed.echo); err != nil {
				return "", io.EOF // nobody is listening
			}
			ed.echo = ed.echo[:0]
		}
		e, err := c.in.next(ctx)
		switch {
		case errors.Is(err, io.EOF) && ctx.Err() == nil && ed.line != "":
			return ed.result()
		case err != nil:
			if !prompt.Secret && !ed.tooLong {
				c.draft = draft{prompt.Text, ed.line}
			}
			return "", err
		}
		c.in.accept(e)
		switch msg := e.msg.(type) {
		case IdleWarningMsg:
			ed.echo = append(ed.echo, "\n"+c.idleWarning()+prompt.Text...)
			ed.show(ed.line)
		case tea.KeyPressMsg:
			switch key := msg.String(); {
			case msg.Code == tea.KeyEnter:
				return ed.result()
			case key == "ctrl+c", key == "ctrl+d" && ed.line == "":
				return "", io.EOF
			default:
				ed.press(msg)
			}
		}
	}
}

func (ed *editor) result() (string, error) {
	if ed.tooLong {
		return "", ErrLineTooLong
	}
	return ed.line, nil
}

func (ed *editor) press(key tea.KeyPressMsg) {
	switch key.String() {
	case "backspace":
		ed.set(withoutLastLetter(ed.line))
	case "ctrl+w":
		words := strings.TrimRight(ed.line, " ")
		ed.set(words[:strings.LastIndexByte(words, ' ')+1])
	case "ctrl+u":
		ed.set("")
		ed.tooLong = false
	case "tab":
		if ed.prompt.Complete != nil {
			ed.set(ed.prompt.Complete(ed.line))
		}
	default:
		if !ed.tooLong {
			ed.set(ed.line + key.Text)
		}
	}
}

// set changes the line, and echoes the least that makes the screen agree.
func (ed *editor) set(line string) {
	if len(line) > MaxLine {
		ed.tooLong = true
		return
	}
	kept := ed.line
	for !strings.HasPrefix(line, kept) {
		kept = withoutLastLetter(kept)
	}
	if kept != ed.line {
		ed.erase(kept)
	}
	ed.show(line[len(kept):])
	ed.line = line
}

// erase takes the line back to kept. A backspace cannot reach the row above, nor
// the last column, so from there the prompt is written again.
func (ed *editor) erase(kept string) {
	prompt := ed.prompt.Text[strings.LastIndexByte(ed.prompt.Text, '\n')+1:]
	width := ed.console.window.Load().width
	row, column := endOf(prompt+ed.line, width)
	keptRow, _ := endOf(prompt+kept, width)
	switch {
	case row == keptRow && column < width:
		ed.show(strings.Repeat("\b \b", ansi.StringWidthWc(ed.line[len(kept):])))
	case !ed.console.HasScreen():
		ed.show("\n" + prompt + kept)
	case row == 0:
		ed.show("\r" + ansi.EraseScreenBelow + prompt + kept)
	default:
		ed.show("\r" + ansi.CursorUp(row) + ansi.EraseScreenBelow + prompt + kept)
	}
}

// endOf returns the last row that text reaches, from 0, and how much of it is filled.
func endOf(text string, width int) (row, column int) {
	for text != "" {
		letter, columns := ansi.FirstGraphemeCluster(text, ansi.WcWidth)
		text = text[len(letter):]
		if column+columns > width {
			row, column = row+1, 0
		}
		column += columns
	}
	return row, column
}

func (ed *editor) show(text string) {
	if !ed.prompt.Secret {
		ed.echo = append(ed.echo, text...)
	}
}

// withoutLastLetter drops the last character, with any accents on it.
func withoutLastLetter(line string) string {
	line = strings.TrimRightFunc(line, func(r rune) bool { return unicode.In(r, unicode.Mn, unicode.Me) })
	_, n := utf8.DecodeLastRuneInString(line)
	return line[:len(line)-n]
}
