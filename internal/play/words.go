package play

import "context"

// A Word is something that can be typed at the prompt.
type Word struct {
	Topic string
	Names []string // the first is the one that help leads with
	Args  string   // in brackets if optional
	Help  string

	options func() []string // for completing the argument
	run     func(v *Visit, ctx context.Context, arg string) Reply
}

// Words is the whole vocabulary. Help, completion and both front ends take it
// from here. Callers share the one slice.
func Words() []Word { return words }

var words = vocabulary()

func vocabulary() []Word {
	const play, choose, solver, look, you = "Play", "Choose a game", "Ask the solver", "Look around", "You"
	word := func(names ...string) []string { return names }
	return []Word{
		{play, word("u", "undo"), "", "take back a move", nil, (*Visit).undo},
		{play, word("redo"), "", "take back an undo", nil, (*Visit).redo},
		{play, word("r", "reset"), "", "deal a new board, or restart a given one", nil, (*Visit).reset},
		{play, word("x", "exit", "q", "quit"), "", "leave; your game waits for you", nil, replying(Reply{Exit: true})},
		{play, word("?", "help"), "", "show this help", nil, replying(Reply{Show: HelpScreen{}})},

		{choose, word("size"), "SIZE", "restart the ladder at a size you have reached", sizeNames, (*Visit).chooseSize},
		{choose, word("daily"), "[SIZE]", "play today's board, the same for everyone", sizeNames, (*Visit).chooseDaily},
		{choose, word("retry"), "[ID]", "practise a board again, with par as the target", nil, (*Visit).chooseRetry},
		{choose, word("board"), "CODE", "practise any board, such as aab/abb/ccc", nil, (*Visit).chooseBoard},
		{choose, word("ladder"), "", "return to your ladder game", nil, (*Visit).chooseLadder},
		{choose, word("resume"), "[ID]", "return to an open game, or take it over", nil, (*Visit).chooseOpen},

		{solver, word("hint"), "", "show the best move; the game will not rank", nil, (*Visit).hint},
		{solver, word("review"), "[ID]", "see where a finished game lost squares", nil, (*Visit).review},

		{look, word("top"), "[SIZE]", "leaderboards; add today, week, daily or total", chartWords, (*Visit).top},
		{look, word("games"), "", "your games, bests and averages", nil, replying(Reply{Show: HistoryScreen{}})},
		{look, word("replay"), "[ID]", "a game; or list: by PLAYER, a size, state or date", filterWords, (*Visit).replay},
		{look, word("more"), "", "in line mode, the next page of a list of games", nil, (*Visit).more},
		{look, word("watch"), "[PLAYER]", "follow a game live, or list those being played", nil, (*Visit).watch},

		{you, word("whoami"), "", "who is playing, and how they signed in", nil, (*Visit).whoami},
		{you, word("name"), "NEW", "change your name", nil, (*Visit).rename},
		{you, word("code"), "", "get a new sign-in code, in place of the old", nil, (*Visit).newCode},
		{you, word("password"), "", "set a password", nil, (*Visit).setPassword},
		{you, word("login"), "CODE|NAME", "sign in, on any machine", nil, (*Visit).login},
		{you, word("logout"), "", "become a new guest", nil, (*Visit).logout},
		{you, word("link"), "", "let this SSH key sign in as you", nil, (*Visit).link},
		{you, word("unlink"), "", "stop this SSH key signing in as you", nil, (*Visit).unlink},
		{you, word("settings"), "[NAME VALUE]", "theme, characters, animation and mouse", settingNames, (*Visit).settings},
	}
}

func replying(r Reply) func(*Visit, context.Context, string) Reply {
	return func(*Visit, context.Context, string) Reply { return r }
}

// Rules are what a newcomer needs to know, a sentence at a time.
func Rules() []string {
	return []string{
		"Clear groups of 3 or more like squares that touch side to side.",
		"Squares fall, and empty columns close up. Clear as many as you can.",
		"Type a row and a column, such as cf, then Enter.",
		"Games are recorded.",
	}
}
