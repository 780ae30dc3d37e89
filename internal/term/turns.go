package term

import (
	"sync"
	"sync/atomic"
	"time"

	tea "charm.land/bubbletea/v2"
)

// turns is how a model gets its messages with no goroutine of its own. Whatever has
// something for it pokes, and the first poke borrows a worker. That worker alone
// touches the model, until there is nothing left to do.
type turns struct {
	pokes atomic.Int32 // above 0 while a worker has the job
	job   func()       // guard.serve, so that a poke allocates nothing
	done  chan struct{}

	news atomic.Bool
	mu   sync.Mutex
	mail []tea.Msg // what commands have returned

	// These belong to the worker.
	begun  bool
	source int         // which of them had the last turn
	retry  *time.Timer // for input that is not ready yet
}

// poke never blocks.
func (g *guard) poke() {
	if g.pokes.Add(1) == 1 {
		g.console.client.Workers.start(g.job)
	}
}

// serve gives the model all that is waiting. It sends the last frame itself, once
// another worker is free to take the next key, since that costs less than waking one.
func (g *guard) serve() {
	mustSend := false
	// The count is read first, or a poke for the end of ctx could be taken as dealt with.
	for pokes := g.pokes.Load(); g.ctx.Err() == nil; pokes = g.pokes.Load() {
		msg := g.nextMessage()
		if msg == nil && g.pokes.CompareAndSwap(pokes, 0) {
			if mustSend {
				g.screen.sendAll()
			}
			return
		}
		if msg == nil {
			continue
		}
		if mustSend {
			g.console.client.Workers.start(g.screen.sendAll)
		}
		mustSend = g.give(msg)
	}
	if mustSend {
		g.console.client.Workers.start(g.screen.sendAll)
	}
	g.finish()
}

// finish keeps the job for good, so that the model is not touched again.
func (g *guard) finish() {
	g.alarm.stop()
	if g.retry != nil {
		g.retry.Stop()
	}
	g.program.Send(tea.QuitMsg{})
	close(g.done)
}

// sources take turns, so that a flood from one holds up no other.
var sources = [...]func(*guard) tea.Msg{(*guard).nextInput, (*guard).nextNews, (*guard).nextMail, (*guard).nextAlarm}

func (g *guard) nextMessage() tea.Msg {
	defer g.rescue()
	if g.console.resized.Swap(false) || !g.begun { // first, since a click is placed by it
		g.area, g.resized = g.console.window.Load().area(), true
		return tea.WindowSizeMsg{Width: g.area.Width, Height: g.area.Height}
	}
	for range sources {
		g.source = (g.source + 1) % len(sources)
		msg := sources[g.source](g)
		if msg != nil {
			return msg
		}
	}
	return nil
}

func (g *guard) nextInput() tea.Msg {
	for {
		e, again, err := g.console.in.poll()
		switch {
		case err != nil:
			g.stop(err)
			return nil
		case again > 0 && g.retry == nil:
			g.retry = time.AfterFunc(again, g.poke)
			return nil
		case again > 0:
			g.retry.Reset(again)
			return nil
		case e.msg == nil:
			return nil
		}
		g.console.in.accept(e)
		g.console.typing = e.more
		msg := within(g.area, e.msg)
		if msg != nil {
			return msg
		}
	}
}

func (g *guard) nextNews() tea.Msg {
	if g.news.Swap(false) {
		return NewsMsg{}
	}
	return nil
}

func (g *guard) nextAlarm() tea.Msg {
	if g.alarm.due() {
		return AlarmMsg{}
	}
	return nil
}

func (g *guard) nextMail() tea.Msg {
	g.mu.Lock()
	defer g.mu.Unlock()
	if len(g.mail) == 0 {
		g.mail = nil
		return nil
	}
	msg := g.mail[0]
	g.mail = g.mail[1:]
	return msg
}

func (g *guard) post(msg tea.Msg) {
	g.mu.Lock()
	g.mail = append(g.mail, msg)
	g.mu.Unlock()
	g.poke()
}

func (g *guard) tellNews() {
	g.news.Store(true)
	g.poke()
}
