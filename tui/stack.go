package tui

import "example.org/gridmatch/internal/rules"

// screens are those that are open. At the bottom is the game or, for exactly as
// long as the visit waits in one, a lobby.
type screens struct {
	game  *gameScreen
	lobby *lobbyScreen
	stack []screen // latest last
}

func (s *screens) top() screen {
	switch {
	case len(s.stack) > 0:
		return s.stack[len(s.stack)-1]
	case s.lobby != nil:
		return s.lobby
	}
	return s.game
}

func (s *screens) atBoard() bool { return len(s.stack) == 0 && s.lobby == nil }

func (s *screens) leaving() bool {
	code, _ := s.top().(codeScreen)
	return code.last
}

func (s *screens) showsCode() bool {
	_, shows := s.top().(codeScreen)
	return shows
}

// typed returns the top screen's prompt, or nil if it takes single keys.
func (s *screens) typed() *editor {
	if top, types := s.top().(typist); types {
		return top.typed()
	}
	return nil
}

// watched reports whether any screen only looks on, and whom it follows if anybody.
func (s *screens) watched() (player rules.PlayerID, watching bool) {
	for _, open := range s.stack {
		if open, is := open.(spectator); is {
			return open.watching(), true
		}
	}
	return 0, s.lobby != nil // waiting for a room to fill is not being idle
}

func (s *screens) push(top screen) {
	s.game.cover()
	s.stack = append(s.stack, top)
}

func (s *screens) pop() {
	if len(s.stack) == 0 {
		return
	}
	if top, ok := s.top().(closer); ok {
		top.close()
	}
	s.stack[len(s.stack)-1] = nil
	s.stack = s.stack[:len(s.stack)-1]
}

func (s *screens) popAll() {
	for len(s.stack) > 0 {
		s.pop()
	}
}

func (s *screens) setLobby(lobby *lobbyScreen) {
	if s.lobby != nil {
		s.lobby.close()
	}
	s.lobby = lobby
}

func (s *screens) close() {
	s.popAll()
	s.setLobby(nil)
	s.game.panel.close()
}
