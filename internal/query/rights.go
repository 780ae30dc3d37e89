package query

import (
	"context"
	"maps"
	"slices"

	"example.org/gridmatch/internal/live"
	"example.org/gridmatch/internal/rules"
)

// studentsEvery is how long a screen that is open can outlast a teacher's right to it.
const studentsEvery = 3 * live.Tick

// A studentList is a teacher's students. Its edition goes up whenever they or
// the teacher's classes change, since a student may be in two of those.
type studentList struct {
	players map[rules.PlayerID]bool
	classes []rules.ClassID
	edition int
}

// A LiveViewer is the viewer of a screen that stays open. A teacher who loses a
// class or a student meanwhile loses the right to see their games too.
type LiveViewer struct {
	viewer   rules.Viewer
	students *live.Subscription[studentList] // nil unless the viewer is a teacher
}

// FollowViewer calls wake when a teacher's students change, until Close.
func (q *Queries) FollowViewer(ctx context.Context, viewer rules.Viewer, wake func()) LiveViewer {
	if !seesAsTeacher(viewer) {
		return LiveViewer{viewer: viewer}
	}
	return LiveViewer{viewer, q.students.Subscribe(ctx, viewer.Player, wake)}
}

func seesAsTeacher(viewer rules.Viewer) bool { return viewer.Students != nil && !viewer.Admin }

// Latest returns the viewer with their present students, and that list's edition. It does no I/O.
func (v LiveViewer) Latest() (viewer rules.Viewer, edition int) {
	if v.students == nil {
		return v.viewer, 0
	}
	students, _ := v.students.Latest()
	viewer = v.viewer
	viewer.Students = students.players
	return viewer, students.edition
}

// Close stops following.
func (v LiveViewer) Close() {
	if v.students != nil {
		v.students.Close()
	}
}

func (q *Queries) readStudents(ctx context.Context, teacher rules.PlayerID, last studentList) (studentList, bool, error) {
	players, err := q.store.Pupils(ctx, teacher)
	if err != nil {
		return last, false, err
	}
	next := studentList{players: make(map[rules.PlayerID]bool, len(players)), edition: last.edition + 1}
	for _, player := range players {
		next.players[player] = true
	}
	classes, err := q.store.ClassesTaughtBy(ctx, teacher)
	if err != nil {
		return last, false, err
	}
	for _, class := range classes {
		next.classes = append(next.classes, class.ID)
	}
	if maps.Equal(next.players, last.players) && slices.Equal(next.classes, last.classes) {
		return last, false, nil
	}
	return next, true, nil
}

// stillTeaching takes a player from the viewer's students if they have left
// since the viewer was made, as can happen while a list of games is open.
func (q *Queries) stillTeaching(ctx context.Context, viewer rules.Viewer, player rules.PlayerID) (rules.Viewer, error) {
	if !seesAsTeacher(viewer) || !viewer.Students[player] {
		return viewer, nil
	}
	students, _, err := q.readStudents(ctx, viewer.Player, studentList{})
	viewer.Students = students.players
	return viewer, err
}
