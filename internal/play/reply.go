package play

import (
	"context"
	"fmt"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/fault"
	"example.org/gridmatch/internal/rules"
)

// A Reply says what an input did. The zero Reply says that nothing happened.
type Reply struct {
	Err   error    // the input was refused
	Text  []string // sentences for the player
	Board bool     // the board has changed

	Cleared *Clearing      // the move that was played
	Ended   *Result        // the game that it finished
	Hint    *engine.Square // a square to light up
	Show    Screen
	Exit    bool

	// Later is slow work. Run it on any goroutine, then call its result on the
	// visit's own for the rest of the reply.
	Later func(context.Context) func() Reply
}

// A Clearing is a group, and the board that it was cleared from.
type Clearing struct {
	From  engine.Board
	Group engine.Group
}

// ErrorText returns a refusal as players see it.
func ErrorText(err error) string {
	if cause, troubled := rules.TroubleCause(err); troubled {
		return "Error: " + cause + ": try again in a moment"
	}
	return "Error: " + fault.Printable(err.Error())
}

func say(format string, args ...any) Reply {
	return Reply{Text: []string{fmt.Sprintf(format, args...)}}
}

func refuse(format string, args ...any) Reply { return Reply{Err: fmt.Errorf(format, args...)} }

// failed is the reply for an error from the store or the solver.
func (v *Visit) failed(err error) Reply {
	if _, troubled := rules.TroubleCause(err); troubled {
		v.log.Error("the store refused a request", "player", v.player.Name, "err", err)
	}
	return Reply{Err: err}
}

// after puts sentences before the reply's own.
func (r Reply) after(sentences ...string) Reply {
	r.Text = append(sentences[:len(sentences):len(sentences)], r.Text...)
	return r
}

// A Question takes the place of the prompt, and the next line answers it.
type Question struct {
	Prompt string
	Secret bool
	answer func(context.Context, string) Reply
}

// Question returns the open question, or nil.
func (v *Visit) Question() *Question { return v.question }

// Withdraw drops the open question.
func (v *Visit) Withdraw() { v.question = nil }

// Prompt returns the text that asks for the next line.
func (v *Visit) Prompt() string {
	if v.question != nil {
		return v.question.Prompt
	}
	return fmt.Sprintf("%d. Enter the row and column (e.g. cf) or r(reset) x(exit) u(undo) --> ", v.open.position.Move())
}

// A Screen is something to look at, which each front end draws in its own way.
type Screen interface{ screen() }

// The screens. Permissions have been checked by the time that one is made.
type (
	// HelpScreen lists the words of the prompt.
	HelpScreen struct{}
	// SettingsScreen lists the player's preferences.
	SettingsScreen struct{}
	// HistoryScreen shows the player's own games.
	HistoryScreen struct{}
	// TopScreen shows a leaderboard.
	TopScreen struct{ Chart Chart }
	// BrowseScreen lists games to replay.
	BrowseScreen struct{ Filter rules.GameFilter }
	// ReplayScreen shows one game, with its review if it has one.
	ReplayScreen struct{ Record Record }
	// LiveScreen lists the games being played.
	LiveScreen struct{}
	// WatchScreen follows one player.
	WatchScreen struct{ Star Star }
)

func (HelpScreen) screen()     {}
func (SettingsScreen) screen() {}
func (HistoryScreen) screen()  {}
func (TopScreen) screen()      {}
func (BrowseScreen) screen()   {}
func (ReplayScreen) screen()   {}
func (LiveScreen) screen()     {}
func (WatchScreen) screen()    {}
