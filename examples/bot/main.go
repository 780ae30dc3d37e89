// Bot plays GridMatch by always clearing the largest group. It is a starting
// point for a better one. Its arguments are the command that reaches a server:
//
//	go run ./examples/bot ssh -T play.example.org plain --json
package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/exec"
	"slices"

	"example.org/gridmatch/engine"
)

const games = 5

// An answer has the fields that this bot needs. docs/bots.md lists them all.
type answer struct {
	Board    string
	Error    *string
	Finished *struct {
		Game    string
		Cleared int
	}
}

func chooseMove(board engine.Board) engine.Square {
	return slices.MaxFunc(board.Moves(), func(a, b engine.Square) int {
		return cmp.Compare(board.Group(a).Len(), board.Group(b).Len())
	})
}

func main() {
	if len(os.Args) < 2 {
		log.Fatal("give the command to run, such as: ssh -T HOST plain --json")
	}
	server := exec.Command(os.Args[1], os.Args[2:]...)
	server.Stderr = os.Stderr
	input, err := server.StdinPipe()
	check(err)
	output, err := server.StdoutPipe()
	check(err)
	check(server.Start())

	answers := json.NewDecoder(output)
	for finished := 0; ; {
		var a answer
		check(answers.Decode(&a))
		if a.Error != nil {
			log.Fatal(*a.Error)
		}
		if a.Finished != nil {
			fmt.Printf("game %s: cleared %d\n", a.Finished.Game, a.Finished.Cleared)
			finished++
		}
		if finished == games {
			break
		}
		board, err := engine.ParseBoard(a.Board)
		check(err)
		fmt.Fprintln(input, chooseMove(board))
	}
	check(input.Close())
	check(server.Wait())
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
