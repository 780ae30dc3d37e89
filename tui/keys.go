package tui

import "slices"

// A keyTopic is the part of the help that lists one screen's keys.
type keyTopic struct {
	title string
	keys  []keyHelp
}

var (
	gameKeys = keyTopic{"Keys", []keyHelp{
		{"Tab, arrows, click", "pick a group; or type a row and a column"},
		{"Enter, click again", "clear it"},
		{"u, Enter", "undo; Ctrl+Z does it at once, and Ctrl+Y redoes"},
		{"r, Enter", "start again"},
		{"x, Enter", "leave; so does Ctrl+C, and your game waits for you"},
	}}
	moreKeys = keyTopic{"More keys", []keyHelp{
		{"Shift+Tab", "pick the previous group"},
		{"Space", "clear the picked group, or a hint's, as Enter does"},
		{"F1, Ctrl+D", "show this help; leave"},
	}}
	raceKeys   = keyTopic{"In the Race tab", []keyHelp{{"d, f, c, j", "duel, race a friend, set a challenge, or join"}}}
	typingKeys = keyTopic{"While typing", []keyHelp{
		{"Tab", "complete a word"},
		{"Esc", "clear the prompt"},
		{"Left, Right", "move along the line"},
		{"Home, End", "go to an end of it; so do Ctrl+A and Ctrl+E"},
		{"Backspace, Delete", "erase a letter"},
		{"Ctrl+W, Ctrl+U", "erase a word, or the line"},
	}}
	listKeys = keyTopic{"In any list", []keyHelp{
		{"Up, Down, wheel", "choose a row"},
		{"PgUp, PgDn, Home, End", "go further"},
		{"Enter, click", "open the chosen row"},
		{"Esc, q, x", "go back"},
		{"?, F1", "show this help"},
	}}
	topKeys = keyTopic{"On a leaderboard", []keyHelp{
		{"Left, Right", "change the size, or see puzzle ratings"},
		{"Tab, Shift+Tab", "all time, this week, today, or the daily"},
		{"b", "rank by best game, total cleared or form"},
	}}
	browseKeys = keyTopic{"In the list of replays", []keyHelp{
		{"p, /", "filter by player"},
		{"s, t, d", "filter by size, state or date"},
	}}
	historyKeys  = keyTopic{"In your games", []keyHelp{{"c", "continue the chosen game, if it is open"}}}
	undoListKeys = keyTopic{"In the undo list", []keyHelp{{"u, y", "undo and redo"}, {"Left, Right", "scroll"}}}
	replayKeys   = keyTopic{"In a replay", []keyHelp{
		{"Left, Right, Enter", "step back or forward; so do Up and Down"},
		{"PgUp, PgDn, Home, End", "jump ten events, or to the start or the end"},
		{"g, or a digit", "go to a move"},
		{"Space", "play or pause"},
		{"+, -", "play faster or slower"},
		{"v", "review the game, from its costliest move"},
		{"b", "in a review, play out the best line from here"},
		{"t", "in a review, try from here"},
		{"l", "show the undo list, also while watching"},
		{"r", "retry this board"},
		{"Esc, q, x", "go back"},
	}}
)

// helpFor returns the help, open at a screen's keys, or nil if it has none to explain.
func helpFor(s screen, d display) *helpScreen {
	topic := &listKeys
	switch s.(type) {
	case *helpScreen, codeScreen:
		return nil
	case *listScreen:
		topic = &undoListKeys
	case *replayScreen:
		topic = &replayKeys
	}
	help := &helpScreen{allKeys: true}
	_, headings := help.lines(d)
	help.first = headings[slices.IndexFunc(headings, func(h heading) bool { return h.title == topic.title })].line
	return help
}
