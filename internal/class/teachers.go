package class

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"example.org/gridmatch/engine"
	"example.org/gridmatch/internal/account"
	"example.org/gridmatch/internal/fault"
	"example.org/gridmatch/internal/rules"
)

// An Appointment says what making somebody a teacher did.
type Appointment struct {
	Name    string
	Already bool // they were a teacher of the class, and nothing changed
	Created bool // there was no such player
	// Code is the sign-in code of a player who was created, or who is a student.
	Code account.Code
}

func newPlayer(name string) rules.Player {
	first := engine.Ladder()[0]
	return rules.Player{ID: rules.NewPlayerID(), Name: name, Size: first, Reached: first}
}

// AddTeacher makes a player a teacher of the class, and first makes the player
// if there is none.
func (c Class) AddTeacher(ctx context.Context, name string) (Appointment, error) {
	if !c.by.Viewer().Admin {
		return Appointment{}, errAdminsOnly
	}
	name, err := c.by.Named(ctx, name)
	if err != nil {
		return Appointment{}, err
	}
	player, err := c.store.PlayerNamed(ctx, name)
	if errors.Is(err, rules.ErrNotFound) {
		return c.addNewTeacher(name)
	}
	if err != nil {
		return Appointment{}, err
	}
	made := Appointment{Name: player.Name}
	made.Already, err = c.store.Teaches(ctx, player.ID, c.ID)
	if err != nil || made.Already {
		return made, err
	}
	rows, err := c.store.RosterRowsOf(ctx, player.ID)
	if err != nil {
		return made, err
	}
	// A student's own teachers have seen their code, and could have added a key or
	// a password with it. They must not come by this class in that way.
	if slices.ContainsFunc(rows, func(row rules.Student) bool { return !row.Staff }) {
		made.Code = account.NewCode()
	}
	return made, c.by.Audited("class teacher add", c.Name+" "+player.Name, func() error { return c.store.AddTeacher(c.ID, player.ID, made.Code.Hash()) })
}

func (c Class) addNewTeacher(typed string) (Appointment, error) {
	name, err := rules.CheckName(typed, true)
	if err != nil {
		return Appointment{}, err
	}
	made := Appointment{Name: name, Created: true, Code: account.NewCode()}
	return made, c.by.Audited("class teacher add", c.Name+" "+name, func() error {
		return c.store.AddNewTeacher(c.ID, newPlayer(name), made.Code.Hash(), c.clock.Now())
	})
}

// RemoveTeacher takes the class away from a teacher, and returns their name as it is stored.
func (c Class) RemoveTeacher(ctx context.Context, name string) (string, error) {
	if !c.by.Viewer().Admin {
		return "", errAdminsOnly
	}
	name, err := c.teacherNamed(ctx, name)
	if err != nil {
		return "", err
	}
	player, err := c.store.PlayerNamed(ctx, name)
	if err != nil && !errors.Is(err, rules.ErrNotFound) {
		return "", err
	}
	teaches, err := c.store.Teaches(ctx, player.ID, c.ID)
	if err != nil {
		return "", err
	}
	if !teaches {
		return "", fault.Hint(fmt.Errorf("%.40q is not a teacher of %s", name, c.Name), "`class list` shows the teachers")
	}
	return player.Name, c.by.Audited("class teacher remove", c.Name+" "+player.Name, func() error { return c.store.RemoveTeacher(c.ID, player.ID) })
}

// teacherNamed prefers a teacher's own name to any student's id.
func (c Class) teacherNamed(ctx context.Context, text string) (string, error) {
	teachers, err := c.store.Teachers(ctx, c.ID)
	if err != nil || slices.ContainsFunc(teachers, func(name string) bool { return rules.SameName(name, text) }) {
		return text, err
	}
	return c.by.Named(ctx, text)
}
