package class

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"example.org/gridmatch/internal/account"
	"example.org/gridmatch/internal/fault"
	"example.org/gridmatch/internal/roster"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/store"
)

// Imported says what an import did.
type Imported struct {
	roster.Changes
	Slips []roster.Slip // of the students who were added
	Bare  bool          // the file was a list of names with no header
}

// Import adds a file's new students, each as a new player, and updates the rest.
// It changes everything or nothing. No row can be tied to a player who exists, so
// nobody comes under a teacher by being named in a file.
func (c Class) Import(ctx context.Context, r io.Reader, o roster.Options) (Imported, error) {
	o.Earlier = c.Layout
	file, err := roster.Read(r, o)
	if err != nil {
		return Imported{}, err
	}
	students, err := c.store.Roster(ctx, c.ID)
	if err != nil {
		return Imported{}, err
	}
	changes, err := file.Compare(c.Layout, students)
	if err != nil {
		return Imported{}, err
	}
	var slips []roster.Slip
	subject := fmt.Sprintf("%s: %d added, %d updated", c.Name, len(changes.Added), len(changes.Updated))
	err = c.by.Audited("class import", subject, func() error {
		slips, err = c.apply(ctx, changes)
		if errors.Is(err, rules.ErrNameTaken) { // by a visitor, in the last moment
			slips, err = c.apply(ctx, changes)
		}
		return err
	})
	if errors.Is(err, store.ErrRosterChanged) {
		err = fault.Hint(err, "nothing was imported: run the import again")
	}
	return Imported{changes, slips, file.Bare}, err
}

func (c Class) apply(ctx context.Context, changes roster.Changes) ([]roster.Slip, error) {
	names, err := c.freeNames(ctx, len(changes.Added))
	if err != nil {
		return nil, err
	}
	in := store.Import{Class: c.Class}
	in.Class.Layout = changes.Layout
	var slips []roster.Slip
	for i, student := range changes.Added {
		player, code := newPlayer(names[i]), account.NewCode()
		student.Player, student.Name = player.ID, player.Name
		in.Newcomers = append(in.Newcomers, store.Newcomer{Player: player, Code: code.Hash()})
		in.Students = append(in.Students, student)
		slips = append(slips, slipOf(student, code))
	}
	in.Students = append(in.Students, changes.Updated...)
	return slips, c.store.Import(in, c.clock.Now())
}

// freeNames makes up names that tell nothing of who their players are.
func (c Class) freeNames(ctx context.Context, wanted int) ([]string, error) {
	var names []string
	tried := map[string]bool{}
	for len(names) < wanted {
		var candidates []string
		for len(names)+len(candidates) < wanted {
			name := account.GenerateName()
			if !tried[name] {
				tried[name] = true
				candidates = append(candidates, name)
			}
		}
		free, err := c.store.FreeNames(ctx, candidates)
		if err != nil {
			return nil, err
		}
		names = slices.Concat(names, free)
	}
	return names, nil
}

func slipOf(s rules.Student, code account.Code) roster.Slip {
	return roster.Slip{Player: s.Name, Code: string(code), RealName: s.RealName, Section: s.Section, ID: s.ID}
}

// Classmates returns the rosters of the classes in which slips' codes work. They
// are only for telling which slips need an id, since anybody may print slips.
func (c *Classes) Classmates(ctx context.Context, slips []roster.Slip) (students []rules.Student, err error) {
	var hashes []rules.CodeHash
	for _, slip := range slips {
		if code, ok := account.ParseCode(slip.Code); ok {
			hashes = append(hashes, code.Hash())
		}
	}
	classes, err := c.store.ClassesOfCodes(ctx, hashes)
	if err != nil {
		return nil, err
	}
	for _, class := range classes {
		some, err := c.store.Roster(ctx, class)
		if err != nil {
			return nil, err
		}
		students = append(students, some...)
	}
	return students, nil
}
