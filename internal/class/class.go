// Package class keeps classes: their teachers, their rosters and their marks.
// Real names and ids leave it only through a Class, which only that class's
// teachers and admins can open. Every change is in the admin log, where students
// go by their players' names alone.
package class

import (
	"context"
	"errors"
	"fmt"
	"regexp"

	"golang.org/x/text/unicode/norm"

	"example.org/gridmatch/internal/account"
	"example.org/gridmatch/internal/fault"
	"example.org/gridmatch/internal/rules"
	"example.org/gridmatch/internal/store"
)

// Classes are the classes in a store.
type Classes struct {
	store *store.Store
	clock rules.Clock
}

// New returns the classes in a store.
func New(s *store.Store, clock rules.Clock) *Classes { return &Classes{s, clock} }

// A Class is one class in the hands of one of its teachers, or of an admin.
type Class struct {
	rules.Class
	by    account.Moderator
	store *store.Store
	clock rules.Clock
}

var (
	errAdminsOnly = fault.Hint(errors.New("only an admin may make a class or change its teachers"),
		"an admin's public key is in the file named admins, in the server's data folder; `whoami` shows which key you signed in with")
	validName = regexp.MustCompile(`^[\pL\pN]([\pL\pM\pN_.-]{0,38}[\pL\pM\pN])?$`)
)

// CheckName returns a class's name as it would be stored, or what is wrong with it.
func CheckName(typed string) (string, error) {
	name := norm.NFC.String(typed)
	if !validName.MatchString(name) {
		return "", fmt.Errorf("%.50q cannot name a class: use up to 40 letters and digits, with _ - . inside, such as cs102-spring", typed)
	}
	return name, nil
}

// Create makes a class with nobody in it. The name has been through CheckName.
func (c *Classes) Create(ctx context.Context, session *account.Session, name string) error {
	admin, err := session.Moderator(ctx)
	if errors.Is(err, account.ErrNotAdmin) {
		return errAdminsOnly
	}
	if err != nil {
		return err
	}
	err = admin.Audited("class new", name, func() error {
		_, err := c.store.NewClass(name, c.clock.Now())
		return err
	})
	if errors.Is(err, rules.ErrNameTaken) {
		return fault.Hint(fmt.Errorf("there is a class named %s already", name), "`class list` shows the classes")
	}
	return err
}

// Open returns a class to one of its teachers, or to an admin.
func (c *Classes) Open(ctx context.Context, session *account.Session, name string) (Class, error) {
	class, err := c.taught(ctx, session.Self(), name)
	if err != nil {
		return Class{}, err
	}
	by, err := session.Supervisor(ctx)
	return Class{class, by, c.store, c.clock}, err
}

// taught tells nobody but an admin whether there is such a class.
func (c *Classes) taught(ctx context.Context, by rules.Viewer, name string) (rules.Class, error) {
	found, err := c.store.ClassNamed(ctx, name)
	exists := err == nil
	if !exists && !errors.Is(err, rules.ErrNotFound) {
		return rules.Class{}, err
	}
	if by.Admin && !exists {
		return rules.Class{}, fault.Hint(fmt.Errorf("there is no class named %.40q", name), "`class list` shows the classes, and `class new` makes one")
	}
	allowed := by.Admin
	if exists && !allowed {
		allowed, err = c.store.Teaches(ctx, by.Player, found.ID)
		if err != nil {
			return rules.Class{}, err
		}
	}
	if !allowed {
		return rules.Class{}, fault.Hint(fmt.Errorf("you are not a teacher of a class named %.40q", name),
			"`class list` shows your classes, and `whoami` who you are signed in as")
	}
	return found, nil
}

// Attended returns a class's ID to anyone in it, so that they can narrow a
// leaderboard to it. Who is in a class is not for strangers to know.
func (c *Classes) Attended(ctx context.Context, by rules.Viewer, name string) (rules.ClassID, error) {
	rows, err := c.store.RosterRowsOf(ctx, by.Player)
	if err != nil {
		return 0, err
	}
	for _, row := range rows {
		class, err := c.store.Class(ctx, row.Class)
		if err != nil {
			return 0, err
		}
		if rules.SameName(class.Name, name) {
			return class.ID, nil
		}
	}
	class, err := c.taught(ctx, by, name)
	if err != nil && !by.Admin && !rules.IsTrouble(err) {
		return 0, fault.Hint(fmt.Errorf("you are not in a class named %.40q", name), "--class is for a class's students and teachers")
	}
	return class.ID, err
}

// A Summary describes a class without naming its students.
type Summary struct {
	Name     string
	Students int
	Sections []string
	Teachers []string
}

// List returns a teacher's classes, or for an admin all of them.
func (c *Classes) List(ctx context.Context, by rules.Viewer) ([]Summary, error) {
	classes, err := c.visibleTo(ctx, by)
	if err != nil {
		return nil, err
	}
	var summaries []Summary
	for _, class := range classes {
		students, err := c.store.Roster(ctx, class.ID)
		if err != nil {
			return nil, err
		}
		teachers, err := c.store.Teachers(ctx, class.ID)
		if err != nil {
			return nil, err
		}
		summaries = append(summaries, Summary{class.Name, len(students), rules.Sections(students), teachers})
	}
	return summaries, nil
}

func (c *Classes) visibleTo(ctx context.Context, by rules.Viewer) ([]rules.Class, error) {
	if by.Admin {
		return c.store.Classes(ctx)
	}
	classes, err := c.store.ClassesTaughtBy(ctx, by.Player)
	if err == nil && len(classes) == 0 {
		return nil, fault.Hint(errors.New("you are not a teacher of any class"),
			"an admin adds one with `class teacher add`; `whoami` shows who you are signed in as")
	}
	return classes, err
}

// Delete erases the class, with its real names, ids and matches. Its students' players live on.
func (c Class) Delete(ctx context.Context) error {
	return c.by.Audited("class delete", c.Name, func() error { return c.store.DeleteClass(ctx, c.ID) })
}

// MayErase refuses a teacher, whose rights never reach to deleting a player.
func (c Class) MayErase() error {
	if c.by.Viewer().Admin {
		return nil
	}
	return fault.Hint(errors.New("only an admin may use --erase, which deletes players"), "without it, the class is erased and its players live on")
}

// Erase deletes the class, and also its students' players and games, except
// those of teachers and admins. It returns how many players there were.
func (c Class) Erase(ctx context.Context, progress func(done, total int)) (erased int, err error) {
	if err := c.MayErase(); err != nil {
		return 0, err
	}
	students, err := c.Roster(ctx)
	if err != nil {
		return 0, err
	}
	var players []rules.PlayerID
	for _, student := range students {
		if !student.Staff {
			players = append(players, student.Player)
		}
	}
	return len(players), c.by.Audited("class delete --erase", c.Name, func() error {
		// The players go first, so that if this is cut short it can be run again.
		if err := c.store.DeletePlayers(players, progress); err != nil {
			return err
		}
		return c.store.DeleteClass(ctx, c.ID)
	})
}
