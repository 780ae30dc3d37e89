package play

import (
	"context"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"example.org/gridmatch/internal/rules"
)

const (
	panelRows    = 5
	leadersEvery = 400 * time.Millisecond
	// wakesAtOnce keeps a new record from redrawing a thousand screens ahead of
	// their keys. Whoever presses one sees the record without being woken.
	wakesAtOnce = 50
)

// A Leader is a row of the panel beside the board.
type Leader struct {
	Player  rules.PlayerID
	Name    string
	Cleared int
}

// leaderPanels reads the top of each table once for everyone who shows it, and
// wakes them only if what they show has changed.
type leaderPanels struct {
	revision atomic.Int64

	mu      sync.Mutex
	panels  map[rules.Table]*leaderPanel
	readers map[*Visit]bool // have a whole leaderboard on screen
}

type leaderPanel struct {
	rows    []Leader
	stale   bool
	viewers map[*Visit]bool
	behind  map[*Visit]bool // viewers who have neither seen these rows nor been woken
}

// Leaders returns the top of the leaderboard for the game on the board. Wake
// signals when it changes.
func (v *Visit) Leaders(ctx context.Context) (Chart, []Leader) {
	chart, l := v.ownChart(), &v.hub.leaders
	table := rules.Table{Size: chart.Size, Day: v.open.game.Day}
	l.mu.Lock()
	panel, known := l.panels[table]
	if table != v.panel || !known {
		l.leaveLocked(v)
		if v.panel = table; !known {
			panel = &leaderPanel{stale: true, viewers: map[*Visit]bool{}}
			l.panels[table] = panel
		}
		panel.viewers[v] = true
	}
	delete(panel.behind, v)
	rows := panel.rows
	l.mu.Unlock()
	if !known {
		rows = v.hub.reloadPanel(ctx, table, v)
	}
	return chart, rows
}

// FollowCharts has Wake signal every change to any leaderboard, or stop doing so.
func (v *Visit) FollowCharts(on bool) {
	l := &v.hub.leaders
	l.mu.Lock()
	defer l.mu.Unlock()
	if delete(l.readers, v); on {
		l.readers[v] = true
	}
}

// ChartRevision changes whenever a leaderboard may have.
func (h *Hub) ChartRevision() int64 { return h.leaders.revision.Load() }

func (l *leaderPanels) leave(v *Visit) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.readers, v)
	l.leaveLocked(v)
}

func (l *leaderPanels) leaveLocked(v *Visit) {
	if panel := l.panels[v.panel]; panel != nil {
		delete(panel.behind, v)
		if delete(panel.viewers, v); len(panel.viewers) == 0 {
			delete(l.panels, v.panel)
		}
	}
	v.panel = rules.Table{}
}

func (h *Hub) followLeaders() {
	l := &h.leaders
	every(h.ctx, leadersEvery, func(ctx context.Context) {
		revision, err := h.store.Revision(ctx)
		if err != nil {
			return
		}
		changed := l.revision.Swap(revision) != revision
		l.mu.Lock()
		panels := maps.Clone(l.panels)
		maps.DeleteFunc(panels, func(_ rules.Table, p *leaderPanel) bool { return !changed && !p.stale })
		for v := range l.readers {
			if changed {
				v.wakeUp()
			}
		}
		l.mu.Unlock()
		for table := range panels {
			h.reloadPanel(ctx, table, nil)
		}
		l.wakeSome()
	})
}

func (l *leaderPanels) wakeSome() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, panel := range l.panels {
		woken := 0
		for v := range panel.behind {
			if woken++; woken > wakesAtOnce {
				break
			}
			delete(panel.behind, v)
			v.wakeUp()
		}
	}
}

// reloadPanel leaves the panel's viewers behind, other than the one asking, if it has changed.
func (h *Hub) reloadPanel(ctx context.Context, table rules.Table, asking *Visit) []Leader {
	standings, err := h.store.Top(ctx, table, "", panelRows)
	var rows []Leader
	for _, s := range standings {
		rows = append(rows, Leader{s.Player, s.Name, s.Cleared})
	}
	h.leaders.mu.Lock()
	defer h.leaders.mu.Unlock()
	panel := h.leaders.panels[table]
	if panel == nil {
		return rows
	}
	// A visit's read may have raced with the poller's, so the poller reads once more.
	if panel.stale = err != nil || asking != nil; err == nil && !slices.Equal(rows, panel.rows) {
		panel.rows, panel.behind = rows, maps.Clone(panel.viewers)
		delete(panel.behind, asking)
	}
	return panel.rows
}
