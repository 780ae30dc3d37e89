package plain

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/gamelog"
	"example.org/gridmatch/internal/wording"
)

// Version 2 of asciicast, because Debian 12's asciinema refuses version 3.
type castHeader struct {
	Version   int    `json:"version"`
	Width     int    `json:"width"`
	Height    int    `json:"height"`
	Timestamp int64  `json:"timestamp"`
	Title     string `json:"title"`
}

// Cast writes a valid log as an asciicast recording of its positions, in
// colour, with a marker at each move.
func Cast(w io.Writer, log gamelog.Log) error {
	lines := json.NewEncoder(w)
	title := fmt.Sprintf("GridMatch %s, played by %s", log.Game, log.Player)
	err := lines.Encode(castHeader{2, 80, 24, log.Started.Unix(), title})
	var clock time.Duration
	emit := func(kind, data string) {
		if err == nil {
			err = lines.Encode([]any{clock.Seconds(), kind, data})
		}
	}
	positions, _ := log.Positions() // the log is valid
	for i, p := range positions {
		if err != nil { // nobody is listening
			break
		}
		caption := title
		if i > 0 {
			e := log.Events[i-1]
			clock += log.Pause(i - 1)
			caption = eventCaption(positions[i-1], e)
			switch e.Do {
			case gamelog.Finish:
				caption = wording.FinishLine(p)
			case gamelog.Move:
				emit("m", fmt.Sprintf("%d. %s", p.Move()-1, e.At))
			}
		}
		frame := wording.GameLine(log.Game, log.Mode, p) + "\n\n" + grid(p.Board(), coloured) + "\n" + caption + "\n"
		emit("o", ansi.CursorHomePosition+ansi.EraseEntireScreen+strings.ReplaceAll(frame, "\n", "\r\n"))
	}
	return err
}

func coloured(s engine.Symbol) string {
	colours := [...]ansi.BasicColor{engine.Hash: ansi.Red, engine.Plus: ansi.BrightBlue, engine.Minus: ansi.Yellow, engine.At: ansi.Cyan}
	if s == engine.Empty {
		return s.String()
	}
	return ansi.Style{}.Bold().ForegroundColor(colours[s]).Styled(s.String())
}
