package term

import (
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	tea "charm.land/bubbletea/v2"
)

// A sleeper sets its alarm for as many seconds as the digit typed, and for never at 0.
type sleeper struct {
	typist
	alarm time.Time
	rang  []time.Time
}

func (m *sleeper) Alarm() time.Time { return m.alarm }

func (m *sleeper) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case AlarmMsg:
		m.rang = append(m.rang, time.Now())
	case tea.KeyPressMsg:
		switch {
		case msg.Code == '0':
			m.alarm = time.Time{}
		case msg.Code > '0' && msg.Code <= '9':
			m.alarm = time.Now().Add(time.Duration(msg.Code-'0') * time.Second)
		}
	}
	return m, nil
}

func TestAnAlarmRingsOnceAtTheLatestTimeAskedFor(t *testing.T) {
	t.Parallel()
	const gap = 4 * time.Second // between keys
	for keys, want := range map[string][]int{"1..": {1}, "12.": {1, 6}, "91.": {5}, "59..": {13}, "50.": nil, "9": nil} {
		synctest.Test(t, func(t *testing.T) {
			p, m, start := connect(t, xterm256), new(sleeper), time.Now()
			var packets []string
			for _, key := range keys {
				packets = append(packets, string(key))
			}
			p.play(gap, packets...)
			_, _ = p.Run(t.Context(), m) // it ends with the input
			var got []int
			for _, at := range m.rang {
				got = append(got, int(at.Sub(start)/time.Second))
			}
			if !slices.Equal(got, want) {
				t.Errorf("after the keys %s it rang at the seconds %v, want %v", keys, got, want)
			}
		})
	}
}

// A listener counts its news.
type listener struct {
	hooked
	tell  *func()
	heard *atomic.Int32
}

func (l listener) OnNews(tell func()) { *l.tell = tell }

func (l listener) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	if msg == (NewsMsg{}) {
		l.heard.Add(1)
	}
	return l, nil
}

func TestNewsReachesAModelThatIsWaiting(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := listener{tell: new(func()), heard: new(atomic.Int32)}
		connect(t, xterm256).start(t, l)
		for range 3 {
			synctest.Wait()
			(*l.tell)()
		}
		synctest.Wait()
		if l.heard.Load() != 3 {
			t.Errorf("it heard %d of 3", l.heard.Load())
		}
	})
}
