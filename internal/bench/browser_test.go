//go:build linux

package bench

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/account"
	"example.org/gridmatch/internal/testkit/database"
)

// A page plays as the browser's script does. Its keys are those of moveAndUndo.
type page struct {
	*player
	conn *websocket.Conn
	game chan []byte // the latest message that has a board
}

func (p page) Write(keys []byte) (int, error) {
	var view struct {
		Game struct {
			Picture struct{ Board string }
			Seen    map[string]any
		}
	}
	if err := json.Unmarshal(<-p.game, &view); err != nil {
		return 0, err
	}
	request := view.Game.Seen
	request["do"] = "undo"
	if board, _ := engine.ParseBoard(view.Game.Picture.Board); string(keys) == moveAndUndo[0] {
		request["do"], request["text"] = "move", board.Moves()[0].String()
	}
	text, _ := json.Marshal(request)
	return len(keys), p.conn.Write(context.Background(), websocket.MessageText, text)
}

func (p page) read() {
	for {
		_, message, err := p.conn.Read(context.Background())
		if err != nil {
			return
		}
		if bytes.Contains(message, []byte(`"picture"`)) {
			select {
			case <-p.game:
			default:
			}
			p.game <- message
		}
		_, _ = p.player.Write(message) // which only counts
	}
}

func openPage(s server, i int) *player {
	began := time.Now()
	address := regexp.MustCompile(`serving pages address=(\S+)`).FindStringSubmatch(s.Output())[1]
	header := http.Header{"Cookie": {"gridmatch=" + string(account.NewCookie())}, "X-Forwarded-For": {fmt.Sprint("192.0.2.", i%250)}}
	conn, _, err := websocket.Dial(s.b.Context(), "ws://"+address+"/play/socket", &websocket.DialOptions{HTTPHeader: header}) //nolint:bodyclose // the library does
	must(s.b, err)
	s.b.Cleanup(func() { _ = conn.CloseNow() })
	p := page{&player{answered: make(chan struct{}, 1)}, conn, make(chan []byte, 1)}
	p.keys = p
	go p.read()
	<-p.answered
	p.connected = time.Since(began)
	return p.player
}

// BenchmarkBrowser has each player make a move on their first board and undo it, in turn.
func BenchmarkBrowser(b *testing.B) {
	start := func(b *testing.B) server {
		return gridmatch(b, database.BareSQLite(b), strings.Fields("--web-play --web-listen 127.0.0.1:0 --web-proxy-from 127.0.0.1/32")...)
	}
	moves := load{sessions: *sessions, window: standard, pace: pace{16, moveAndUndo}}
	var screen map[string]float64
	b.Run("full-screen", func(b *testing.B) {
		screen = moves.on(start(b))
		report(b, screen)
	})
	b.Run("browser", func(b *testing.B) {
		moves.arrive = openPage
		report(b, against(moves.on(start(b)), screen, "screen", cpuPerKey, memory))
	})
}
