package class

import (
	"context"
	"fmt"

	"example.org/gridmatch/internal/account"
	"example.org/gridmatch/internal/roster"
	"example.org/gridmatch/internal/rules"
)

// Roster returns the class's students, in the order that they were imported.
func (c Class) Roster(ctx context.Context) ([]rules.Student, error) { return c.store.Roster(ctx, c.ID) }

// Attendance is a student, and how much they have played.
type Attendance struct {
	rules.Student
	Activity rules.Activity
}

// Attendance returns the roster with each student's activity.
func (c Class) Attendance(ctx context.Context) ([]Attendance, error) {
	students, err := c.Roster(ctx)
	if err != nil {
		return nil, err
	}
	activities, err := c.store.Activities(ctx, "", c.ID, "", roster.MaxStudents)
	if err != nil {
		return nil, err
	}
	activityOf := map[rules.PlayerID]rules.Activity{}
	for _, activity := range activities {
		activityOf[activity.Player] = activity
	}
	var all []Attendance
	for _, student := range students {
		all = append(all, Attendance{student, activityOf[student.Player]})
	}
	return all, nil
}

// Student returns the one student with a player's name, an id or a real name.
func (c Class) Student(ctx context.Context, text string) (rules.Student, error) {
	students, err := c.Roster(ctx)
	if err != nil {
		return rules.Student{}, err
	}
	return roster.FindOne(c.Name, students, text)
}

// NewCodes makes new codes students' only way in, and ends their sessions. It passes
// over those who are teachers or admins, whose codes only `player code` replaces.
func (c Class) NewCodes(students []rules.Student) (slips []roster.Slip, passedOver []rules.Student, err error) {
	codes := map[rules.PlayerID]account.Code{}
	hashes := map[rules.PlayerID]rules.CodeHash{}
	for _, student := range students {
		codes[student.Player] = account.NewCode()
		hashes[student.Player] = codes[student.Player].Hash()
	}
	subject := fmt.Sprintf("%s: %d students", c.Name, len(students))
	if len(students) == 1 {
		subject = c.Name + " " + students[0].Name
	}
	var restored []rules.PlayerID
	err = c.by.Audited("class code", subject, func() error {
		restored, err = c.store.RestoreStudents(c.ID, hashes, c.by.Viewer().Admin)
		return err
	})
	if err != nil {
		return nil, nil, err
	}
	replaced := map[rules.PlayerID]bool{}
	for _, player := range restored {
		replaced[player] = true
	}
	for _, student := range students {
		if replaced[student.Player] {
			slips = append(slips, slipOf(student, codes[student.Player]))
		} else {
			passedOver = append(passedOver, student)
		}
	}
	return slips, passedOver, nil
}

// Remove erases a student's row of the roster. Their player lives on.
func (c Class) Remove(ctx context.Context, student rules.Student) error {
	return c.by.Audited("class remove", c.Name+" "+student.Name, func() error { return c.store.RemoveStudent(ctx, c.ID, student.Player) })
}
