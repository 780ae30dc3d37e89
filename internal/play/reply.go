package play

import (
	"context"
	"fmt"
	"slices"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/account"
	"example.org/gridmatch/internal/query"
	"example.org/gridmatch/internal/rules"
)

// A Reply says what an input did. The zero Reply says that nothing happened.
type Reply struct {
	Err  error    // the input was refused
	Text []string // sentences for the player
	// NamesWord says that Text is news, which tells the player to type a word.
	NamesWord bool
	// Unsaved says that the store is in trouble, so moves typed ahead would each wait in vain.
	Unsaved bool
	Code    account.Code // a new sign-in code, to be shown after Text

	Cleared *Clearing      // the move that was played
	Ended   *query.Result  // the game that it finished
	Then    []string       // sentences about the board that follows that game
	Board   bool           // the board has changed
	ToGame  bool           // to another game, which the player has asked to see
	Hint    *engine.Square // a square to light up
	Show    Screen
	Exit    bool

	Later *Later
}

// Later is slow work, whose end is the rest of a reply.
type Later struct {
	// Run may be called on any goroutine. Call its result on the visit's own.
	Run func(context.Context) func() Reply
	// Blocks says that no other input may be acted on meanwhile. Work that does
	// not block is the solver's.
	Blocks bool
}

// inBackground is a reply that does slow work, and then goes on with its result.
func inBackground[T any](v *Visit, work func(context.Context) (T, error), then func(context.Context, T) Reply) Reply {
	return Reply{Later: &Later{Run: func(ctx context.Context) func() Reply {
		result, err := work(ctx)
		return func() Reply {
			if err != nil {
				return v.failed(err)
			}
			return v.settle(then(ctx, result))
		}
	}}}
}

// blocking is inBackground for work that the next input must wait for.
func blocking[T any](v *Visit, work func(context.Context) (T, error), then func(context.Context, T) Reply) Reply {
	reply := inBackground(v, work, then)
	reply.Later.Blocks = true
	return reply
}

// A Clearing is a group, and the board that it was cleared from.
type Clearing struct {
	From  engine.Board
	Group engine.Group
}

func say(format string, args ...any) Reply {
	return Reply{Text: []string{fmt.Sprintf(format, args...)}}
}

func refuse(format string, args ...any) Reply { return Reply{Err: fmt.Errorf(format, args...)} }

// failed is the reply for an error from a service.
func (v *Visit) failed(err error) Reply {
	if rules.IsTrouble(err) {
		v.session.Log().Error("the store refused a request", "player", v.player().Name, "err", err)
	}
	return Reply{Err: err, Unsaved: rules.IsTrouble(err)}
}

// settle comes after every input. It tells the other connections of any change
// of player or name, and shows a sign-in code that is new.
func (v *Visit) settle(reply Reply) Reply {
	reply = keepSeat(v, reply)
	v.link.announce()
	keepPace(v)
	code := v.session.Code()
	if code != v.shownCode && reply.Later == nil { // or it is shown with the rest of the reply
		v.shownCode, reply.Code = code, code
	}
	return reply
}

// after puts sentences before the reply's own.
func (r Reply) after(sentences ...string) Reply {
	r.Text = slices.Concat(sentences, r.Text)
	return r
}
