package store

import (
	"cmp"
	"context"
	"database/sql/driver"
	"encoding/json"
	"math"

	"example.org/gridmatch/internal/rules"
)

// loadRows is how many rows one statement reads while a table is loaded, so
// that none of them meets the time limit however large the table.
const loadRows = 5000

// onFormTable is rules.FormNeeds as the index forms_in_order has it.
const onFormTable = `f.games >= 5`

// isKept reports whether the database has a row for each player in the table.
// The other tables are added up from their games.
func isKept(t rules.Table) bool {
	return t.By == rules.ByForm || t.Since.IsZero() && t.Until.IsZero() && t.Day == ""
}

// rowOrder ends with the player, since in a loaded table a game that has changed
// hands can be in two rows for a moment.
func rowOrder(by rules.Order) func(a, b *rules.Standing) int {
	return func(a, b *rules.Standing) int {
		switch {
		case by == rules.ByForm:
			return cmp.Or(b.Form.Tenths-a.Form.Tenths, a.Form.Latest.Compare(b.Form.Latest), cmp.Compare(a.Player, b.Player))
		case by == rules.ByTotal && a.Total != b.Total:
			return b.Total - a.Total
		}
		return cmp.Or(byBest(a, b), cmp.Compare(a.Player, b.Player))
	}
}

// sqlOrder is rowOrder for a kept table, as its index has it.
var sqlOrder = map[rules.Order]string{
	rules.ByBest:  `s.merit, s.game`,
	rules.ByTotal: `s.total DESC, s.merit, s.game`,
	rules.ByForm:  `f.tenths DESC, f.latest, f.player`,
}

// A tableQuery selects the rows or the games that a table is made of.
type tableQuery struct {
	where
	selection string
	player    string // the column
}

// queryOf takes byPlayer if the caller will narrow or order the query by player.
// "+ 0" then keeps SQLite from the size's index, which is the worse one.
func queryOf(t rules.Table, byPlayer bool) *tableQuery {
	size := `size = ?`
	if byPlayer || t.Class != 0 || t.Day != "" {
		size = `size + 0 = ?`
	}
	q := &tableQuery{selection: selectResults, player: `g.player`}
	switch {
	case t.By == rules.ByForm:
		q.selection, q.player = selectForms, `f.player`
		q.and(onFormTable+` AND f.latest >= ? AND f.`+size, timeColumn(t.Since), sizeColumn(t.Size))
	case isKept(t):
		q.selection, q.player = selectStandings, `s.player`
		q.and(`g.id = s.game AND s.`+size, sizeColumn(t.Size))
	case t.Day != "":
		q.and(dailyResult+` AND g.day = ? AND g.`+size, t.Day, sizeColumn(t.Size))
	default:
		q.and(`g.ranked AND g.`+size, sizeColumn(t.Size))
	}
	if !isKept(t) && !t.Since.IsZero() {
		q.and(`g.finished_at >= ?`, timeColumn(t.Since))
	}
	if !isKept(t) && !t.Until.IsZero() {
		q.and(`g.finished_at < ?`, timeColumn(t.Until))
	}
	if t.Class != 0 {
		q.and(q.player+` IN (SELECT player FROM students WHERE class = ?)`, t.Class)
	}
	return q
}

func (q *tableQuery) all(ctx context.Context, r *runner) ([]rules.Standing, error) {
	return list(ctx, r, scanStanding, q.selection+q.String(), q.args...)
}

func (q *tableQuery) first(ctx context.Context, r *runner, order string, limit int) ([]rules.Standing, error) {
	query := q.selection + q.String() + ` ORDER BY ` + order + ` LIMIT ` + q.arg(limit)
	return list(ctx, r, scanStanding, query, q.args...)
}

// rowsByPlayer holds one row for each player.
type rowsByPlayer map[rules.PlayerID]*rules.Standing

func (rows rowsByPlayer) add(results []rules.Standing) {
	for _, result := range results {
		old := rows[result.Player]
		if old != nil {
			*old = addStandings(*old, result)
		} else {
			rows[result.Player] = &result
		}
	}
}

// rowsOf adds up some players' rows of a table.
func (s *Store) rowsOf(ctx context.Context, t rules.Table, players ...rules.PlayerID) (rowsByPlayer, error) {
	q := queryOf(t, true)
	q.and(q.player+s.backend.dialect().inList, idList[rules.PlayerID](players))
	results, err := q.all(ctx, s.read)
	rows := rowsByPlayer{}
	rows.add(results)
	return rows, err
}

// allRows adds up a whole table. A player whose games change meanwhile may be
// wrong in it, until the revision that says so is caught up with.
func (s *Store) allRows(ctx context.Context, t rules.Table) (rowsByPlayer, error) {
	rows := rowsByPlayer{}
	for last := (rules.Standing{Player: math.MinInt64}); ; {
		page := t
		if !isKept(t) && last.Game != 0 {
			page.Since = last.Finished // or SQLite would start each page at the table's Since
		}
		q := queryOf(page, isKept(t))
		order := `g.finished_at, g.id`
		if isKept(t) {
			order = q.player
			q.and(q.player+` > ?`, last.Player)
		} else if last.Game != 0 {
			q.and(`(g.finished_at > ? OR g.id > ?)`, timeColumn(last.Finished), last.Game)
		}
		results, err := q.first(ctx, s.read, order, loadRows)
		rows.add(results)
		if len(results) < loadRows {
			return rows, err
		}
		last = results[loadRows-1]
	}
}

// countRank finds a row's rank in a kept table by counting those above it.
func (s *Store) countRank(ctx context.Context, t rules.Table, row *rules.Standing) (rank int, err error) {
	w, from := new(where), `standings`
	w.and(`size = ?`, sizeColumn(t.Size))
	switch t.By {
	case rules.ByBest:
		w.and(`(merit, game) < (?, ?)`, meritOf(row), row.Game)
	case rules.ByTotal:
		w.and(`total >= ? AND (total > ? OR (merit, game) < (?, ?))`, row.Total, row.Total, meritOf(row), row.Game)
	case rules.ByForm:
		from = `forms f`
		w.and(onFormTable+` AND latest >= ? AND tenths >= ? AND (tenths > ? OR (latest, player) < (?, ?))`,
			timeColumn(t.Since), row.Form.Tenths, row.Form.Tenths, timeColumn(row.Form.Latest), row.Player)
	}
	err = s.read.row(ctx, `SELECT 1 + count(*) FROM `+from+w.String(), w.args...).Scan(&rank)
	return rank, err
}

// An idList is one argument however long it is, so its statement is prepared once.
type idList[ID ~int64] []ID

func (l idList[ID]) Value() (driver.Value, error) {
	numbers := make([]int64, len(l))
	for i, id := range l {
		numbers[i] = int64(id)
	}
	text, err := json.Marshal(numbers)
	return string(text), err
}
