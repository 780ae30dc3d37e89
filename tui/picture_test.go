package tui_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/testkit/client"
	"example.org/gridmatch/internal/testkit/need"
	"example.org/gridmatch/internal/testkit/rig"
)

var (
	picture = flag.Bool("picture", false, "remake docs/screen.png, which needs rsvg-convert and DejaVu Sans Mono")
	gallery = flag.String("gallery", "", "draw every view in every theme into this `folder`")
)

func (p player) photograph(scheme client.Scheme, zoom, path string) {
	p.t.Helper()
	p.settle()
	convert := exec.Command(need.Program(p.t, "rsvg-convert"), "--zoom", zoom, "--output", path)
	convert.Stdin = strings.NewReader(p.SVG(scheme))
	if output, err := convert.CombinedOutput(); err != nil {
		p.t.Fatalf("%v: %s", err, output)
	}
}

func largestGroup(board engine.Board) (at engine.Square) {
	at = board.Moves()[0]
	for _, other := range board.Moves() {
		if board.Group(other).Len() > board.Group(at).Len() {
			at = other
		}
	}
	return at
}

// TestPicture plays to the screen at the top of the README.
func TestPicture(t *testing.T) {
	t.Parallel()
	srv := serve(t)
	p := srv.join("otter", client.Window(100, 31), utf8Locale)
	first := after().Moves()[0].String()
	p.enter(first, "2. Enter")
	for _, name := range []string{"heron", "lynx", "puffin", "marten", "wren"} {
		rival := rig.Join(t, srv.Addr, rig.Key(t, name)...)
		rival.Finish()
		rival.Finish()
	}
	board := engine.Deal(engine.Ladder()[1], rand.New(rand.NewPCG(7, 7)))
	srv.Deal(board.String())
	p.finish(after(first))
	for range 3 {
		at := largestGroup(board)
		p.Line(at.String())
		board = must(board.Play(at))
	}
	p.waitBoard(board)
	at := largestGroup(board)
	p.press(at.String(), fmt.Sprintf("%s is a group of %d", at, board.Group(at).Len()), "Top 8x10", "heron", "Also online")
	if *picture {
		p.photograph(client.Dark, "1.5", "../docs/screen.png")
	}
}

func TestGallery(t *testing.T) {
	if *gallery == "" {
		t.Skip("this draws pictures for a person to judge: name a folder with -gallery")
	}
	for name, opts := range terminals {
		for _, theme := range []string{"auto", "dark", "light", "bold", "none"} {
			t.Run(name+"-"+theme, func(t *testing.T) {
				t.Parallel()
				tour(t, theme, opts, func(view string, p player) {
					path := filepath.Join(*gallery, name+"-"+theme+"-"+view)
					p.photograph(client.Dark, "1", path+"-on-dark.png")
					p.photograph(client.Light, "1", path+"-on-light.png")
				})
			})
		}
	}
}
