package command

import (
	"errors"
	"fmt"
	"io"
	"io/fs"

	"example.org/gridmatch/internal/fault"
	"example.org/gridmatch/internal/gamelog"
)

// A source is what an argument of the form ID|FILE|- names: a stored game, or
// else a file to read and close.
type source struct {
	id   gamelog.ID
	file io.ReadCloser
	name string
}

func (e Env) source(arg string) (source, error) {
	if arg == "-" {
		return source{file: io.NopCloser(e.Console), name: "standard input"}, nil
	}
	id, idErr := gamelog.ParseID(arg)
	if e.Files == nil && idErr != nil {
		return source{}, fault.Hint(Usage(idErr), "to read a file over SSH, give - and send it on standard input")
	} else if e.Files == nil {
		return source{id: id}, nil
	}
	file, err := e.Files.Open(arg)
	switch {
	case err == nil:
		return source{file: file, name: arg}, nil
	case idErr == nil:
		return source{id: id}, nil
	case errors.Is(err, fs.ErrNotExist):
		return source{}, fault.Hint(fmt.Errorf("%s is neither a file nor a game ID", arg), "`gridmatch games` lists the IDs")
	}
	return source{}, err
}

// blame adds the source's name to a fault in it.
func (s source) blame(err error) error {
	if err == nil {
		return nil
	} else if s.file == nil {
		return fmt.Errorf("game %s: %w", s.id, err)
	}
	return fmt.Errorf("%s: %w", s.name, err)
}
